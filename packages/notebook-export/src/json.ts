import { NotebookExportError } from "./errors.ts";

const ESCAPE_QUOTE_OR_CONSTANT = /\\.|"|NaN|-?Infinity/g;
const MARKED_CONSTANT = /^\0(?:NaN|-?Infinity)$/;

/** Python's `json`, and so Jupyter, writes and reads a bare `NaN`, `Infinity` and `-Infinity`. */
function parseAsPython(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    let inString = false;
    const marked = text.replace(ESCAPE_QUOTE_OR_CONSTANT, (token) => {
      if (token === '"') inString = !inString;
      return inString || /^["\\]/.test(token) ? token : `"\\u0000${token}"`;
    });
    if (marked === text) throw error;
    return JSON.parse(marked, (_, value) =>
      typeof value === "string" && MARKED_CONSTANT.test(value) ? Number(value.slice(1)) : value,
    );
  }
}

/** Parses JSON from text or UTF-8, with or without a BOM. `subject` names it in errors. */
export function parseJson(input: string | ArrayBufferView | ArrayBuffer, subject: string): unknown {
  try {
    return parseAsPython(
      typeof input === "string"
        ? input.replace(/^\ufeff/, "")
        : new TextDecoder("utf-8", { fatal: true }).decode(input as Uint8Array),
    );
  } catch (cause) {
    const reason =
      cause instanceof SyntaxError || cause instanceof RangeError
        ? `is not JSON: ${cause.message.replace(/[\s\p{Cc}]+/gu, " ")}`
        : "is not saved as UTF-8";
    throw new NotebookExportError("invalid_json", `${subject} ${reason}`, { cause });
  }
}
