import { dataDirectory, pathList, xdgData } from "../machine/machine.ts";
import { linesOf } from "../text.ts";
import {
  bins,
  environments,
  type Place,
  prefixes,
  type Source,
  type SourceContext,
} from "./places.ts";
import { candidatesAt, nestedCandidates } from "./project.ts";
import { condarcPlaces, kernelspecPlaces, registryPlaces } from "./tool-records.ts";

const UNIX: NodeJS.Platform[] = ["linux", "darwin", "freebsd", "openbsd"];
const CONDA_ROOTS = ["anaconda3", "miniconda3", "miniforge3", "mambaforge", "micromamba"];
const withEnvs = (roots: string[]): string[] => roots.flatMap((root) => [root, `${root}/envs/*`]);

const on =
  (platforms: NodeJS.Platform[], source: Source): Source =>
  (context) =>
    platforms.includes(context.platform) ? source(context) : [];

/** By the name that a diagnostic gives. */
export const SOURCES: Record<string, Source> = {
  activated: ({ env }) => [
    environments(env.VIRTUAL_ENV),
    environments(env.CONDA_PREFIX),
    prefixes(env.R_HOME),
  ],
  PATH: (disk) => pathList(disk, disk.env.PATH).map((entry) => bins(entry)),
  // Two sources, so that a slow folder further down cannot hide the environments at the top.
  workspace: (context) => inProjects(context, (at) => candidatesAt(context, at, 1, context.report)),
  "workspace folders": (context) =>
    inProjects(context, (at) => nestedCandidates(context, at, context.report)),
  system: on(UNIX, () => [bins("/", "bin", "usr/bin", "usr/local/bin", "opt/local/bin")]),
  Homebrew: on(UNIX, () =>
    ["/opt/homebrew", "/usr/local", "/home/linuxbrew/.linuxbrew"].map((root) =>
      bins(root, "bin", "opt/python@*/bin", "opt/r/bin"),
    ),
  ),
  macOS: on(["darwin"], () => [
    bins(
      "/Library/Frameworks",
      "Python.framework/Versions/*/bin",
      "R.framework/Versions/*/Resources/bin",
    ),
    bins("/Library/Developer/CommandLineTools/usr/bin"),
    bins("/Applications", "Xcode*.app/Contents/Developer/usr/bin"),
  ]),
  Windows: on(["win32"], ({ env, home }) => [
    prefixes(env.LOCALAPPDATA, "Programs/Python/*", "Programs/R/R-*"),
    bins(env.LOCALAPPDATA, "Microsoft/WindowsApps/PythonSoftwareFoundation.Python.*"),
    ...[env.PROGRAMFILES, env.PROGRAMW6432, env["PROGRAMFILES(X86)"]].map((root) =>
      prefixes(root, "Python*", "R/R-*"),
    ),
    ...[home, "C:\\", env.PROGRAMFILES].map((root) => bins(root, "WPy*/python*")),
    bins(env.WINPYTHON_HOME, ".", "python*"),
  ]),
  "Windows registry": on(["win32"], registryPlaces),
  pyenv: ({ env, path, home, windows }) => [
    prefixes(
      env.PYENV_ROOT ?? path.join(home, windows ? ".pyenv/pyenv-win" : ".pyenv"),
      "versions/*",
      "versions/*/envs/*",
    ),
  ],
  asdf: ({ env, path, home }) => [
    prefixes(env.ASDF_DATA_DIR ?? path.join(home, ".asdf"), "installs/python/*"),
  ],
  mise: (disk) => [
    prefixes(disk.env.MISE_DATA_DIR ?? disk.path.join(xdgData(disk), "mise"), "installs/python/*"),
  ],
  uv: (disk) =>
    disk.env.UV_PYTHON_INSTALL_DIR
      ? [prefixes(disk.env.UV_PYTHON_INSTALL_DIR, "*")]
      : [xdgData(disk), disk.env.APPDATA].map((root) => prefixes(root, "uv/python/*")),
  virtualenvs: ({ env, home }) => [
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
  Poetry: ({ env, path, home, platform }) => [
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
  Hatch: (disk) => [
    environments(
      disk.env.HATCH_DATA_DIR ?? disk.path.join(dataDirectory(disk), "hatch"),
      "env/virtual/*/*/*",
    ),
  ],
  conda: (disk) => {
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
  "environments.txt": async ({ fs, path, home }) =>
    linesOf(await fs.read(path.join(home, ".conda/environments.txt"))).map((prefix) =>
      environments(prefix),
    ),
  ".condarc": condarcPlaces,
  "Linux R": on(["linux"], async ({ fs }) => [
    bins("/", "opt/R/*/bin", "usr/lib/R/bin", "usr/lib64/R/bin", "usr/local/lib/R/bin"),
    // Either bare homes, or entries with a "Path:" field.
    ...linesOf(await fs.read("/etc/rstudio/r-versions")).map((line) =>
      bins(line.replace(/^Path:\s*/i, ""), "bin"),
    ),
  ]),
  rig: ({ env, path, home }) =>
    [
      env.RIG_R_INSTALL_DIR,
      env.APPDATA && path.join(env.APPDATA, "rig/data/r"),
      path.join(home, ".local/share/rig/r"),
      path.join(home, ".local/share/rig/R"),
    ].map((root) => prefixes(root, "*", "*/Resources")),
  Jupyter: kernelspecPlaces,
};

async function inProjects(
  { projects, report }: SourceContext,
  search: (project: string) => Promise<string[]>,
): Promise<Place[]> {
  const found = await Promise.all(projects.map((project) => search(project).catch(report)));
  return found.flat().map((candidate) => environments(candidate ?? undefined));
}
