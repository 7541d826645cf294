import { Command, CommanderError } from "commander";
import { version } from "../package.json";
import {
  asFailure,
  branchesCommand,
  exportCommand,
  fail,
  validateCommand,
  verifyCommand,
} from "./cli/commands.ts";
import { FORMATS } from "./options.ts";

const program = new Command("notebook-export")
  .description("Turn a branching execution history into notebooks, Markdown or a ZIP")
  .version(version)
  .exitOverride();

program
  .command("export")
  .description("export one branch")
  .argument("<history>", "a history as JSON, or - for stdin")
  .option("-f, --format <format>", FORMATS.join(", "), "bundle")
  .option("-b, --branch <id>", "the branch to export (default: the root)")
  .option("-o, --out <path>", "a file, a folder, or - for stdout (default: the current folder)")
  .option("--figures <dir>", "embed the cells' figures from this folder")
  .option("--no-outputs", "leave out streams, errors, figures and prompt numbers")
  .option("--producer <name>", "the product name that readers see (default: History)")
  .option("--namespace <key>", "the metadata key (default: history)")
  .option("--json", "print the descriptor")
  .action(exportCommand);

program
  .command("branches")
  .description("list the branches and what each shows")
  .argument("<history>", "a history as JSON, or - for stdin")
  .option("--json", "print JSON")
  .action(branchesCommand);

program
  .command("validate")
  .description("check notebooks against nbformat 4")
  .argument("<notebooks...>", ".ipynb files, or - for stdin")
  .option("--json", "print JSON")
  .action(validateCommand);

program
  .command("verify")
  .description("check a bundle against its manifest")
  .argument("<bundle>", "a .notebooks.zip file, or - for stdin")
  .option("--json", "print JSON")
  .action(verifyCommand);

// A reader such as `head` may close the pipe early; that is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") fail(asFailure(error).error);
  process.exit();
});

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else fail(asFailure(error).error);
});
