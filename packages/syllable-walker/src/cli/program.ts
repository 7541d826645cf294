import { Command, CommanderError } from "commander";
import packageJson from "../../package.json" with { type: "json" };
import { messageOf, SyllableWalkerError } from "../errors.ts";
import { addCombineCommand, addNamesCommand } from "./name-commands.ts";
import { note, reportFailure } from "./output.ts";
import { addRunCommands } from "./run-commands.ts";
import { addWalkCommands } from "./walk-commands.ts";

const REPEATABLE = ["key", "like"];

/** commander keeps a flag's last value, so a first `--exclude` file would be dropped unseen. */
function noteRepeatedFlags(command: Command): void {
  for (const option of command.options) {
    if (!option.required || REPEATABLE.includes(option.name())) continue;
    let earlier: string | undefined;
    command.on(`option:${option.name()}`, (value: string) => {
      if (earlier !== undefined && earlier !== value)
        note(`${option.long} ${earlier} is ignored, because the flag is given again`);
      earlier = value;
    });
  }
}

/** Writes to stdout and stderr, and sets the exit code. */
export async function runCommand(args: string[]): Promise<void> {
  const program = new Command("syllable-walker")
    .description("Pronounceable names from any text")
    .version(packageJson.version)
    .exitOverride();
  addNamesCommand(program);
  addWalkCommands(program);
  addCombineCommand(program);
  addRunCommands(program);
  program.commands.forEach(noteRepeatedFlags);
  await program.parseAsync(args, { from: "user" }).catch((error: unknown) => {
    const code = error instanceof SyllableWalkerError ? error.code : "internal_error";
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else reportFailure(code, messageOf(error));
  });
}
