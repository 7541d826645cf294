import { execFileSync, spawnSync } from "node:child_process";
import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, vi } from "vitest";
import { type OpenRegistryOptions, openRegistry, type RunResult } from "../index.ts";
import { startKernel } from "../kernels/index.ts";

export const PACKAGE = fileURLToPath(new URL("../..", import.meta.url));
export const TOOLS = process.env.BENCHWORK_CONDA_ENV ?? "";
export const NEEDS_TOOLS = "needs R, Jupyter and matplotlib: set BENCHWORK_CONDA_ENV";
export const R = join(TOOLS, "lib/R/bin/R");
export const NO_MICROMAMBA = spawnSync("micromamba", ["--version"]).status !== 0;

/** The interpreter itself, past any shim or venv. */
export const PYTHON = output(
  "python3",
  "-c",
  "import os, sys; print(os.path.realpath(sys._base_executable))",
);

export const NO_PIP = spawnSync(PYTHON, ["-I", "-c", "import ensurepip, pip"]).status !== 0;
export const NEEDS_PIP = "needs a Python with pip and ensurepip";

export function output(command: string, ...args: string[]) {
  return execFileSync(command, args, { encoding: "utf8", stdio: "pipe" }).trim();
}

/** The name has a space and an accent, as users' folders do. */
export function scratch(name = "rr é-") {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), name)));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

export function write(file: string, content: string | Uint8Array, mode = 0o644) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content, { mode });
  return file;
}

export function contentOf(folder: string): object {
  const entries = readdirSync(folder).map((name) => {
    const path = join(folder, name);
    const status = lstatSync(path);
    if (status.isSymbolicLink()) return [name, `-> ${readlinkSync(path)}`];
    return [
      name,
      status.isFile() ? `${status.mode & 0o777} ${readFileSync(path)}` : contentOf(path),
    ];
  });
  return Object.fromEntries(entries);
}

export function venv(prefix: string, ...flags: string[]) {
  execFileSync(PYTHON, ["-m", "venv", "--without-pip", ...flags, prefix]);
  return join(prefix, "bin/python");
}

/** A registry with a home and a root of its own. */
export async function setup(options: Partial<OpenRegistryOptions> = {}, dir = scratch()) {
  const env = { ...process.env, HOME: join(dir, "home"), ...options.machine?.env };
  const root = join(dir, "root");
  const registry = await openRegistry({
    root,
    startKernel,
    ...options,
    machine: { ...options.machine, env },
  });
  onTestFinished(() => registry.close());
  return { dir, root, registry };
}

/** A session bound to a new venv. */
export async function boundSession(options: Partial<OpenRegistryOptions> = {}) {
  const made = await setup(options);
  const python = venv(join(made.dir, "a"));
  await made.registry.enable(python);
  const session = made.registry.session("s", { cwd: made.dir });
  expect(await session.bind("python", python)).toHaveProperty("bound");
  return { ...made, python, session };
}

export function textOf({ outputs }: Pick<RunResult, "outputs">) {
  return outputs.map((each) => ("text" in each ? each.text : "")).join("");
}

export const until = (check: () => unknown) => vi.waitFor(check, { timeout: 30_000, interval: 20 });

/** A zombie counts as dead: not every container reaps orphans. */
export function isAlive(pid: number) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

export const readJson = (file: string) => JSON.parse(readFileSync(file, "utf8"));

/** A Python cell that says when it has begun, and then waits to be let go. */
export function heldCell(dir: string) {
  const gate = join(dir, "gate");
  let begin = () => {};
  return {
    code: `import os, time\nprint("begun")\nwhile not os.path.exists(${JSON.stringify(gate)}): time.sleep(0.01)\nprint("finished")`,
    begun: new Promise<void>((resolve) => {
      begin = resolve;
    }),
    onOutput: () => begin(),
    release: () => write(gate, ""),
  };
}
