// Follows a manual from top to bottom in a user's project, as its reader would.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { assertPrinted, type Block, commandsIn, fileNameOf, outputShownIn } from "./manual.ts";
import type { StandIns } from "./stand-ins.ts";
import { ROOT, shell, toolPath } from "./workspace.ts";

type Env = Record<string, string>;

async function typeCheck(project: string, files: string[]): Promise<void> {
  const flags = `--noEmit --strict --skipLibCheck --module nodenext --types node --typeRoots "${ROOT}/node_modules/@types"`;
  if (files.length > 0) await shell(project, `${toolPath("tsc")} ${flags} ${files.join(" ")}`);
}

async function runCellOverMcp(settings: string, env: Env): Promise<void> {
  const client = new Client({ name: "examples", version: "1" });
  await client.connect(
    new StdioClientTransport({ ...JSON.parse(settings).mcpServers.notebook, env }),
  );
  const { content } = await client
    .callTool({ name: "run_cell", arguments: { code: "6 * 7" } })
    .finally(() => client.close());
  assert.match(JSON.stringify(content), /"text":"(\[Cell 1\]\\n)?42\b/);
}

/** Resolves to the file that it saved, if it did. */
async function runBlock(
  { language, code }: Block,
  at: number,
  project: string,
  env: Env,
): Promise<string | undefined> {
  if (language === "json") return void (await runCellOverMcp(code, env));
  if (language === "console") {
    for (const { command, shown } of commandsIn(code))
      assertPrinted(await shell(project, command, env), shown);
    return undefined;
  }
  const file = fileNameOf(code) ?? `example-${at}.m${language}`;
  writeFileSync(join(project, file), code);
  if (fileNameOf(code)) return file;
  assert(language === "js" || language === "ts", `Nothing runs this example:\n${code}`);
  const runner = language === "js" ? "node" : toolPath("tsx");
  assertPrinted(await shell(project, `${runner} ${file}`, env), outputShownIn(code));
  return file;
}

/** Runs all but the `sh` blocks, which set the project up. Returns how many. */
export async function runExamples(
  manual: Block[],
  project: string,
  standIns: StandIns,
): Promise<number> {
  const examples = manual.filter(({ language }) => language !== "sh");
  const commands = examples.filter(({ language }) => language === "console");
  for (const name of examples.flatMap(({ code }) => fileNameOf(code) ?? []))
    assert(
      commands.some(({ code }) => code.includes(name)),
      `No command uses ${name}`,
    );
  const { env, fillIn } = standIns.furnish(project);
  const typed: string[] = [];
  for (const [at, { language, code }] of examples.entries()) {
    const file = await runBlock({ language, code: fillIn(code) }, at, project, env);
    if (file && language === "ts") typed.push(file);
  }
  await typeCheck(project, typed);
  return examples.length;
}
