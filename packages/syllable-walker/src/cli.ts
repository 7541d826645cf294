import { reportFailure } from "./cli/output.ts";
import { runCommand } from "./cli/program.ts";

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") reportFailure("io_error", error.message);
  process.exit();
});

void runCommand(process.argv.slice(2));
