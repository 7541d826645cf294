import { runInNewContext } from "node:vm";
import { SyllableWalkerError } from "../errors.ts";

/** Stops synchronous work at a deadline. Nothing else can interrupt a runaway regular expression. */
export function withDeadline<Result>(
  milliseconds: number,
  subject: string,
  work: () => Result,
): Result {
  try {
    return runInNewContext("work()", { work }, { timeout: milliseconds });
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw cause;
    const message = `${subject}: the limit is ${milliseconds} ms; ask for fewer, or simplify the pattern`;
    throw new SyllableWalkerError("limit_exceeded", message, { cause });
  }
}
