export type NotebookExportErrorCode =
  | "invalid_argument"
  | "unsupported_format"
  | "unknown_branch"
  | "missing_checkpoint"
  | "checkpoint_cycle"
  | "invalid_cursor"
  | "invalid_record"
  | "invalid_bundle"
  | "invalid_json"
  | "invalid_notebook"
  | "file_exists"
  | "too_large";

interface ErrorDetails extends ErrorOptions {
  recordId?: string;
  field?: string;
}

export class NotebookExportError extends Error {
  override readonly name = "NotebookExportError";
  readonly code: NotebookExportErrorCode;
  /** The branch, checkpoint, cell or message at fault, if there is one and it has an id. */
  readonly recordId: string | undefined;
  readonly field: string | undefined;

  constructor(code: NotebookExportErrorCode, message: string, options: ErrorDetails = {}) {
    super(message, options);
    this.code = code;
    this.recordId = options.recordId;
    this.field = options.field;
  }
}

/** Shows a caller's value in a message: short, and with no raw control characters. */
export function quote(value: unknown): string {
  if (typeof value === "string") {
    return JSON.stringify(value.length > 80 ? `${value.slice(0, 80)}…` : value);
  }
  if (Array.isArray(value)) return "an array";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}
