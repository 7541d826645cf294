/** A refusal that the user can act on. */
export class DemoError extends Error {
  override readonly name = "DemoError";
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Our errors, the packages' and the system's all carry a code. Anything else is a bug. */
export function asFailure(error: unknown): { code: string; error: string } | undefined {
  if (!(error instanceof Error && "code" in error && typeof error.code === "string"))
    return undefined;
  return { code: error.code, error: error.message.replace(`${error.code}: `, "") };
}

/** A database driver's error, as a refusal. Most of them have no code of their own. */
export function unavailable(cause: unknown): DemoError {
  if (cause instanceof DemoError) return cause;
  const { message, code } = cause as NodeJS.ErrnoException;
  const text = `the database failed: ${message || code}`;
  return new DemoError("database_unavailable", text, { cause });
}
