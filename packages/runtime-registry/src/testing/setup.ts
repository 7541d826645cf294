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
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, expect, onTestFinished, vi } from "vitest";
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

const FIND_PIP = "import ensurepip, pip; print(pip.__path__[0], end='')";
export const PIP = spawnSync(PYTHON, ["-I", "-c", FIND_PIP], { encoding: "utf8" }).stdout;
export const NO_PIP = !PIP;
export const NEEDS_PIP = "needs a Python with pip and ensurepip";

export function output(command: string, ...args: string[]) {
  return execFileSync(command, args, { encoding: "utf8", stdio: "pipe" }).trim();
}

let lasting: (() => unknown)[] | undefined;

/** Runs when the test ends or, for what is `shared`, when its suite does. */
export function afterUse(cleanUp: () => unknown) {
  if (lasting) lasting.push(cleanUp);
  else onTestFinished(async () => void (await cleanUp()));
}

/** Makes something for the first test of a file or a `describe` that asks, and keeps it for the rest. */
export function shared<T>(make: () => T | Promise<T>, isUsable = (_made: T) => true) {
  const cleanUps: (() => unknown)[] = [];
  let made: T | undefined;
  afterAll(async () => {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  });
  return async () => {
    if (made !== undefined && isUsable(made)) return made;
    const outer = lasting;
    lasting = cleanUps;
    try {
      made = await make();
      return made;
    } finally {
      lasting = outer;
    }
  };
}

/** The name has a space and an accent, as users' folders do. */
export function scratch(name = "rr é-") {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), name)));
  afterUse(() => rmSync(directory, { recursive: true, force: true }));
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

/** How to lay out again what `python -m venv` made, which is quicker than asking it each time. */
let venvSteps: ((prefix: string) => unknown)[] | undefined;

function recordVenv() {
  const model = mkdtempSync(join(tmpdir(), "venv-"));
  execFileSync(PYTHON, ["-m", "venv", "--without-pip", model]);
  const stepsIn = (folder: string): ((prefix: string) => unknown)[] =>
    readdirSync(join(model, folder), { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory())
        return [(to) => mkdirSync(join(to, path), { recursive: true }), ...stepsIn(path)];
      const isLink = entry.isSymbolicLink();
      const content = isLink ? readlinkSync(join(model, path)) : readFileSync(join(model, path));
      return (to) =>
        isLink ? symlinkSync(content, join(to, path)) : write(join(to, path), content);
    });
  const steps = stepsIn(".");
  rmSync(model, { recursive: true });
  return steps;
}

export function venv(prefix: string) {
  venvSteps ??= recordVenv();
  mkdirSync(prefix, { recursive: true });
  for (const step of venvSteps) step(prefix);
  return join(prefix, "bin/python");
}

export function siteOf(python: string) {
  const lib = join(python, "../../lib");
  return join(lib, readdirSync(lib)[0] ?? "", "site-packages");
}

/** Without this, installs use the base's wheel of pip, which is compiled anew at each start. */
export function lendPip(python: string) {
  symlinkSync(PIP, join(siteOf(python), "pip"));
  return python;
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
  afterUse(() => registry.close());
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
