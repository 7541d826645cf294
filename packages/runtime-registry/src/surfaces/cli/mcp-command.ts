import { randomUUID } from "node:crypto";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { Report, Request } from "./execute.ts";

function mebibytes(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 32) return Number(text);
  throw new InvalidArgumentError("Expected a whole number of MiB, 32 or more.");
}

export function addMcpOptions(command: Command): void {
  const inSandbox = (flags: string, description: string): Option =>
    new Option(flags, `${description} (implies --sandbox)`).implies({ sandbox: true });
  for (const option of command.options)
    if (option.long === "--workspace")
      option.description = "where cells run (default: this folder)";
  command
    .option("--sandbox", "run cells in bubblewrap, without the network or the home folder")
    .addOption(inSandbox("--allow-network", "let cells reach the network"))
    .addOption(inSandbox("--allow-read <dirs...>", "more folders that cells may read"))
    .addOption(inSandbox("--allow-write <dirs...>", "more folders that cells may change"))
    .option("--memory <mib>", "cap each kernel's memory", mebibytes)
    .option("--session <id>", "keep the chosen runtimes and the snapshots under this name");
}

export async function mcp({ registry, flags, work }: Request): Promise<Report> {
  const { workspace: cwd = ".", sandbox, allowNetwork, allowRead, allowWrite, memory } = flags;
  const session = registry.session(flags.session ?? `mcp-${randomUUID()}`, { cwd });
  const confined = await session.confine({
    sandbox: sandbox && { network: allowNetwork, readable: allowRead, writable: allowWrite },
    memoryMiB: memory,
  });
  if (!confined.ok) return { value: undefined, text: "", refusal: confined };
  const { serveMcp } = await import("../mcp.ts");
  await serveMcp(session, work.signal);
  await session.close({ forget: flags.session === undefined });
  await registry.close();
  return { value: undefined, text: "" };
}
