import { execFile } from "node:child_process";
import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { stringifyTrajectory } from "@benchwork/atif-export";
import writeFileAtomic from "write-file-atomic";
import type { Demo } from "./demo.ts";
import { DemoError } from "./errors.ts";
import { NO_PYTHON, suggestPython } from "./runtimes.ts";
import { runSample, SAMPLE_FILE } from "./sample.ts";
import { sessionTrajectory } from "./session/trajectory.ts";

export interface TourOptions {
  out: string;
  python?: string;
  say(text: string): void;
}

/** The demo's whole job without a browser. Resolves to the paths that it wrote. */
export async function runTour(demo: Demo, { out, python, say }: TourOptions): Promise<string[]> {
  await mkdir(out, { recursive: true });
  const session = await demo.sessions.create();
  say(`Named the session "${session.id}"`);

  const found = await demo.runtimes.registry.list();
  const chosen =
    python === undefined ? suggestPython(found)?.envId : await interpreterBehind(python);
  if (chosen === undefined) throw new DemoError("no_python", NO_PYTHON);
  say(`Interpreters found without running any: ${found.length}. Enabling ${chosen}`);
  const runtime = await demo.runtimes.enable(chosen);
  await session.useRuntime("python", runtime.envId);
  say(`Bound ${runtime.label}`);

  await runSample(session, say);

  const files = new Map<string, Buffer | string>();
  for (const format of ["python", "markdown", "bundle"]) {
    const stream = await session.export(format, session.id);
    files.set(stream.filename, await buffer(stream));
  }
  const { trajectory } = await sessionTrajectory(session.store);
  files.set("trajectory.json", stringifyTrajectory(trajectory, { indent: 2 }));
  files.set(SAMPLE_FILE, await readFile(join(session.workspace.path, SAMPLE_FILE)));

  say("Writing the root branch and the whole session's trajectory");
  for (const [name, content] of files) await writeFileAtomic(join(out, name), content);
  return [...files.keys()].map((name) => join(out, name));
}

/** Naming a Python is consent to run it, and only running a pyenv or asdf shim shows its target. */
async function interpreterBehind(python: string): Promise<string> {
  const args = ["-I", "-c", "import sys; sys.stdout.write(sys.executable)"];
  try {
    return (await promisify(execFile)(python, args, { timeout: 30_000 })).stdout;
  } catch (cause) {
    throw new DemoError("no_python", `--python: ${python} does not start as Python 3`, { cause });
  }
}
