import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { json, text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { openDemo } from "../demo.ts";
import { exportBranch } from "../session/documents.ts";
import { textOf } from "../session/outputs.ts";
import { streamTrajectory } from "../session/trajectory.ts";
import { notebookView } from "../session/view.ts";

export const demoFile = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** The real interpreter, even where `python3` is a version manager's shim. */
export const PYTHON = realpathSync(
  execFileSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).trim(),
);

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
  const demo = await openDemo(options);
  onTestFinished(demo.close);
  return demo;
}

/** A new session, with `act` to give it a command. */
export async function testSession(options) {
  const demo = await testDemo(options);
  const session = await demo.sessions.create();
  return { demo, session, ...handleOf(demo, session.id) };
}

export function handleOf({ sessions, runtimes }, id) {
  const act = (name, input = {}, caller = undefined) => sessions.execute(id, name, input, caller);
  return {
    act,
    run: (code, rest) => act("addCell", { language: "python", code, ...rest }),
    view: () => notebookView(sessions.get(id)),
    exported: async (format) =>
      text(await exportBranch(sessions.get(id), runtimes.registry, format)),
    trajectory: async () => json(Readable.from(await streamTrajectory(sessions.get(id)))),
  };
}

/** It has none of the machine's packages. With IPython, each kernel starts up to a second later. */
export function bareVenv() {
  const prefix = tempDir();
  execFileSync(PYTHON, ["-m", "venv", "--without-pip", prefix]);
  return join(prefix, "bin/python");
}

export async function pythonSession(options, python = bareVenv()) {
  const app = await testSession(options);
  return { ...app, envId: (await app.demo.runtimes.enable(python)).envId };
}

export const shownBy = (cell) => textOf(cell.jupyterOutputs.at(-1)).trimEnd();

/** A notebook file's bytes. A string is a code cell. */
export function notebookOf(cells, metadata = {}) {
  const empty = { cell_type: "code", execution_count: null, outputs: [] };
  const whole = cells.map((cell, at) => ({
    id: `c${at}`,
    metadata: {},
    ...(cell.cell_type ? cell : { ...empty, ...(cell.source ? cell : { source: cell }) }),
  }));
  return Buffer.from(JSON.stringify({ nbformat: 4, nbformat_minor: 5, metadata, cells: whole }));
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

/** Starts the built command, as a user does. */
export async function spawnDemo(args, env = {}, launcher = [process.execPath]) {
  const child = spawn(launcher[0], [...launcher.slice(1), demoFile("dist/cli.js"), ...args], {
    env: { ...process.env, ...env },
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
  return { url, call: clientOf(url), stop, pid: child.pid };
}
