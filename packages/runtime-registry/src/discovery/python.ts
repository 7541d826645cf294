import { linesOf } from "../text.ts";
import { readCondaPrefix } from "./conda.ts";
import { type Disk, executableProblem } from "./disk.ts";
import { condaId, type Installation, minorVersion } from "./runtime.ts";

export const PYTHON_NAME = /^(python(3(\.\d+t?)?)?|pypy3)(\.exe)?$/i;

export function versionProblem(version: string | undefined): string | undefined {
  const [major = 3, minor = 8] = minorVersion(version)?.split(".").map(Number) ?? [];
  const tooOld = major < 3 || (major === 3 && minor < 8);
  return tooOld ? `Python ${version} is older than 3.8, the oldest supported.` : undefined;
}

export async function readVenvConfig(
  disk: Disk,
  directory: string,
): Promise<Map<string, string> | undefined> {
  const text = await disk.fs.read(disk.path.join(directory, "pyvenv.cfg"));
  if (text === undefined) return undefined;
  const config = new Map<string, string>();
  for (const line of linesOf(text)) {
    const equals = line.indexOf("=");
    if (equals > 0)
      config.set(line.slice(0, equals).trim().toLowerCase(), line.slice(equals + 1).trim());
  }
  return config;
}

export async function identifyPython(disk: Disk, executable: string): Promise<Installation> {
  const { fs, path } = disk;
  // Looked for before following the link: every venv on one base has the same real path.
  const venv = await enclosingVenv(disk, executable);
  if (venv) return venv;

  const stub = await platformStub(disk, executable);
  if (stub) return stub;

  const real = (await fs.realpath(executable)) ?? executable;
  // A link may lead to an executable that was copied into a venv. Then it is that venv.
  const copied = real === executable ? undefined : await enclosingVenv(disk, real);
  if (copied) return copied;

  const prefix = prefixOf(disk, real);
  const conda = await identifyCondaPython(disk, prefix);
  if (conda) return conda;

  const [state, version] = await Promise.all([
    executableProblem(disk, real),
    standaloneVersion(disk, real),
  ]);
  const isShim = path.basename(path.dirname(real)) === "shims" || path.basename(real) === "mise";
  const shimProblem = `${executable} is a version manager's shim, whose target depends on the working directory. Name the interpreter itself.`;
  return {
    ...standalone(real),
    ...(!state.missing && { prefix, version }),
    problem: isShim ? shimProblem : versionProblem(version),
    ...state,
  };
}

function standalone(executable: string): Installation {
  return {
    language: "python",
    kind: "standalone",
    envId: executable,
    interpreterPath: executable,
    baseExecutable: executable,
  };
}

function prefixOf({ path, windows }: Disk, executable: string): string {
  return path.resolve(executable, windows ? ".." : "../..");
}

/** Executables that open an app store or an installer when no Python stands behind them. */
async function platformStub(disk: Disk, executable: string): Promise<Installation | undefined> {
  const { fs, path, platform } = disk;
  if (platform === "darwin" && executable === "/usr/bin/python3") {
    return {
      ...standalone(executable),
      problem: `${executable} is a launcher for Apple's developer tools. Name the interpreter itself.`,
    };
  }
  const store =
    platform === "win32" &&
    /^(.*\\Microsoft\\WindowsApps)\\(?:([^\\]+)\\)?[^\\]+$/i.exec(executable);
  if (!store) return undefined;
  const [, apps = "", folder] = store;
  const version = /^PythonSoftwareFoundation\.Python\.(\d+\.\d+)/i.exec(folder ?? "")?.[1];
  if (!folder || !version) {
    return {
      ...standalone(executable),
      problem: `${executable} is a Microsoft Store alias. Name the python.exe in a PythonSoftwareFoundation folder beside it.`,
    };
  }
  // These are reparse points that neither realpath nor stat can follow.
  const prefix = path.join(apps, folder);
  const id = path.join(prefix, "python.exe");
  const state = (await fs.list(prefix)).includes("python.exe")
    ? {}
    : { problem: `${id} does not exist.`, missing: true };
  return {
    ...standalone(id),
    prefix,
    version,
    name: "Microsoft Store",
    problem: versionProblem(version),
    ...state,
  };
}

async function enclosingVenv(disk: Disk, executable: string): Promise<Installation | undefined> {
  const bin = disk.path.dirname(executable);
  const prefix = disk.path.dirname(bin);
  const [beside, above] = await Promise.all([
    readVenvConfig(disk, bin),
    readVenvConfig(disk, prefix),
  ]);
  const config = above ?? beside;
  return config && identifyVenv(disk, prefix, config);
}

export async function identifyVenv(
  disk: Disk,
  directory: string,
  config: Map<string, string>,
): Promise<Installation> {
  const { fs, path, windows } = disk;
  const prefix = (await fs.realpath(directory)) ?? directory;
  const envId = path.join(prefix, windows ? "Scripts/python.exe" : "bin/python");
  const home = config.get("home");
  const recorded = /^\d+\.\d+(\.\d+)?/.exec(
    config.get("version") ?? config.get("version_info") ?? "",
  )?.[0];

  const real = await fs.realpath(envId);
  const isCopy = real !== undefined && path.dirname(real) === path.dirname(envId);
  const base = isCopy && home ? await baseInHome(disk, home, recorded) : real;
  // The recorded version dates from creation; the base may have been upgraded since.
  const version = (base && (await baseVersion(disk, base))) ?? recorded;
  const state =
    isCopy && home && base === undefined
      ? { problem: `The base interpreter of ${prefix}, in ${home}, does not exist.`, missing: true }
      : await executableProblem(disk, envId);
  // Such a file can be any program, whatever pyvenv.cfg says about its base.
  const copy = isCopy ? await fs.stat(real) : undefined;
  const inherits = config.get("include-system-site-packages")?.toLowerCase() === "true";
  return {
    language: "python",
    kind: config.has("uv") ? "uv" : "venv",
    envId,
    interpreterPath: envId,
    prefix,
    name: config.get("prompt")?.replace(/^(['"])(.*)\1$/, "$2") || venvName(disk, prefix),
    version,
    baseExecutable: base,
    copyStamp: copy && `${copy.size} ${Math.floor(copy.mtimeMs / 1000)}`,
    markerFile: path.join(prefix, "pyvenv.cfg"),
    inheritsFrom: inherits && base ? prefixOf(disk, base) : undefined,
    problem: versionProblem(version),
    ...state,
  };
}

/** Most project venvs are called `.venv`, so the project's name tells them apart. */
function venvName({ path }: Disk, prefix: string): string {
  const name = path.basename(prefix);
  return /^\.?v?env$/.test(name) ? `${path.basename(path.dirname(prefix))}/${name}` : name;
}

async function baseInHome(
  disk: Disk,
  home: string,
  version: string | undefined,
): Promise<string | undefined> {
  const { fs, path, windows } = disk;
  const names = windows
    ? ["python.exe"]
    : [`python${minorVersion(version)}`, "python3", "python", "pypy3"];
  const present = await fs.list(home);
  const name = names.find((candidate) => present.includes(candidate));
  if (name === undefined) return undefined;
  const base = path.join(home, name);
  return /\\WindowsApps\\/i.test(base) ? base : fs.realpath(base);
}

function baseVersion(disk: Disk, base: string): Promise<string | undefined> {
  return disk.once(`base ${base}`, async () => {
    const conda = await readCondaPrefix(disk, prefixOf(disk, base));
    return conda?.python?.version ?? standaloneVersion(disk, base);
  });
}

export async function identifyCondaPython(
  disk: Disk,
  prefix: string,
): Promise<Installation | undefined> {
  const conda = await readCondaPrefix(disk, prefix);
  if (!conda?.python) return undefined;
  const envId = condaId(disk, prefix, "python");
  const { version, file } = conda.python;
  return {
    language: "python",
    kind: conda.kind,
    envId,
    interpreterPath: envId,
    prefix,
    name: conda.name,
    version,
    baseExecutable: await disk.fs.realpath(envId),
    markerFile: disk.path.join(prefix, "conda-meta", file),
    problem: versionProblem(version),
    ...(await executableProblem(disk, envId)),
  };
}

function standaloneVersion(disk: Disk, real: string): Promise<string | undefined> {
  const { fs, path } = disk;
  return disk.once(`version ${real}`, async () => {
    const prefix = prefixOf(disk, real);
    const [, named, abi = ""] = /(\d+\.\d+)([a-z]*)(?:\.exe)?$/i.exec(path.basename(real)) ?? [];
    const minor = named ?? (await soleLibraryVersion(disk, prefix));
    const versioned = minor ? [`include/python${minor}${abi}`, `include/python${minor}m`] : [];
    for (const folder of [...versioned, "include", "Headers"]) {
      const header = await fs.read(path.join(prefix, folder, "patchlevel.h"));
      const version = /#define\s+PY_VERSION\s+"([^"+]+)/.exec(header ?? "")?.[1];
      if (version && (!minor || minorVersion(version) === minor)) return version;
    }
    return minor;
  });
}

async function soleLibraryVersion({ fs, path }: Disk, prefix: string): Promise<string | undefined> {
  const names = await fs.list(path.join(prefix, "lib"));
  const versions = names.flatMap((name) => /^(?:python|pypy)(\d+\.\d+)$/.exec(name)?.[1] ?? []);
  return versions.length === 1 ? versions[0] : undefined;
}
