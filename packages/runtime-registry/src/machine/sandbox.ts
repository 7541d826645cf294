import { constants, lstatSync, readlinkSync } from "node:fs";
import { access, realpath } from "node:fs/promises";
import { dirname, sep } from "node:path";
import { RuntimeRegistryError } from "../errors.ts";
import { isWithin, type Machine, onPath } from "./machine.ts";
import { lastLines, runProgram } from "./run-program.ts";

/** What a sandboxed program sees beside the system's folders. All paths are absolute. */
export interface SandboxPlan {
  /** The path of `bwrap`. */
  program: string;
  network: boolean;
  /** Replaced by empty folders that last as long as the program. */
  hidden: string[];
  readable: string[];
  writable: string[];
}

const SYSTEM = [
  "/usr",
  "/etc",
  "/bin",
  "/sbin",
  "/lib",
  "/lib32",
  "/lib64",
  "/var/cache/fontconfig",
];
const DEFAULT_TEMPORARY_MIB = 1024;

const contains = (folder: string, path: string): boolean => `${path}/`.startsWith(`${folder}/`);

function systemMounts(): string[] {
  return SYSTEM.flatMap((path) =>
    lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
      ? ["--symlink", readlinkSync(path), path]
      : ["--ro-bind-try", path, path],
  );
}

/**
 * The writable folders above each hidden or read-only one. A cell could rename them and put its own
 * files at the guarded path, so they are made mounts too, which cannot be renamed.
 */
function foldersToPin({ hidden, readable, writable }: SandboxPlan): string[] {
  const guarded = [...hidden, ...readable];
  const isWritable = (path: string): boolean =>
    writable.some(
      (top) =>
        contains(top, path) && !guarded.some((each) => contains(top, each) && contains(each, path)),
    );
  const above = (path: string): string[] =>
    isWritable(dirname(path)) ? [dirname(path), ...above(dirname(path))] : [];
  return guarded.flatMap(above);
}

/** bubblewrap's options. A deeper folder overrides the one that holds it. */
export function sandboxArguments(
  plan: SandboxPlan,
  temporaryMiB = DEFAULT_TEMPORARY_MIB,
): string[] {
  const empty = (path: string): string[] => [
    "--size",
    `${temporaryMiB * 2 ** 20}`,
    "--tmpfs",
    path,
  ];
  const inSystem = (path: string): boolean =>
    SYSTEM.some((folder) => contains(folder, path)) &&
    ![...plan.hidden, ...plan.writable].some((folder) => contains(folder, path));
  const mounts = new Map<string, string[]>();
  for (const path of ["/tmp", "/dev/shm", ...plan.hidden]) mounts.set(path, empty(path));
  for (const path of plan.readable)
    if (!inSystem(path)) mounts.set(path, ["--ro-bind-try", path, path]);
  for (const path of [...plan.writable, ...foldersToPin(plan)])
    mounts.set(path, ["--bind", path, path]);
  const depth = (path: string): number => path.split(sep).length;
  return [
    ...["--unshare-all", ...(plan.network ? ["--share-net"] : [])],
    ...["--die-with-parent", "--cap-drop", "ALL", "--new-session"],
    ...systemMounts(),
    ...["--dev", "/dev", "--proc", "/proc"],
    ...[...mounts].sort(([a], [b]) => depth(a) - depth(b)).flatMap(([, mount]) => mount),
    ...["--remount-ro", "/dev", "--remount-ro", "/"],
  ];
}

function unavailable(advice: string): RuntimeRegistryError {
  return new RuntimeRegistryError("SANDBOX_UNAVAILABLE", `There is no sandbox here. ${advice}`);
}

const proven = new Set<string>();

/** A `bwrap` that has been seen to work. One that cells could have written is passed over. */
export async function findSandbox(machine: Machine, writable: string[] = []): Promise<string> {
  if (machine.platform !== "linux")
    throw unavailable("It needs Linux: use a Linux container or virtual machine, or WSL 2.");
  for (const file of onPath(machine, "bwrap")) {
    const program = await access(file, constants.X_OK)
      .then(() => realpath(file))
      .catch(() => undefined);
    if (!program || writable.some((each) => isWithin(machine, each, program))) continue;
    if (!proven.has(program)) await prove(program);
    return program;
  }
  throw unavailable("Install bubblewrap, such as with `sudo apt install bubblewrap`.");
}

async function prove(program: string): Promise<void> {
  const plan = { program, network: false, hidden: [], readable: [], writable: [] };
  const args = [...sandboxArguments(plan), "--chdir", "/", "/bin/sh", "-c", ":"];
  const result = await runProgram({ command: program, args, env: {} }, { timeoutMs: 10_000 });
  if (result.code === 0) return void proven.add(program);
  const advice = /Unknown option/.test(result.stderr)
    ? "Install bubblewrap 0.7 or newer."
    : `It needs user namespaces. On Ubuntu 24.04 and later, add an AppArmor profile that grants "userns" to ${program}. In a container, allow them in its security profile. Elsewhere, see the setting user.max_user_namespaces.`;
  throw unavailable(`${program} ${result.ending}: ${lastLines(result.stderr, 1)}\n${advice}`);
}
