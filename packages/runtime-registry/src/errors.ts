import * as z from "zod";
import type { RuntimeRegistryErrorCode } from "./shapes/schemas.ts";

export class RuntimeRegistryError extends Error {
  override readonly name = "RuntimeRegistryError";
  readonly code: RuntimeRegistryErrorCode;

  constructor(code: RuntimeRegistryErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export interface Refusal {
  ok: false;
  code: RuntimeRegistryErrorCode;
  error: string;
}

export function messageOf(error: unknown): string {
  const issue = error instanceof z.ZodError && error.issues[0];
  if (issue) return `${issue.message} at "${issue.path.join(".")}"`;
  return error instanceof Error ? error.message : String(error);
}

export function systemCodeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Gives nothing where `read` throws, as for a file or a process that may just have gone. */
export function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export const invalidArgument = (message: string): RuntimeRegistryError =>
  new RuntimeRegistryError("INVALID_ARGUMENT", message);

export function parseArgument<T>(schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value);
  if (error) throw invalidArgument(z.prettifyError(error));
  return data;
}

/** Turns anything thrown into a result, so that the caller still gets its receipt. */
export function refusalOf(error: unknown): Refusal {
  const code = error instanceof RuntimeRegistryError ? error.code : "SYSTEM_ERROR";
  return { ok: false, code, error: messageOf(error) };
}

export function abortError(signal?: AbortSignal): RuntimeRegistryError {
  return new RuntimeRegistryError("ABORTED", "The operation was cancelled.", {
    cause: signal?.reason,
  });
}

export function throwIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw abortError(signal);
}
