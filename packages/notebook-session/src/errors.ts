import * as z from "zod";

/** A refusal. One that comes from runtime-registry keeps its code, in capitals. */
export class NotebookError extends Error {
  override readonly name = "NotebookError";
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** The registry answers with a refusal where this package throws. */
export function orThrow<Result extends { ok: boolean }>(
  result: Result,
): Exclude<Result, { ok: false }> {
  if (result.ok) return result as Exclude<Result, { ok: false }>;
  const { code, error } = result as Result & { code: string; error: string };
  throw new NotebookError(code, error);
}

export function checked<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
): z.output<Schema> {
  const { data, error } = schema.safeParse(input);
  if (error) throw new NotebookError("invalid_argument", z.prettifyError(error));
  return data;
}

export const systemCodeOf = (error: unknown): string | undefined =>
  (error as NodeJS.ErrnoException | undefined)?.code;
