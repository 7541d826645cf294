import { reportError } from "./cli/io.ts";
import { runCommand } from "./cli/program.ts";

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") reportError(error);
  process.exit();
});

void runCommand(process.argv.slice(2));
