import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { onTestFinished, vi } from "vitest";
import { venv } from "../../../../packages/runtime-registry/src/testing/setup.ts";
import { openDemo } from "../demo.ts";
import { notebookView } from "../sessions/view.ts";

export { notebookOf, shownBy } from "../../../../packages/notebook-session/src/testing/setup.ts";

export const demoFile = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export function tempDir() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "demo-test-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

export function onPath(name, otherFolders = []) {
  const folders = [...process.env.PATH.split(delimiter), ...otherFolders];
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

export function condaProgram({ skip }, name) {
  skip(!process.env.BENCHWORK_CONDA_ENV, "needs nbformat, nbclient and R: set BENCHWORK_CONDA_ENV");
  return join(process.env.BENCHWORK_CONDA_ENV, "bin", name);
}

export async function testDemo(options) {
  // Discovery would otherwise read this repository, and every environment of whoever runs the tests.
  const home = tempDir();
  const { machine, ...settings } = options?.registry ?? {};
  const registry = {
    ...settings,
    machine: { env: { PATH: process.env.PATH, HOME: home, ...machine?.env } },
  };
  const demo = await openDemo({ dataDir: tempDir(), startFolder: home, ...options, registry });
  onTestFinished(demo.close);
  return demo;
}

export async function testSession(options) {
  const demo = await testDemo(options);
  return { demo, ...handleOf(await demo.sessions.create()) };
}

export function handleOf(session) {
  const { notebook } = session;
  return {
    session,
    notebook,
    run: (code, options) => notebook.run(code, options),
    view: () => notebookView(session),
    exported: async (format) => text(await notebook.export({ format })),
  };
}

/** It has none of the machine's packages. With IPython, each kernel starts up to a second later. */
export const bareVenv = () => venv(tempDir());

export async function pythonSession(options, python = bareVenv()) {
  const app = await testSession(options);
  return { ...app, envId: (await app.demo.runtimes.enable(python)).envId };
}

/** Calls the API behind an address that the demo printed, and gives the JSON it answers. */
export function clientOf(url) {
  const { origin, hash } = new URL(url);
  const authorization = `Bearer ${hash.replace("#token=", "")}`;
  return async (method, path, body) => {
    const headers = { authorization, "content-type": "application/json" };
    const init = { method, headers, body: body && JSON.stringify(body) };
    return (await fetch(`${origin}/api${path}`, init)).json();
  };
}

export const until = (check) => vi.waitUntil(check, { timeout: 60_000, interval: 50 });

/** A session of a spawned demo, new unless it is named. `run` queues a cell as the page does. */
export async function sessionOf(demo, id) {
  id ??= (await demo.call("POST", "/sessions")).id;
  const call = (method, path, body) => demo.call(method, `/sessions/${id}/${path}`, body);
  const send = (code) => call("POST", "queue", { language: "python", code });
  const run = async (code) => {
    await send(code);
    const { queued, numbers } = await until(async () => {
      const view = await call("GET", "notebook");
      return !view.running && view.queued.every(({ refusal }) => refusal) && view;
    });
    const refused = queued.find((cell) => cell.code === code);
    return refused ?? (await call("GET", `cells?numbers=${numbers.at(-1)}`))[0];
  };
  const printing = () => until(async () => (await call("GET", "progress")).cell?.outputs.length);
  return { id, call, send, run, printing };
}

/** The built command. Optimising SQLite's WebAssembly would be a third of so short a run. */
export const COMMAND = ["--liftoff-only", demoFile("dist/cli.js")];

/** Starts the built command, as a user does. */
export async function spawnDemo(args, env = {}, launcher = [process.execPath]) {
  const child = spawn(launcher[0], [...launcher.slice(1), ...COMMAND, ...args], {
    env: { ...process.env, XDG_DATA_HOME: tempDir(), ...env },
  });
  let stderr = "";
  child.stderr.on("data", (text) => (stderr += text));
  const closed = once(child, "close");
  const stop = (signal) => {
    child.kill(signal);
    return closed;
  };
  onTestFinished(() => stop("SIGTERM"));
  const [url] = await Promise.race([
    once(createInterface(child.stdout), "line"),
    closed.then(() => Promise.reject(new Error(stderr))),
  ]);
  return { url, call: clientOf(url), stop, pid: child.pid, stderr: () => stderr };
}
