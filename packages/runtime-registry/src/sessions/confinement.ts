import { mkdir, realpath } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import * as z from "zod";
import type { Runtime } from "../discovery/runtime.ts";
import { RuntimeRegistryError } from "../errors.ts";
import { isWithin, linkChain, type Machine } from "../machine/machine.ts";
import { findSandbox, type SandboxPlan } from "../machine/sandbox.ts";

export interface SandboxOptions {
  /** Let cells reach the network, this machine's own servers included. Default: false. */
  network?: boolean;
  /** More folders that cells may read. */
  readable?: string[];
  /** More folders that cells may change. */
  writable?: string[];
  /** Folders inside the others that cells must not see. */
  hidden?: string[];
}

export interface ConfinementOptions {
  /** Run the kernels in bubblewrap. Where that cannot be had, cells are refused. */
  sandbox?: boolean | SandboxOptions;
  /** The most memory that each kernel may use, with the processes that it starts. */
  memoryMiB?: number;
}

const folders = z
  .array(
    z
      .string()
      .min(1)
      .transform((path) => resolve(path)),
  )
  .default([]);
const rulesSchema = z.object({
  sandbox: z.preprocess(
    (given) => (given === true ? {} : given === false ? undefined : given),
    z
      .strictObject({
        network: z.boolean().default(false),
        readable: folders,
        writable: folders,
        hidden: folders,
      })
      .optional(),
  ),
  memoryMiB: z.int().min(32).optional(),
});
export type Rules = z.infer<typeof rulesSchema>;

/** The rules in force, with those that `options` names replaced. */
export function rulesOf(options: ConfinementOptions, earlier: Rules = {}): Rules {
  const { sandbox = earlier.sandbox, memoryMiB = earlier.memoryMiB } = options;
  const parsed = rulesSchema.safeParse({
    sandbox,
    memoryMiB: memoryMiB === Infinity ? undefined : memoryMiB,
  });
  if (parsed.success) return parsed.data;
  throw new RuntimeRegistryError("INVALID_ARGUMENT", z.prettifyError(parsed.error));
}

export const sameRules = (a: Rules, b: Rules): boolean => JSON.stringify(a) === JSON.stringify(b);

function realFolders(paths: string[]): Promise<string[]> {
  return Promise.all(
    paths.map((path) =>
      realpath(path).catch(() => {
        throw new RuntimeRegistryError("INVALID_ARGUMENT", `The folder ${path} does not exist.`);
      }),
    ),
  );
}

/** The part of the plan that holds for every runtime. Throws if the rules cannot be kept here. */
export async function planSandbox(
  machine: Machine,
  root: string,
  cwd: string,
  { sandbox, memoryMiB }: Rules,
): Promise<SandboxPlan | undefined> {
  if (memoryMiB && machine.platform !== "linux")
    throw new RuntimeRegistryError("SANDBOX_UNAVAILABLE", "A memory cap needs Linux.");
  if (!sandbox) return undefined;
  const writable = await realFolders([cwd, ...sandbox.writable]);
  const program = await findSandbox(machine, writable);
  const home = await realpath(machine.home).catch(() => machine.home);
  const exposing = writable.find((folder) => isWithin(machine, folder, home) || folder === root);
  if (exposing) {
    throw new RuntimeRegistryError(
      "SANDBOX_UNAVAILABLE",
      `A sandbox that can write to ${exposing} would expose ${exposing === root ? "the registry's state" : "the whole home folder"}. Choose a project's folder as the workspace.`,
    );
  }
  await mkdir(root, { recursive: true });
  const readable = await realFolders(sandbox.readable);
  // Git runs the hooks in there. A link by that name may be a cell's, and lead anywhere.
  for (const git of writable.map((folder) => join(folder, ".git")))
    if (git === (await realpath(git).catch(() => undefined))) readable.push(git);
  if (sandbox.network) readable.push(await realpath("/etc/resolv.conf").catch(() => "/etc"));
  const hidden = [machine.home, home, root, ...(await realFolders(sandbox.hidden))];
  return {
    program,
    network: sandbox.network,
    hidden: hidden.filter((folder) => folder !== "/"),
    readable,
    writable,
  };
}

/** What a runtime must read: its own folders, its base interpreter's, and its libraries. */
export async function runtimeFolders(
  machine: Machine,
  { interpreterPath, baseExecutable, prefix, rHome }: Runtime,
  libraries: string[],
  { writable }: SandboxPlan,
): Promise<string[]> {
  const personal = [join(machine.home, ".local"), ...writable];
  const holdsMore = (folder: string): boolean =>
    personal.some((each) => isWithin(machine, folder, each));
  const executables = [
    ...(await linkChain(machine, interpreterPath)),
    baseExecutable ?? interpreterPath,
  ];
  const prefixes = [
    prefix,
    rHome,
    ...executables.map((path) => dirname(path).replace(/(?<=.)\/bin$/, "")),
  ]
    .filter((folder) => folder !== undefined)
    .flatMap((folder) =>
      holdsMore(folder) ? ["bin", "lib", "pyvenv.cfg"].map((part) => join(folder, part)) : folder,
    );
  // A project that is installed as editable stays writable.
  const outside = libraries.filter(
    (folder) => !holdsMore(folder) && !writable.some((each) => isWithin(machine, each, folder)),
  );
  const all = [...new Set([...prefixes, ...outside])];
  return all.filter((path) => !all.some((top) => top !== path && isWithin(machine, top, path)));
}
