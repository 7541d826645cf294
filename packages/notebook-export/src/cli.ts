import { Command, CommanderError } from "commander";
import { version } from "../package.json";
import {
  asFailure,
  branchesCommand,
  exportCommand,
  fail,
  importCommand,
  validateCommand,
  verifyCommand,
} from "./cli/commands.ts";
import { FORMATS } from "./options.ts";

const FORCE = "replace a file that is there, even if --out does not name it";

const program = new Command("notebook-export")
  .description("Turn executed cells into notebooks, HTML and Markdown reports or a ZIP")
  .version(version)
  .exitOverride();

program
  .command("export")
  .description("export one branch")
  .argument("<history>", "a history as JSON, an .ipynb file, or - for stdin")
  .option("-f, --format <format>", FORMATS.join(", "), "bundle")
  .option("-b, --branch <id>", "the branch to export (default: the root)")
  .option("-o, --out <path>", "a file, a folder, or - for stdout (default: the current folder)")
  .option("--figures <dir>", "embed figures and images from here (default: a notebook's folder)")
  .option("--no-outputs", "leave out streams, errors, figures and prompt numbers")
  .option("--no-mask", "leave credentials in")
  .option("--fold-code", "fold the code away in an HTML report")
  .option("--producer <name>", "the product name that readers see (default: History)")
  .option("--namespace <key>", "the metadata key (default: history)")
  .option("--plotly <file>", "plotly.min.js, with which an HTML report draws Plotly figures")
  .option("--report", "add the HTML report to a bundle")
  .option("--inputs <dir>", "add the cited input files from this folder to a bundle")
  .option("--packages <file>", "add to a bundle this JSON: { language: [{ name, version }] }")
  .option("--force", FORCE)
  .option("--json", "print the descriptor")
  .action(exportCommand);

program
  .command("import")
  .description("turn a Jupyter notebook into a history")
  .argument("<notebook>", "an .ipynb file, or - for stdin")
  .option("-o, --out <path>", "a file, a folder, or - for stdout (default: the current folder)")
  .option("--session <id>", "the session id (default: the file's name)")
  .option("--force", FORCE)
  .option("--json", "print JSON")
  .action(importCommand);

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
