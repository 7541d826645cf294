import "./loopback-only.mjs";
import { execFile } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll } from "vitest";
import { type ChildModel, createReadOnlyTools, type ModelTurn } from "../index.ts";
import { startServer } from "./server.ts";
import { makeAwkwardTree } from "./tree.ts";

export const API_KEY = "dummy-key-8d2e61";

/** A temp folder, a root inside it and a scripted server, with none of the user's environment. */
export async function createWorld() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "readonly-child-test-")));
  const environment = { PATH: process.env.PATH, HOME: home, TMPDIR: home, PI_OFFLINE: "1" };
  for (const name of Object.keys(process.env))
    if (!name.startsWith("VITEST")) delete process.env[name];
  Object.assign(process.env, environment);
  const server = await startServer();
  afterAll(() => {
    server.close();
    rmSync(home, { recursive: true, force: true });
  });
  return {
    home,
    cwd: makeAwkwardTree(home),
    play: server.play,
    newFolder: () => mkdtempSync(join(home, "folder-")),
    /** Runs Node in the same bare environment. */
    node(args: string[], env: Record<string, string> = {}) {
      const preload = new URL("./loopback-only.mjs", import.meta.url).href;
      const running = promisify(execFile)(process.execPath, ["--import", preload, ...args], {
        env: { ...environment, ...env },
      });
      const result = running
        .then((output) => ({ ...output, code: 0 }))
        .catch(({ stdout, stderr, code }) => ({ stdout, stderr, code }));
      return Object.assign(result, { child: running.child });
    },
  };
}

export function modelOf(...turns: ModelTurn[]): ChildModel {
  return { turn: () => (turns.length > 1 ? turns.shift() : turns[0]) as ModelTurn };
}

export const answering = (text: string) => modelOf({ text, stopReason: "stop" });

export async function toolsFor(options: Parameters<typeof createReadOnlyTools>[0]) {
  const tools = await createReadOnlyTools(options);
  return async (name: string, input: unknown, signal?: AbortSignal) => {
    const tool = tools.find((each) => each.name === name) as (typeof tools)[number];
    const { text, isError } = await tool.execute(input, { signal });
    return isError ? `ERROR ${text}` : text;
  };
}
