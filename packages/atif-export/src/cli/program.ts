import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { description, version } from "../../package.json";
import { LOG_FORMATS } from "../import/importers.ts";
import { exportCommand, validateCommand } from "./commands.ts";
import { importCommand } from "./import-command.ts";
import { reportError } from "./io.ts";
import { datasetCommand, statsCommand } from "./run-commands.ts";

const RUNS = "trajectories or logs, or folders of them; - is stdin";
const PRICES = [
  "--prices <file>",
  "fill in missing costs from a price list in LiteLLM's format",
] as const;

function toNumber(text: string): number {
  if (text.trim() === "" || !Number.isFinite(Number(text)))
    throw new InvalidArgumentError("Expected a number.");
  return Number(text);
}

/** Writes to stdout and stderr, and sets the exit code. */
export async function runCommand(args: string[]): Promise<void> {
  const program = new Command("atif-export")
    .description(description)
    .version(version)
    .exitOverride();

  const writingCommand = (name: string, summary: string): Command =>
    program
      .command(name)
      .description(summary)
      .option("--out <path>", "where to write; - is stdout", "-")
      .option("--no-mask", "keep API keys, private keys and passwords in URLs")
      .option("--redact", "also replace likely secrets and home folders; it cannot find them all")
      .option("--json", "write every warning to stderr as a line of JSON");

  writingCommand("export", "turn conversation records into a trajectory")
    .argument(
      "<records>",
      "JSON file of {conversation, messages, turns?, voiceSessions?, user?, owner?, options?}; - is stdin",
    )
    .option("--pretty", "indent the JSON")
    .action(exportCommand);

  writingCommand("import", "turn an agent's log into a trajectory")
    .argument("<log>", "JSON or JSON Lines file, plain or .zst, or a folder of them; - is stdin")
    .option(
      "--out-dir <dir>",
      "write a trajectory here for each log, or each conversation in a file",
    )
    .option(...PRICES)
    .addOption(
      new Option("--from <format>", "the log's format, if its shape should not decide").choices(
        LOG_FORMATS,
      ),
    )
    .option("--media <dir>", "save inline images and audio here, rather than write placeholders")
    .option("--pretty", "indent the JSON")
    .action(importCommand);

  program
    .command("validate")
    .description("check trajectories; exits 1 if any has a finding")
    .argument("<files...>", "ATIF documents, or folders of them; - is stdin")
    .option("--json", "print a JSON array with an entry for each file")
    .option("--strict", "also apply rules S1 to S8")
    .option("--check-media", "require the media files that a document names (R12)")
    .action(validateCommand);

  program
    .command("stats")
    .description("a row for each run, then totals by model and by tool")
    .argument("<paths...>", RUNS)
    .addOption(new Option("--csv", "print the rows as CSV").conflicts("json"))
    .option("--json", "print a JSON array with an entry for each run, and for a folder the totals")
    .option(...PRICES)
    .action(statsCommand);

  writingCommand("dataset", "write fine-tuning data: JSON Lines of Chat Completions messages")
    .argument("<paths...>", RUNS)
    .option("--without-failures", "keep only completed runs with no failed call or step")
    .option("--min-reward <number>", "keep only runs with at least this reward", toNumber)
    .action(datasetCommand);

  await program.parseAsync(args, { from: "user" }).catch((error: unknown) => {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else reportError(error);
  });
}
