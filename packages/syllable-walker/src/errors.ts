export type SyllableWalkerErrorCode =
  | "invalid_option"
  | "limit_exceeded"
  | "empty_corpus"
  | "invalid_corpus"
  // A file is binary, or in another encoding.
  | "invalid_text"
  | "invalid_name_classes"
  | "unknown_language"
  | "unknown_syllable"
  | "no_eligible_start"
  | "not_found"
  | "io_error"
  // A workbench call came before its patch was loaded.
  | "not_ready"
  | "no_results"
  | "session_locked";

export class SyllableWalkerError extends Error {
  override readonly name = "SyllableWalkerError";
  readonly code: SyllableWalkerErrorCode;
  /** Facts to branch on, such as who holds a lock. The routes add them to the error body. */
  readonly details: Readonly<Record<string, unknown>>;

  constructor(
    code: SyllableWalkerErrorCode,
    message: string,
    options?: ErrorOptions & { details?: Record<string, unknown> },
  ) {
    super(message, options);
    this.code = code;
    this.details = options?.details ?? {};
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
