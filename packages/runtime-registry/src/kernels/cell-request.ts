import { invalidArgument, RuntimeRegistryError, throwIfAborted } from "../errors.ts";
import type { CellOptions, Kernel } from "./contract.ts";
import type { KernelLimits } from "./limits.ts";

const DEFAULT_TIMEOUT_MS = 120_000;

/** Refuses a cell that no kernel should be sent, and fills in the defaults. */
export function checkCell(
  code: string,
  options: CellOptions,
  lastCount: number,
  state: Kernel["state"],
  { maxCodeBytes }: KernelLimits,
): { timeoutMs: number; executionCount: number } {
  const { timeoutMs = DEFAULT_TIMEOUT_MS, executionCount = lastCount + 1 } = options;
  if (typeof code !== "string" || !(timeoutMs >= 0)) {
    throw invalidArgument(
      `Expected code as a string and a timeoutMs of 0 or more; got ${typeof code} and ${timeoutMs}.`,
    );
  }
  if (!Number.isSafeInteger(executionCount) || executionCount < 0) {
    throw invalidArgument(
      `Expected a whole number of 0 or more as executionCount; got ${executionCount}.`,
    );
  }
  if (state !== "idle")
    throw new RuntimeRegistryError("KERNEL_UNAVAILABLE", `The kernel is ${state}.`);
  const bytes = Buffer.byteLength(code);
  if (bytes > maxCodeBytes) {
    throw new RuntimeRegistryError(
      "CELL_TOO_LARGE",
      `A cell may have ${maxCodeBytes} bytes of code; this one has ${bytes}.`,
    );
  }
  throwIfAborted(options.signal);
  return { timeoutMs, executionCount };
}
