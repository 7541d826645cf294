import { Command, CommanderError, Option } from "commander";
import { description, version } from "../package.json";
import { exportCommand, statsCommand, validateCommand } from "./cli/commands.ts";
import { importCommand } from "./cli/import-command.ts";
import { reportError } from "./cli/io.ts";
import { LOG_FORMATS } from "./import/importers.ts";

const program = new Command("atif-export").description(description).version(version).exitOverride();

function writingCommand(name: string, summary: string): Command {
  return program
    .command(name)
    .description(summary)
    .option("--out <path>", "where to write the trajectory; - is stdout", "-")
    .option("--no-mask", "keep API keys, private keys and passwords in URLs")
    .option("--redact", "also replace likely secrets and home folders; it cannot find them all")
    .option("--pretty", "indent the JSON")
    .option("--json", "write every warning to stderr as a line of JSON");
}

function readingCommand(name: string, summary: string, files: string): Command {
  return program
    .command(name)
    .description(summary)
    .argument("<files...>", `${files}; - is stdin`)
    .option("--json", "print a JSON array with an entry for each file");
}

writingCommand("export", "turn conversation records into a trajectory")
  .argument(
    "<records>",
    "JSON file of {conversation, messages, turns?, voiceSessions?, user?, owner?, options?}; - is stdin",
  )
  .action(exportCommand);

writingCommand("import", "turn an agent's log into a trajectory")
  .argument("<log>", "JSON or JSON Lines file, plain or .zst, or a folder of them; - is stdin")
  .option("--out-dir <dir>", "write a trajectory here for each log, or each conversation in a file")
  .option("--prices <file>", "fill in missing costs from a price list in LiteLLM's format")
  .addOption(
    new Option("--from <format>", "the log's format, if its shape should not decide").choices(
      LOG_FORMATS,
    ),
  )
  .option("--media <dir>", "save inline images and audio here, rather than write placeholders")
  .action(importCommand);

readingCommand(
  "validate",
  "check trajectories; exits 1 if any has a finding",
  "ATIF documents, or folders of them",
)
  .option("--strict", "also apply rules S1 to S8")
  .option("--check-media", "require the media files that a document names (R12)")
  .action(validateCommand);

readingCommand(
  "stats",
  "count steps, tool calls, tokens and cost",
  "ATIF documents, or folders of them for totals too",
).action(statsCommand);

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") reportError(error);
  process.exit();
});

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else reportError(error);
});
