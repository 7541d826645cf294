import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { openDemo } from "../demo.ts";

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

export async function pythonSession(options) {
  const demo = await testDemo(options);
  const { envId } = await demo.runtimes.enable(PYTHON);
  const session = await demo.sessions.create();
  const run = (code, rest) => session.runCell({ language: "python", code, ...rest });
  return { demo, session, run, envId };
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
export async function spawnDemo(args, env = {}) {
  const child = spawn(process.execPath, [demoFile("dist/cli.js"), ...args], {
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
  return { url, call: clientOf(url), stop };
}
