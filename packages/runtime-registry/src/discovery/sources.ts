import * as z from "zod";
import { dataDirectory, pathList, xdgData } from "../machine/machine.ts";
import { parseRegistryExport } from "../machine/windows-registry.ts";
import { linesOf } from "../text.ts";
import { type Disk, expand } from "./disk.ts";
import { candidatesAt, nestedCandidates } from "./project.ts";

/** Where to look, and which `Inspector` method makes sense of each match. */
export interface Place {
  holds: "bin" | "environment" | "managed" | "prefix" | "named" | "registered";
  /** Taken literally. A place whose base is unset or relative is passed over. */
  base: string | undefined;
  /** Relative to the base; `*` stands for part of one name. */
  patterns: string[];
}

export interface SourceContext extends Disk {
  /** The workspace, and any other folders whose own environments are wanted. */
  projects: string[];
  /** Notes a problem that should not end the search of this source. */
  report(error: unknown): void;
}

export interface Source {
  name: string;
  platforms?: NodeJS.Platform[];
  locate(context: SourceContext): Place[] | Promise<Place[]>;
}

const placeOf =
  (holds: Place["holds"]) =>
  (base: string | undefined, ...patterns: string[]): Place => ({
    holds,
    base,
    patterns: patterns.length > 0 ? patterns : ["."],
  });
const bins = placeOf("bin");
const prefixes = placeOf("prefix");
const environments = placeOf("environment");
export const managed = placeOf("managed");
export const named = placeOf("named");
export const registered = placeOf("registered");

const UNIX: NodeJS.Platform[] = ["linux", "darwin", "freebsd", "openbsd"];
const CONDA_ROOTS = ["anaconda3", "miniconda3", "miniforge3", "mambaforge", "micromamba"];
const withEnvs = (roots: string[]): string[] => roots.flatMap((root) => [root, `${root}/envs/*`]);

export const SOURCES: Source[] = [
  {
    name: "activated",
    locate: ({ env }) => [
      environments(env.VIRTUAL_ENV),
      environments(env.CONDA_PREFIX),
      prefixes(env.R_HOME),
    ],
  },
  { name: "PATH", locate: (disk) => pathList(disk, disk.env.PATH).map((entry) => bins(entry)) },
  // Two sources, so that a slow folder further down cannot hide the environments at the top.
  {
    name: "workspace",
    locate: (context) => inProjects(context, (at) => candidatesAt(context, at, 1, context.report)),
  },
  {
    name: "workspace folders",
    locate: (context) => inProjects(context, (at) => nestedCandidates(context, at, context.report)),
  },
  {
    name: "system",
    platforms: UNIX,
    locate: () => [bins("/", "bin", "usr/bin", "usr/local/bin", "opt/local/bin")],
  },
  {
    name: "Homebrew",
    platforms: UNIX,
    locate: () =>
      ["/opt/homebrew", "/usr/local", "/home/linuxbrew/.linuxbrew"].map((root) =>
        bins(root, "bin", "opt/python@*/bin", "opt/r/bin"),
      ),
  },
  {
    name: "macOS",
    platforms: ["darwin"],
    locate: () => [
      bins(
        "/Library/Frameworks",
        "Python.framework/Versions/*/bin",
        "R.framework/Versions/*/Resources/bin",
      ),
      bins("/Library/Developer/CommandLineTools/usr/bin"),
      bins("/Applications", "Xcode*.app/Contents/Developer/usr/bin"),
    ],
  },
  {
    name: "Windows",
    platforms: ["win32"],
    locate: ({ env, home }) => [
      prefixes(env.LOCALAPPDATA, "Programs/Python/*", "Programs/R/R-*"),
      bins(env.LOCALAPPDATA, "Microsoft/WindowsApps/PythonSoftwareFoundation.Python.*"),
      ...[env.PROGRAMFILES, env.PROGRAMW6432, env["PROGRAMFILES(X86)"]].map((root) =>
        prefixes(root, "Python*", "R/R-*"),
      ),
      ...[home, "C:\\", env.PROGRAMFILES].map((root) => bins(root, "WPy*/python*")),
      bins(env.WINPYTHON_HOME, ".", "python*"),
    ],
  },
  { name: "Windows registry", platforms: ["win32"], locate: registryPlaces },
  {
    name: "pyenv",
    locate: ({ env, path, home, windows }) => [
      prefixes(
        env.PYENV_ROOT ?? path.join(home, windows ? ".pyenv/pyenv-win" : ".pyenv"),
        "versions/*",
        "versions/*/envs/*",
      ),
    ],
  },
  {
    name: "asdf",
    locate: ({ env, path, home }) => [
      prefixes(env.ASDF_DATA_DIR ?? path.join(home, ".asdf"), "installs/python/*"),
    ],
  },
  {
    name: "mise",
    locate: (disk) => [
      prefixes(
        disk.env.MISE_DATA_DIR ?? disk.path.join(xdgData(disk), "mise"),
        "installs/python/*",
      ),
    ],
  },
  {
    name: "uv",
    locate: (disk) =>
      disk.env.UV_PYTHON_INSTALL_DIR
        ? [prefixes(disk.env.UV_PYTHON_INSTALL_DIR, "*")]
        : [xdgData(disk), disk.env.APPDATA].map((root) => prefixes(root, "uv/python/*")),
  },
  {
    name: "virtualenvs",
    locate: ({ env, home }) => [
      environments(env.WORKON_HOME, "*"),
      environments(
        home,
        ".virtualenvs/*",
        ".venvs/*",
        "envs/*",
        "Envs/*",
        ".local/share/virtualenvs/*",
      ),
    ],
  },
  {
    name: "Poetry",
    locate: ({ env, path, home, platform }) => [
      environments(env.POETRY_VIRTUALENVS_PATH, "*"),
      environments(env.POETRY_CACHE_DIR, "virtualenvs/*"),
      environments(env.LOCALAPPDATA, "pypoetry/Cache/virtualenvs/*"),
      environments(
        platform === "darwin"
          ? path.join(home, "Library/Caches")
          : (env.XDG_CACHE_HOME ?? path.join(home, ".cache")),
        "pypoetry/virtualenvs/*",
      ),
    ],
  },
  {
    name: "Hatch",
    locate: (disk) => [
      environments(
        disk.env.HATCH_DATA_DIR ?? disk.path.join(dataDirectory(disk), "hatch"),
        "env/virtual/*/*/*",
      ),
    ],
  },
  {
    name: "conda",
    locate: (disk) => {
      const { env, home, windows } = disk;
      const parents = windows
        ? [home, env.PROGRAMDATA, env.LOCALAPPDATA, "C:\\"]
        : [home, "/opt", "/usr/local"];
      return [
        ...parents.map((parent) => environments(parent, ...withEnvs(CONDA_ROOTS))),
        ...pathList(disk, env.CONDA_ENVS_PATH).map((directory) => environments(directory, "*")),
        environments(env.MAMBA_ROOT_PREFIX, ".", "envs/*"),
        environments(home, ".conda/envs/*", ...withEnvs([".local/share/mamba"])),
        environments(
          windows ? undefined : "/opt",
          ...withEnvs([
            "conda",
            "homebrew/Caskroom/miniconda/base",
            "homebrew/Caskroom/miniforge/base",
          ]),
        ),
      ];
    },
  },
  {
    name: "environments.txt",
    locate: async ({ fs, path, home }) =>
      linesOf(await fs.read(path.join(home, ".conda/environments.txt"))).map((prefix) =>
        environments(prefix),
      ),
  },
  { name: ".condarc", locate: condarcPlaces },
  {
    name: "Linux R",
    platforms: ["linux"],
    locate: async ({ fs }) => [
      bins("/", "opt/R/*/bin", "usr/lib/R/bin", "usr/lib64/R/bin", "usr/local/lib/R/bin"),
      // Either bare homes, or entries with a "Path:" field.
      ...linesOf(await fs.read("/etc/rstudio/r-versions")).map((line) =>
        bins(line.replace(/^Path:\s*/i, ""), "bin"),
      ),
    ],
  },
  {
    name: "rig",
    locate: ({ env, path, home }) =>
      [
        env.RIG_R_INSTALL_DIR,
        env.APPDATA && path.join(env.APPDATA, "rig/data/r"),
        path.join(home, ".local/share/rig/r"),
        path.join(home, ".local/share/rig/R"),
      ].map((root) => prefixes(root, "*", "*/Resources")),
  },
  { name: "Jupyter", locate: kernelspecPlaces },
];

async function inProjects(
  { projects, report }: SourceContext,
  search: (project: string) => Promise<string[]>,
): Promise<Place[]> {
  const found = await Promise.all(projects.map((project) => search(project).catch(report)));
  return found.flat().map((candidate) => environments(candidate ?? undefined));
}

async function registryPlaces({ exportRegistryKey }: SourceContext): Promise<Place[]> {
  const keys = ["HKCU\\Software", "HKLM\\Software", "HKLM\\Software\\WOW6432Node"].flatMap(
    (hive) => [`${hive}\\Python`, `${hive}\\R-core`],
  );
  const exported = await Promise.all(keys.map((key) => exportRegistryKey(key)));
  return exported.flatMap(parseRegistryExport).map(({ key, values }) => {
    if (!key.endsWith("\\InstallPath")) return prefixes(values.get("InstallPath"));
    const executable = values.get("ExecutablePath");
    // A Store Python registers a protected path; its usable alias is found by the Windows source.
    if (/\\WindowsApps\\/i.test(executable ?? "")) return prefixes(undefined);
    return executable ? named(executable) : prefixes(values.get("@"));
  });
}

const condarcSchema = z.object({ envs_dirs: z.array(z.string()).nullish() });

async function condarcPlaces({ fs, path, home, env, windows }: SourceContext): Promise<Place[]> {
  const text = await fs.read(env.CONDARC ?? path.join(home, ".condarc"));
  if (!text?.includes("envs_dirs")) return [];
  const { parse } = await import("yaml");
  const directories =
    condarcSchema.parse(parse(text.replace(/\r\n?/g, "\n"), { uniqueKeys: false })).envs_dirs ?? [];
  return directories.map((directory) => {
    const expanded = directory
      .replace(/^~(?=$|[\\/])/, () => home)
      .replace(/\$\{?(\w+)\}?|%(\w+)%/g, (whole, unix?: string, dos?: string) => {
        const name = unix ?? dos ?? "";
        return env[windows ? name.toUpperCase() : name] ?? whole;
      });
    return environments(expanded, "*");
  });
}

const kernelspecSchema = z.object({ argv: z.array(z.string()) });

async function kernelspecPlaces(context: SourceContext): Promise<Place[]> {
  const { fs, path, home, env, report } = context;
  const roots = [
    ...pathList(context, env.JUPYTER_PATH),
    path.join(xdgData(context), "jupyter"),
    path.join(home, "Library/Jupyter"),
    ...(env.APPDATA ? [path.join(env.APPDATA, "jupyter")] : []),
    "/usr/share/jupyter",
    "/usr/local/share/jupyter",
  ];
  const files = await Promise.all(
    roots.map((root) => expand(context, root, "kernels/*/kernel.json", report)),
  );
  const places = files.flat().map(async (file) => {
    try {
      const text = await fs.read(file);
      const program =
        text === undefined ? "" : (kernelspecSchema.parse(JSON.parse(text)).argv[0] ?? "");
      return /^(python|pypy|R$|R\.exe$|Rscript)/.test(path.basename(program))
        ? [named(program)]
        : [];
    } catch (cause) {
      report(new Error(`${file} is not a readable kernelspec with an "argv" list.`, { cause }));
      return [];
    }
  });
  return (await Promise.all(places)).flat();
}
