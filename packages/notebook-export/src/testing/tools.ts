import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const packageFile = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export function tempDir() {
  const dir = mkdtempSync(join(tmpdir(), "notebook-export-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  return dir;
}

export function sharedData({ skip }) {
  skip(!process.env.BENCHWORK_DATA, "needs the reference data: set BENCHWORK_DATA");
  return join(process.env.BENCHWORK_DATA, "notebook-export");
}

/** Gives a function that runs Python with Jupyter's tools and parses what it prints. */
export function jupyter({ skip }) {
  const prefix = process.env.BENCHWORK_CONDA_ENV;
  skip(!prefix, "needs nbformat, nbclient and R: set BENCHWORK_CONDA_ENV");
  const env = { ...process.env, PATH: join(prefix, "bin") + delimiter + process.env.PATH };
  return (script, cwd) =>
    JSON.parse(execFileSync(join(prefix, "bin/python"), ["-c", script], { cwd, env }).toString());
}

export function cli(args, options = {}) {
  const bin = packageFile("dist/cli.js");
  return spawnSync(process.execPath, [bin, ...args], { encoding: "utf8", ...options });
}
