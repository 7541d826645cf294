// Follows a manual from top to bottom in a user's project, as its reader would.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { assertPrinted, type Block, commandsIn, fileNameOf, outputShownIn } from "./manual.ts";
import { startStandIns } from "./stand-ins.ts";
import { ROOT, run, shell, toolPath } from "./workspace.ts";

type Env = Record<string, string>;

function typeCheck(project: string, file: string): void {
  const flags = "--noEmit --strict --skipLibCheck --module nodenext --types node".split(" ");
  run(project, toolPath("tsc"), ...flags, "--typeRoots", join(ROOT, "node_modules/@types"), file);
}

async function runCellOverMcp(settings: string, env: Env): Promise<void> {
  const client = new Client({ name: "examples", version: "1" });
  await client.connect(
    new StdioClientTransport({ ...JSON.parse(settings).mcpServers.notebook, env }),
  );
  const { content } = await client
    .callTool({ name: "run_cell", arguments: { code: "6 * 7" } })
    .finally(() => client.close());
  assert.match(JSON.stringify(content), /"text":"42\b/);
}

function save({ language, code }: Block, project: string): string {
  const file = fileNameOf(code) ?? `example.m${language}`;
  writeFileSync(join(project, file), code);
  if (language === "ts") typeCheck(project, file);
  return file;
}

async function runBlock(block: Block, project: string, env: Env): Promise<void> {
  const { language, code } = block;
  if (language === "json") return runCellOverMcp(code, env);
  if (language === "console") {
    for (const { command, shown } of commandsIn(code))
      assertPrinted(await shell(project, command, env), shown);
    return;
  }
  const file = save(block, project);
  if (fileNameOf(code)) return;
  assert(language === "js" || language === "ts", `Nothing runs this example:\n${code}`);
  const runner = language === "js" ? "node" : toolPath("tsx");
  assertPrinted(await shell(project, `"${runner}" ${file}`, env), outputShownIn(code));
}

/** Runs all but the `sh` blocks, which set the project up. Returns how many. */
export async function runExamples(manual: Block[], project: string): Promise<number> {
  const examples = manual.filter(({ language }) => language !== "sh");
  const commands = examples.filter(({ language }) => language === "console");
  for (const name of examples.flatMap(({ code }) => fileNameOf(code) ?? []))
    assert(
      commands.some(({ code }) => code.includes(name)),
      `No command uses ${name}`,
    );
  const { env, fillIn, stop } = await startStandIns(project);
  try {
    for (const { language, code } of examples)
      await runBlock({ language, code: fillIn(code) }, project, env);
  } finally {
    await stop();
  }
  return examples.length;
}

/** The first release's `ts` blocks are fragments, and its comments are not exact output. */
export async function runReleasedExamples(manual: Block[], project: string): Promise<void> {
  for (const block of manual) {
    if (block.language === "ts") save(block, project);
    if (block.language === "js") run(project, "node", save(block, project));
    if (block.language === "console")
      for (const { command } of commandsIn(block.code)) await shell(project, command);
  }
}
