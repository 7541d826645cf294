// Flags that this package's command shares with those that are built on it.
import { type Command, InvalidArgumentError, Option } from "commander";
import { defaultRoot } from "../../machine/default-root.ts";
import type { ConfinementOptions } from "../../sessions/confinement.ts";

export interface SandboxFlags {
  sandbox?: boolean;
  allowNetwork?: boolean;
  allowRead?: string[];
  allowWrite?: string[];
  memory?: number;
}

export const rootOption = (): Option =>
  new Option("--root <dir>", "where state and managed environments live").default(defaultRoot());

function mebibytes(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 32) return Number(text);
  throw new InvalidArgumentError("Expected a whole number of MiB, 32 or more.");
}

export function addSandboxFlags(command: Command): Command {
  return command
    .option("--sandbox", "run cells in bubblewrap, without the network or the home folder", true)
    .option("--no-sandbox", "run cells with all of your rights")
    .option("--allow-network", "let cells reach the network")
    .option("--allow-read <paths...>", "more that cells may read")
    .option("--allow-write <paths...>", "more that cells may change")
    .option("--memory <mib>", "cap each kernel's memory", mebibytes);
}

export function confinementFrom(flags: SandboxFlags): ConfinementOptions {
  const { sandbox = true, allowNetwork, allowRead, allowWrite, memory } = flags;
  return {
    sandbox: sandbox && { network: allowNetwork, readable: allowRead, writable: allowWrite },
    memoryMiB: memory,
  };
}
