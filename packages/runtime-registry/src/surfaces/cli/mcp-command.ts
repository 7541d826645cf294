import { randomUUID } from "node:crypto";
import type { Command } from "commander";
import { version } from "../../../package.json";
import { CLIENT_WAIT_MS } from "../tools/tool-set.ts";
import { createTools } from "../tools/tools.ts";
import type { Report, Request } from "./execute.ts";
import { addSandboxFlags, confinementFrom } from "./flags.ts";

export function addMcpOptions(command: Command): void {
  for (const option of command.options)
    if (option.long === "--workspace")
      option.description = "where cells run (default: this folder)";
  addSandboxFlags(command)
    .option("--no-mask", "let credentials in results reach the model")
    .option("--session <id>", "keep the chosen runtimes and the snapshots under this name");
}

export async function mcp({ registry, flags, work }: Request): Promise<Report> {
  const { workspace: cwd = ".", session: id = `mcp-${randomUUID()}`, sandbox, mask, root } = flags;
  const session = registry.session(id, { cwd });
  const confined = await session.confine(confinementFrom(flags));
  if (!confined.ok) {
    const flag =
      confined.code === "SANDBOX_UNAVAILABLE" ? " --no-sandbox runs cells without it." : "";
    return { value: undefined, text: "", refusal: { ...confined, error: confined.error + flag } };
  }
  let hasReplaced = false;
  const tools = createTools(session, {
    sandbox,
    mask,
    root,
    waitMs: CLIENT_WAIT_MS,
    onResult({ name }) {
      hasReplaced ||= name === "restore";
    },
  });
  const { serveMcp } = await import("../mcp.ts");
  await serveMcp({ name: "runtime-registry", version, tools }, work.signal);
  // What a restore replaced may have no other copy.
  await session.close({ forget: flags.session === undefined && !hasReplaced });
  await registry.close();
  const remarks = hasReplaced ? `The snapshots are kept. --session ${id} opens them.` : undefined;
  return { value: undefined, text: "", remarks };
}
