import { spawn } from "node:child_process";
import { once } from "node:events";
import { basename, delimiter, resolve } from "node:path";
import { ToolError } from "./errors.ts";
import type { ToolContext } from "./tool.ts";

const ALWAYS = [
  // A configuration file could name a program to run.
  "--no-config",
  "--hidden",
  "--no-ignore-dot",
  "--no-ignore-global",
  // What is left on stderr is then about the pattern alone, and names no file.
  "--no-messages",
  "--no-ignore-messages",
  "--null",
  "--path-separator=/",
  // Last, because the last glob that matches wins.
  "--glob=!.git",
];
const MAX_STDERR_LENGTH = 2000;
/** About two million paths. */
const MAX_OUTPUT_LENGTH = 2 ** 27;

function patternError(stderr: string): ToolError {
  if (/look-around|backreferences/.test(stderr)) {
    return new ToolError(
      "ripgrep's regex syntax has no lookahead, lookbehind or backreferences. Rewrite the pattern without them.",
    );
  }
  // Its advice is about flags, which the child cannot pass.
  return new ToolError(stderr.split("\n\n")[0]?.replace(/^rg: /, "").trim());
}

/** ripgrep starts in the searched folder, where a relative path would name a program of that tree. */
function locateBinary(binary: string): { command: string; PATH: string | undefined } {
  return {
    command: basename(binary) === binary ? binary : resolve(binary),
    PATH: process.env.PATH?.split(delimiter)
      .map((folder) => resolve(folder))
      .join(delimiter),
  };
}

export class TooMuchOutput extends ToolError {}

export interface Where {
  cwd: string;
  paths?: readonly string[];
  text?: string;
  maxLength?: number;
}

export interface Output {
  text: string;
  /** False if a file or folder could not be read. */
  isComplete: boolean;
}

/** Searches paths under `cwd`, or else `text`. The process has ended by the time this settles. */
export async function ripgrep(
  args: readonly string[],
  { cwd, paths = ["-"], text, maxLength = MAX_OUTPUT_LENGTH }: Where,
  { rgPath, signal }: Pick<ToolContext, "rgPath" | "signal">,
): Promise<Output> {
  const { command, PATH } = locateBinary(rgPath ?? (await import("@vscode/ripgrep")).rgPath);
  signal.throwIfAborted();
  const child = spawn(command, [...args, ...ALWAYS, "--", ...paths], {
    cwd,
    env: { PATH },
    windowsHide: true,
  });
  await once(child, "spawn").catch((error: NodeJS.ErrnoException) => {
    throw new ToolError(`ripgrep could not be started (${error.code}).`);
  });
  const closed = new Promise<number | null>((settle) => child.once("close", settle));
  const kill = (): void => void child.kill("SIGKILL");
  // It stops reading once it has enough matches.
  child.stdin.on("error", () => {}).end(text);
  let [stdout, stderr] = ["", ""];
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    stderr = (stderr + text).slice(0, MAX_STDERR_LENGTH);
  });
  signal.addEventListener("abort", kill);
  try {
    signal.throwIfAborted();
    for await (const part of child.stdout.setEncoding("utf8")) {
      stdout += part;
      if (stdout.length > maxLength) throw new TooMuchOutput("Too much to list. Narrow the path.");
    }
    const status = await closed;
    signal.throwIfAborted();
    // 1 is "nothing found"; 2 with no message is a file that could not be read.
    if (status === 2 && stderr) throw patternError(stderr);
    if (status === null || status > 2) throw new ToolError("ripgrep ended unexpectedly.");
    return { text: stdout, isComplete: status !== 2 };
  } finally {
    signal.removeEventListener("abort", kill);
    kill();
    child.stdout.destroy();
    await closed;
  }
}
