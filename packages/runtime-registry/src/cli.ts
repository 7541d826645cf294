import { CommanderError } from "commander";
import { createProgram } from "./cli/program.ts";
import { printable } from "./cli/text.ts";
import { refusalOf, systemCodeOf } from "./errors.ts";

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
