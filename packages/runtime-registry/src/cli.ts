import { CommanderError } from "commander";
import { refusalOf, systemCodeOf } from "./errors.ts";
import { createProgram } from "./surfaces/cli/program.ts";
import { printable } from "./surfaces/text.ts";

process.stdout.on("error", (error) => {
  if (systemCodeOf(error) !== "EPIPE") throw error;
});

createProgram()
  .parseAsync()
  .catch((thrown: unknown) => {
    if (thrown instanceof CommanderError) {
      process.exitCode = thrown.exitCode === 0 ? 0 : 2;
      return;
    }
    const { code, error } = refusalOf(thrown);
    console.error(`runtime-registry: ${code}: ${printable(error)}`);
    process.exitCode = 1;
  });
