import { Command } from "commander";
import packageJson from "../../package.json" with { type: "json" };
import { addCombineCommand, addNamesCommand } from "./name-commands.ts";
import { addRunCommands } from "./run-commands.ts";
import { addWalkCommands } from "./walk-commands.ts";

export function createProgram(): Command {
  const program = new Command("syllable-walker")
    .description("Pronounceable names from any text")
    .version(packageJson.version)
    .exitOverride();
  addNamesCommand(program);
  addWalkCommands(program);
  addCombineCommand(program);
  addRunCommands(program);
  return program;
}
