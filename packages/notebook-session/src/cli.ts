import { addSandboxFlags, rootOption } from "@benchwork/runtime-registry/flags";
import { Command, CommanderError, InvalidArgumentError } from "commander";
import { version } from "../package.json";
import { exportSession, handOverSession, mcp, run, sessions, verifyFile } from "./cli/commands.ts";
import { remark } from "./cli/terminal.ts";
import { systemCodeOf } from "./errors.ts";

const program = new Command("benchwork")
  .description("A notebook for an agent, handed over with proof that it re-runs.")
  .version(version)
  .exitOverride();

const command = (usage: string, summary: string): Command =>
  program.command(usage).description(summary).addOption(rootOption());

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function cellNumbers(text: string, earlier: number[] = []): number[] {
  if (/^[1-9]\d*$/.test(text)) return [...earlier, Number(text)];
  throw new InvalidArgumentError("Expected a cell's number.");
}

const RUNTIME = ["--runtime <path>", "a Python or R to use; repeat for both", collect] as const;
const MASK = ["--no-mask", "leave credentials in"] as const;
const FORCE = ["--force", "replace files that are in the way"] as const;
const JSON_OUTPUT = ["--json", "print JSON"] as const;

addSandboxFlags(command("mcp", "serve a notebook to a coding agent, on stdio"))
  .option("--workspace <dir>", "where cells run (default: this folder)")
  .option("--session <name>", "resume this session, or start it")
  .option(...RUNTIME)
  .option(...MASK)
  .action(mcp);

command("sessions", "list the recorded sessions, newest first")
  .option(...JSON_OUTPUT)
  .action(sessions);

command("export [session]", "write a session as it is (default: the newest)")
  .option("--format <format>", "ipynb (default), python, r, html, markdown, bundle or atif")
  .option("--branch <id>", "default: the one last worked on")
  .option("--out <path>", "a file, a folder, or - for stdout")
  .option(...MASK)
  .option(...FORCE)
  .action(exportSession);

command("run <notebook>", "run every cell of an .ipynb in its folder, and write its documents")
  .requiredOption("--out <dir>", "where to write them")
  .option("--session <name>", "the name to record it under")
  .option(...RUNTIME)
  .option(...MASK)
  .option(...FORCE)
  .option(...JSON_OUTPUT)
  .action(run);

addSandboxFlags(
  command("hand-over [session]", "keep what the results need, and check that it re-runs"),
)
  .requiredOption("--out <dir>", "where to write the documents")
  .option("--cell <number>", "a result; repeat for more", cellNumbers)
  .option(...RUNTIME)
  .option(...MASK)
  .option(...FORCE)
  .option(...JSON_OUTPUT)
  .action(handOverSession);

addSandboxFlags(
  command("verify <file>", "check that a bundle or an .ipynb gives its saved outputs"),
)
  .option(...RUNTIME)
  .option(...MASK)
  .option(...JSON_OUTPUT)
  .action(verifyFile);

process.stdout.on("error", (error) => {
  if (systemCodeOf(error) !== "EPIPE") throw error;
});

program.parseAsync().catch((error: Error) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  const code = systemCodeOf(error) ?? "internal";
  remark(`benchwork: ${code}: ${error.message.replace(`${code}: `, "")}`);
  process.exitCode = 1;
});
