import { CommanderError } from "commander";
import { reportFailure } from "./cli/output.ts";
import { createProgram } from "./cli/program.ts";
import { messageOf, SyllableWalkerError } from "./errors.ts";

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") reportFailure("io_error", error.message);
  process.exit();
});

createProgram()
  .parseAsync()
  .catch((error: unknown) => {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else
      reportFailure(
        error instanceof SyllableWalkerError ? error.code : "internal_error",
        messageOf(error),
      );
  });
