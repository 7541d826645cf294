// Runs the demo's commands as docs/demo.md gives them.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { blocksOf } from "./manual.ts";
import { ROOT, shell, userEnv } from "./workspace.ts";

async function servesPage(command: string): Promise<void> {
  // Detached, so that npx, pnpm and the server form one group, which Ctrl+C would end.
  const server = spawn("bash", ["-c", command], { cwd: ROOT, env: userEnv(), detached: true });
  const closed = once(server, "close");
  server.stderr.resume();
  for await (const line of createInterface(server.stdout)) {
    const address = /http:\S+/.exec(line)?.[0];
    if (!address) continue;
    const page = await fetch(address)
      .then((response) => response.text())
      .finally(() => process.kill(-Number(server.pid), "SIGINT"));
    await closed;
    return assert.match(page, /<title>Benchwork/);
  }
  assert.fail(`${command} printed no address`);
}

export async function runDemoCommands(notebook: string): Promise<void> {
  const commands = blocksOf(join(ROOT, "docs/demo.md")).flatMap(({ code }) =>
    code.trim().split("\n"),
  );
  for (const [at, command] of commands.entries()) {
    if (command.includes("--out out")) {
      const out = join(dirname(notebook), `out-${at}`);
      await shell(ROOT, command.replace("my.ipynb", notebook).replace("out out", `out ${out}`));
      assert(existsSync(join(out, "trajectory.json")), `${command} left no trajectory`);
    } else await servesPage(command);
  }
}
