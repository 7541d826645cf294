import { readFile } from "node:fs/promises";
import { text as readAll } from "node:stream/consumers";
import { Command, CommanderError, InvalidArgumentError } from "commander";
import yoctoSpinner from "yocto-spinner";
import { description, version } from "../package.json";
import { codeOf, messageOf, ReadOnlyChildError } from "./errors.ts";
import type { ChildEvent } from "./events.ts";
import { runReadOnlyChild } from "./run.ts";
import { DEFAULT_DENY } from "./tools/deny.ts";
import { cutLine } from "./utf8.ts";

interface Flags {
  cwd: string;
  model: string;
  baseUrl?: string;
  cap?: number;
  deny?: string[];
  scratchDir?: string;
  maxSteps?: number;
  maxOutputTokens?: number;
  contextWindow?: number;
  schema?: string;
  timeout?: number;
  stream: boolean;
  mask: boolean;
  verbose?: boolean;
  json?: boolean;
}

/** The model's words must not reach a terminal as control codes. */
const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, "");

function wholeNumber(value: string): number {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError("Expected a whole number.");
  return Number(value);
}

function describeEvent(event: ChildEvent): string | undefined {
  if (event.type === "tool-call") return `${event.name} ${event.arguments}`;
  if (event.type === "tool-result")
    return event.isError ? `${event.name}: ${event.text}` : undefined;
  const { inputTokens, outputTokens, estimated } = event.usage;
  return `turn ${event.step}: ${inputTokens} tokens in, ${outputTokens} out${estimated ? " (estimated)" : ""}`;
}

function fail(code: string | undefined, message: string | undefined): void {
  console.error(printable(`readonly-child: ${code}: ${message}`));
  process.exitCode = 1;
}

async function readSchema(path: string): Promise<object> {
  try {
    return JSON.parse(new TextDecoder().decode(await readFile(path)));
  } catch (cause) {
    throw new ReadOnlyChildError("invalid-options", `--schema: ${messageOf(cause)}`);
  }
}

async function main(taskArgument: string, flags: Flags): Promise<void> {
  const task = taskArgument === "-" ? await readAll(process.stdin) : taskArgument;
  const schema = flags.schema === undefined ? undefined : await readSchema(flags.schema);
  const interrupt = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => interrupt.abort());
  const spinner =
    process.stderr.isTTY && !flags.verbose
      ? yoctoSpinner({ text: "Asking the model", handleSignals: false }).start()
      : undefined;
  const show = (text: string): void => {
    const line = cutLine(printable(text).replace(/\s+/g, " "), 100);
    if (line && spinner) spinner.text = line;
    else if (line && flags.verbose) console.error(line);
  };
  const { baseUrl: baseURL, model: id } = flags;
  const handoff = await runReadOnlyChild({
    task,
    cwd: flags.cwd,
    // Not OPENAI_API_KEY, which must not go to whatever server a URL names.
    model: baseURL === undefined ? id : { baseURL, id, apiKey: process.env.READONLY_CHILD_API_KEY },
    stream: flags.stream,
    mask: flags.mask,
    modelVisibleCap: flags.cap,
    deny: [...DEFAULT_DENY, ...(flags.deny ?? [])],
    scratchDir: flags.scratchDir,
    maxSteps: flags.maxSteps,
    maxOutputTokens: flags.maxOutputTokens,
    contextWindow: flags.contextWindow,
    schema,
    timeoutMs: flags.timeout && flags.timeout * 1000,
    signal: interrupt.signal,
    onEvent: (event) => show(describeEvent(event) ?? ""),
    onRetry: ({ reason, waitMs }) =>
      show(`Trying again in ${Math.ceil(waitMs / 1000)} s: ${reason}`),
  });
  spinner?.stop();

  const { code, error, partialPath, unsaved, truncated } = handoff.structured;
  if (flags.json) console.log(JSON.stringify(handoff, undefined, 2));
  else if (handoff.ok) console.log(process.stdout.isTTY ? printable(handoff.prose) : handoff.prose);
  if (unsaved) console.error(printable(`readonly-child: ${unsaved.reason}`));
  if (unsaved && truncated && !flags.json) console.error(printable(unsaved.answer));
  if (!handoff.ok)
    fail(code, partialPath ? `${error} The partial answer is in ${partialPath}` : error);
}

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") fail("internal", error.message);
  process.exit();
});

new Command("readonly-child")
  .description(description)
  .version(version)
  .argument("<task>", "what to find out; - reads it from stdin")
  .requiredOption(
    "--model <id>",
    "anthropic/ID or openai/ID; with --base-url, the server's model id",
  )
  .option("--cwd <dir>", "the one directory that the child can read", ".")
  .option(
    "--base-url <url>",
    "an OpenAI-compatible server; its key, if any, is READONLY_CHILD_API_KEY",
  )
  .option("--cap <bytes>", "the most bytes of the answer to print (default: 51200)", wholeNumber)
  .option(
    "--deny <glob>",
    "hide these files too, or allow them with !GLOB; may be repeated",
    (glob, globs: string[] = []) => [...globs, glob],
  )
  .option("--scratch-dir <dir>", "where to save the whole answer (default: in the temp directory)")
  .option("--max-steps <n>", "model turns before the child must wrap up (default: 25)", wholeNumber)
  .option(
    "--max-output-tokens <n>",
    "tokens in one reply (default: 16384, or the server's)",
    wholeNumber,
  )
  .option(
    "--context-window <tokens>",
    "the model's window, to which results are sized",
    wholeNumber,
  )
  .option("--schema <file>", "a JSON Schema; with --json, the hand-off has a value that fits it")
  .option("--timeout <seconds>", "time for the whole run (default: 600)", wholeNumber)
  .option("--no-mask", "let the model see credentials")
  .option("--no-stream", "for a server that cannot stream its replies")
  .option("--verbose", "list each turn and tool call on stderr")
  .option("--json", "print the whole hand-off as JSON")
  .action(main)
  .exitOverride()
  .parseAsync()
  .catch((error: unknown) => {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else fail(codeOf(error), messageOf(error));
  });
