import { join } from "node:path";
import { driverArguments } from "../drivers.ts";
import { withDataLimit } from "../machine/memory-cap.ts";
import type { Program } from "../machine/run-program.ts";
import { confine } from "../machine/sandbox.ts";
import type { KernelLaunch } from "./contract.ts";

/** Where bubblewrap writes the id of the process group inside it. */
export const INFO_DESCRIPTOR = 5;

/** Where the host shows a driver the data of a snapshot. It is read-only in the sandbox. */
export const inboxOf = (scratch: string): string => join(scratch, "inbox");

/** The command that starts a driver, inside whatever confinement the launch asks for. */
export function driverProgram(
  launch: KernelLaunch,
  parameters: string[],
  scratch: string,
): Program {
  const { language, interpreterPath, env, sandbox, memoryMiB } = launch;
  const plain = {
    command: interpreterPath,
    args: driverArguments(language, "kernel", [...parameters, scratch]),
    env: { ...env, MPLBACKEND: "Agg" },
  };
  const program = memoryMiB ? withDataLimit(plain, memoryMiB) : plain;
  if (!sandbox) return program;
  const flags = ["--die-with-parent", "--new-session", "--info-fd", String(INFO_DESCRIPTOR)];
  const plan = {
    ...sandbox,
    readable: [...sandbox.readable, inboxOf(scratch)],
    writable: [...sandbox.writable, scratch],
  };
  return confine(program, plan, { temporaryMiB: memoryMiB, flags });
}
