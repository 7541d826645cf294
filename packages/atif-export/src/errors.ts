import { Masker } from "@benchwork/defaults/mask";
import type { Finding } from "./finding.ts";

export type AtifExportErrorCode =
  // The message names the field. An unknown option is refused.
  | "invalid_records"
  | "invalid_options"
  // The user does not own the conversation, or a record belongs to another. Nothing is quoted.
  | "ownership"
  // There is nothing to make a step of, and ATIF needs one.
  | "empty_conversation"
  // The input is not UTF-8, not JSON, or not valid ATIF.
  | "invalid_encoding"
  | "invalid_json"
  | "invalid_document"
  // The ATIF-v2.0 draft.
  | "unsupported_version"
  // The input is no log, is not of the format that `from` names, or holds several conversations.
  | "unknown_format"
  // Past one of the limits in the README.
  | "too_deep"
  | "too_large"
  | "io";

export class AtifExportError extends Error {
  override readonly name = "AtifExportError";
  readonly code: AtifExportErrorCode;
  /** What is wrong with the document. Empty unless the code is `invalid_document`. */
  readonly findings: readonly Finding[];

  constructor(
    code: AtifExportErrorCode,
    message: string,
    options?: { cause?: unknown; findings?: readonly Finding[] },
  ) {
    super(message, options);
    this.code = code;
    this.findings = options?.findings ?? [];
  }
}

/** A value as an error message shows it: short, and safe for any input. */
export function describeValue(value: unknown): string {
  if (typeof value === "string") {
    // A key that the cut had shortened would no longer be recognised.
    const text = new Masker().text(value);
    return JSON.stringify(text.length > 60 ? `${text.slice(0, 60).toWellFormed()}…` : text);
  }
  if (value === undefined) return "nothing";
  if (Array.isArray(value)) return "an array";
  if (value instanceof Date) return "an invalid or out-of-range Date";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}
