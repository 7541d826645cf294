import { constants, lstatSync, readlinkSync } from "node:fs";
import { access, realpath } from "node:fs/promises";
import { dirname, sep } from "node:path";
import { RuntimeRegistryError } from "../errors.ts";
import { contains, type Machine, onPath } from "./machine.ts";
import { lastLines, type Program, runProgram } from "./run-program.ts";

/** What a sandboxed program sees beside the system's folders. All paths are absolute. */
export interface SandboxPlan {
  /** The path of `bwrap`. */
  program: string;
  network: boolean;
  /** Its `.cache` and `.config` are temporary folders, and the rest is empty and read-only. */
  home: string;
  /** Folders that are empty and read-only. */
  hidden: string[];
  /** Files that cannot be opened. */
  hiddenFiles?: string[];
  readable: string[];
  /** The first is the working directory. */
  writable: string[];
}

export const SYSTEM_FOLDERS = [
  ...["/usr", "/etc", "/bin", "/sbin", "/lib", "/lib32", "/lib64"],
  "/var/cache/fontconfig",
];
const DEFAULT_TEMPORARY_MIB = 1024;

/** Each `bwrap` that has been seen to work, and whether it can limit the size of a folder. */
const proven = new Map<string, { hasSize: boolean }>();

function systemMounts(): string[] {
  return SYSTEM_FOLDERS.flatMap((path) =>
    lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
      ? ["--symlink", readlinkSync(path), path]
      : ["--ro-bind-try", path, path],
  );
}

const foldersAbove = (path: string): string[] =>
  dirname(path) === path ? [] : [dirname(path), ...foldersAbove(dirname(path))];

/**
 * Writable folders in memory, which end with the program. The one that holds the working directory
 * is left out, or a write to `../out.csv` would seem to last.
 */
export function temporaryFolders({ home, readable, writable }: SandboxPlan): string[] {
  const shown = [...readable, ...writable];
  const own = home === "/" ? [] : [`${home}/.cache`, `${home}/.config`];
  return ["/tmp", "/var/tmp", "/dev/shm", ...own].filter(
    (path) => path !== dirname(writable[0] ?? "/") && !shown.some((top) => contains(top, path)),
  );
}

type Mount = "temporary" | "empty" | "closed" | "readable" | "writable";

/** By path, outermost first. A deeper one overrides the one that holds it. */
function mountsOf(plan: SandboxPlan): [string, Mount][] {
  const mounts = new Map<string, Mount>();
  const holderOf = (path: string): Mount | undefined =>
    foldersAbove(path).flatMap((folder) => mounts.get(folder) ?? [])[0];
  for (const path of [plan.home, ...plan.hidden]) if (path !== "/") mounts.set(path, "empty");
  for (const path of temporaryFolders(plan)) mounts.set(path, "temporary");
  for (const path of plan.writable) mounts.set(path, "writable");
  for (const path of plan.readable) {
    const isShown = SYSTEM_FOLDERS.some((folder) => contains(folder, path)) && !holderOf(path);
    if (!isShown && !plan.writable.includes(path)) mounts.set(path, "readable");
  }
  for (const path of plan.hiddenFiles ?? []) mounts.set(path, "closed");
  for (const path of [...mounts.keys()]) {
    for (const folder of foldersAbove(path).reverse()) {
      const holder = mounts.has(folder) ? undefined : holderOf(folder);
      // A mount cannot be renamed. Otherwise a cell could move a folder that holds a guarded path,
      // and put its own files at that path.
      if (holder === "writable") mounts.set(folder, "writable");
      // The folders that lead to a mount look like the real ones, so they must not take writes.
      if (holder === "temporary") mounts.set(folder, "empty");
    }
  }
  return [...mounts].sort(([a], [b]) => a.split(sep).length - b.split(sep).length);
}

export interface ConfineOptions {
  /** The most that each temporary folder holds. */
  temporaryMiB?: number;
  /** More of bubblewrap's options. */
  flags?: string[];
}

/** The command that runs a program in the sandbox. It must be started in a session of its own. */
export function confine(
  { command, args, env }: Program,
  plan: SandboxPlan,
  { temporaryMiB = DEFAULT_TEMPORARY_MIB, flags = [] }: ConfineOptions = {},
): Program {
  const size = proven.get(plan.program)?.hasSize ? ["--size", `${temporaryMiB * 2 ** 20}`] : [];
  const mounts = mountsOf(plan);
  const optionsOf = ([path, mount]: [string, Mount]): string[] =>
    ({
      temporary: [...size, "--tmpfs", path],
      empty: ["--tmpfs", path],
      // bubblewrap allows no device on such a mount, so opening it is denied.
      closed: ["--ro-bind", "/dev/null", path],
      readable: ["--ro-bind-try", path, path],
      writable: ["--bind", path, path],
    })[mount];
  const empty = mounts.filter(([, mount]) => mount === "empty").map(([path]) => path);
  // The loader would apply its variables to bubblewrap itself, which is not confined.
  const forLoader = Object.keys(env).filter((name) => name.startsWith("LD_") && env[name]);
  return {
    command: plan.program,
    args: [
      ...["--unshare-all", ...(plan.network ? ["--share-net"] : []), "--cap-drop", "ALL"],
      ...systemMounts(),
      ...["--dev", "/dev", "--proc", "/proc"],
      ...mounts.flatMap(optionsOf),
      ...[...empty, "/dev", "/"].flatMap((path) => ["--remount-ro", path]),
      ...forLoader.flatMap((name) => ["--setenv", name, env[name] ?? ""]),
      ...["--chdir", plan.writable[0] ?? "/", ...flags, "--", command, ...args],
    ],
    env: {
      ...env,
      ...Object.fromEntries(forLoader.map((name) => [name, undefined])),
      ...{
        TMPDIR: temporaryFolders(plan)[0],
        XDG_CACHE_HOME: undefined,
        XDG_CONFIG_HOME: undefined,
      },
    },
  };
}

/** What a program needs to look up names, where that lies outside `/etc`. */
export const networkFiles = (): Promise<string[]> =>
  realpath("/etc/resolv.conf").then(
    (path) => [path],
    () => [],
  );

function unavailable(reason: string): RuntimeRegistryError {
  return new RuntimeRegistryError("SANDBOX_UNAVAILABLE", `There is no sandbox here: ${reason}.`);
}

/** A `bwrap` that has been seen to work. One that cells could have written is passed over. */
export async function findSandbox(machine: Machine, writable: string[] = []): Promise<string> {
  if (machine.platform !== "linux")
    throw unavailable("it needs Linux, which may be a container, a virtual machine or WSL 2");
  for (const file of onPath(machine, "bwrap")) {
    const program = await access(file, constants.X_OK)
      .then(() => realpath(file))
      .catch(() => undefined);
    if (!program || writable.some((each) => contains(each, program))) continue;
    if (!proven.has(program)) await prove(program);
    return program;
  }
  throw unavailable("bubblewrap is not installed (`sudo apt install bubblewrap`)");
}

async function prove(program: string): Promise<void> {
  const plan = { program, network: false, home: "/", hidden: [], readable: [], writable: [] };
  const attempt = (flags: string[]): ReturnType<typeof runProgram> =>
    runProgram(confine({ command: "/bin/sh", args: ["-c", ":"], env: {} }, plan, { flags }), {
      timeoutMs: 10_000,
    });
  // Releases before 0.7 lack the option, and a setuid one refuses it.
  const hasSize = (await attempt(["--size", "4096", "--tmpfs", "/tmp"])).code === 0;
  const result = hasSize ? undefined : await attempt([]);
  if (!result || result.code === 0) return void proven.set(program, { hasSize });
  const said = lastLines(result.stderr, 1) || `${program} ${result.ending}`;
  throw unavailable(
    /mount proc/.test(said)
      ? `this container does not let bubblewrap mount /proc, which Docker allows with --security-opt systempaths=unconfined (${said})`
      : `bubblewrap needs user namespaces, which Ubuntu 24.04 grants by an AppArmor profile for ${program}, a container by its security options, and other systems by user.max_user_namespaces (${said})`,
  );
}
