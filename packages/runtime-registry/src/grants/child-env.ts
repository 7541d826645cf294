import { devNull } from "node:os";
import { isConda, isVenv, type Runtime } from "../discovery/runtime.ts";
import { RuntimeRegistryError } from "../errors.ts";
import { type Machine, pathList, type Variables } from "../machine/machine.ts";
import { lastLines, type runProgram } from "../machine/run-program.ts";

// An allow list, because no pattern recognises every secret.
const INHERITED = new RegExp(
  `^(${[
    "HOME|USER|LOGNAME|SHELL|TMPDIR|TZ|LANG|LC_\\w+|XDG_\\w+_(HOME|DIRS?)",
    "(DY)?LD_LIBRARY_PATH|JAVA_HOME|CUDA_(HOME|VISIBLE_DEVICES)|\\w+_NUM_THREADS|OPENBLAS_\\w+",
    "SSL_CERT_(FILE|DIR)|(CURL|REQUESTS)_CA_BUNDLE|PYTHONUSERBASE|R_LIBS(_USER|_SITE)?|R_USER",
    "SYSTEM(ROOT|DRIVE)|WINDIR|COMSPEC|PATHEXT|TE?MP|USER(PROFILE|NAME)|HOME(DRIVE|PATH)",
    "(LOCAL)?APPDATA|PROGRAM(DATA|FILES|FILES\\(X86\\)|W6432)|PROCESSOR_ARCHITECTURE",
  ].join("|")})$`,
);

/** A proxy address can hold a password, so only installers get these. */
const FOR_INSTALLERS = /^((https?|all|no)_proxy|CONDA_PKGS_DIRS|PIP_CERT|NETRC)$/i;

const WINDOWS_CONDA_PATH = [
  ".",
  "Library/mingw-w64/bin",
  "Library/usr/bin",
  "Library/bin",
  "Scripts",
  "bin",
];

function pick(env: Variables, pattern: RegExp): Variables {
  return Object.fromEntries(Object.entries(env).filter(([name]) => pattern.test(name)));
}

export const installerVariables = ({ env }: Machine): Variables => pick(env, FOR_INSTALLERS);

/** The environment of every program we start: probes, installers and kernels. */
export function childEnvironment(machine: Machine, extra: Variables, runtime?: Runtime): Variables {
  const { path, windows, platform } = machine;
  const env = { ...pick(machine.env, INHERITED), ...extra };
  if (!windows && !/utf-?8/i.test(env.LC_ALL ?? env.LC_CTYPE ?? env.LANG ?? "")) {
    env.LC_ALL = platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8";
  }
  const inherited = pathList(machine, extra.PATH ?? machine.env.PATH);
  // R's start-up script needs sed and uname, whatever the host's PATH lacks.
  const system = windows ? [] : ["/usr/bin", "/bin"];
  const own = runtime ? ownDirectories(machine, runtime) : [];
  env.PATH = [...new Set([...own, ...inherited, ...system])].join(path.delimiter);
  if (!runtime) return env;

  if (isConda(runtime)) env.CONDA_PREFIX = runtime.prefix;
  if (isVenv(runtime)) env.VIRTUAL_ENV = runtime.prefix;
  env.PYTHONIOENCODING = "utf-8:backslashreplace";
  if (runtime.provenance === "user-own") return { ...env, ...rUserFiles(machine, env) };
  const { R_LIBS: _libraries, R_LIBS_SITE: _siteLibraries, ...isolated } = env;
  return {
    ...isolated,
    PYTHONNOUSERSITE: "1",
    R_LIBS_USER: path.join(runtime.prefix ?? "", "lib/R/library"),
    R_PROFILE_USER: devNull,
    R_ENVIRON_USER: devNull,
  };
}

/** Naming the user's own start-up files keeps R from running those of the working directory. */
export function rUserFiles(
  { env, path, windows, home }: Machine,
  extra: Variables,
): Record<"R_PROFILE_USER" | "R_ENVIRON_USER", string> {
  const { R_USER, R_PROFILE_USER, R_ENVIRON_USER } = { ...env, ...extra };
  const documents = R_USER ?? (windows ? path.join(home, "Documents") : home);
  return {
    R_PROFILE_USER: R_PROFILE_USER ?? path.join(documents, ".Rprofile"),
    R_ENVIRON_USER: R_ENVIRON_USER ?? path.join(documents, ".Renviron"),
  };
}

function ownDirectories({ path, windows }: Machine, runtime: Runtime): string[] {
  const { prefix, interpreterPath } = runtime;
  if (!prefix || !isConda(runtime)) return [path.dirname(interpreterPath)];
  return (windows ? WINDOWS_CONDA_PATH : ["bin"]).map((folder) => path.join(prefix, folder));
}

/** Runs a conda env's activation scripts, which point GDAL, Java and compilers at their files. */
export async function activate(
  directory: string,
  env: Variables,
  run: typeof runProgram,
): Promise<Variables> {
  // R's own script is left out: it starts R, which may not be enabled, and rewrites R's files.
  const script = `for script in "$1"/*.sh; do
    [[ -f $script && $script != */activate-r-base.sh ]] && . "$script" >&2
  done
  exec /usr/bin/env -0`;
  const args = ["--noprofile", "--norc", "-c", script, "activate", directory];
  const result = await run({ command: "bash", args, env }, { timeoutMs: 30_000 });
  if (result.code !== 0) {
    throw new RuntimeRegistryError(
      "RUNTIME_NOT_RUNNABLE",
      `Activation by ${directory} ${result.ending}. ${lastLines(result.stderr)}`.trim(),
    );
  }
  const entries = result.stdout.split("\0").map((entry) => entry.split(/=(.*)/s, 2));
  const activated = entries.filter(([name]) => name && !/^(_|PWD|OLDPWD|SHLVL|TMPDIR)$/.test(name));
  return { ...pick(env, /^(TMPDIR|XDG_\w+)$/), ...Object.fromEntries(activated) };
}
