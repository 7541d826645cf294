import { mkdir, realpath, stat } from "node:fs/promises";
import { resolve } from "node:path";
import * as z from "zod";
import { invalidArgument, parseArgument, RuntimeRegistryError } from "../errors.ts";
import { isWithin, type Machine } from "../machine/machine.ts";
import { findSandbox, networkFiles, type SandboxPlan } from "../machine/sandbox.ts";

export interface SandboxOptions {
  /** Let cells reach the network, this machine's own servers included. Default: false. */
  network?: boolean;
  /** More folders or files that cells may read. Naming a hidden file, such as `.env`, reveals it. */
  readable?: string[];
  /** More that cells may change. Naming a guarded path, such as `.git`, lifts its guard. */
  writable?: string[];
  /** Folders or files inside the others that cells must not see. */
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
  const cap = memoryMiB === Infinity ? undefined : memoryMiB;
  return parseArgument(rulesSchema, { sandbox, memoryMiB: cap });
}

export const sameRules = (a: Rules, b: Rules): boolean => JSON.stringify(a) === JSON.stringify(b);

function realPaths(paths: string[]): Promise<string[]> {
  return Promise.all(
    paths.map((path) =>
      realpath(path).catch(() => {
        throw invalidArgument(`${path} does not exist.`);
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
  const writable = await realPaths([cwd, ...sandbox.writable]);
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
  const readable = await realPaths(sandbox.readable);
  if (sandbox.network) readable.push(...(await networkFiles()));
  const hidden = [home, root, ...(await realPaths(sandbox.hidden))];
  const isFolder = await Promise.all(
    hidden.map((path) =>
      stat(path).then(
        (status) => status.isDirectory(),
        () => true,
      ),
    ),
  );
  return {
    program,
    network: sandbox.network,
    home: machine.home,
    hidden: hidden.filter((_, at) => isFolder[at]),
    hiddenFiles: hidden.filter((_, at) => !isFolder[at]),
    readable,
    writable,
  };
}
