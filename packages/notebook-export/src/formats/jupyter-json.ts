import type { ChunkWriter } from "../bytes.ts";
import { NotebookExportError } from "../errors.ts";

const MAX_DEPTH = 200;
const MIN_HELD_LENGTH = 2000;
/** Of these, only the backslash needs an escape. One range is checked twice as fast as two. */
const PRINTABLE = /^[#-~]*$/;
/** Random, so that no cell holds it. It never reaches a file. */
const MARK = `held-${Math.random()}-${Math.random()}-held`;

// An escaped backslash is matched too, so that the text after it is not taken for an escape.
const LONE_SURROGATE = /\\(?:\\|(ud[89a-f][0-9a-f]{2}))/g;

/**
 * JSON as Jupyter saves it, indented to sit `depth` levels deep. Keys must be in order already:
 * write them so, or use `sortKeys`. `onRepair` hears of half a UTF-16 pair, which becomes U+FFFD.
 */
export function jupyterJson(value: unknown, depth: number, onRepair: () => void): string {
  // Wrapping the value in arrays has `JSON.stringify` indent it; their brackets are then cut off.
  let wrapped = value;
  for (let level = 0; level < depth; level++) wrapped = [wrapped];
  const whole = stringify(wrapped);
  const closing = (depth * (depth + 3)) / 2;
  const json = whole.slice(closing + depth, whole.length - closing);
  if (!json.includes("\\ud")) return json;
  return json.replace(LONE_SURROGATE, (match, surrogate) => {
    if (surrogate) onRepair();
    return surrogate ? "\ufffd" : match;
  });
}

/**
 * Keeps images out of `JSON.stringify`, which takes several times as long as checking that their
 * text needs no escapes. A mark stands for each in the JSON, and is replaced as that is written.
 */
export class LongTexts {
  readonly #texts: string[] = [];

  hold(text: string): string {
    const isHeld = text.length > MIN_HELD_LENGTH && PRINTABLE.test(text) && !text.includes("\\");
    return isHeld ? `${MARK}${this.#texts.push(text) - 1}${MARK}` : text;
  }

  /** Writes the JSON, with the texts that are held put back. */
  write(json: string, out: ChunkWriter): void {
    const texts = this.#texts.splice(0);
    for (const [at, piece] of (texts.length > 0 ? json.split(MARK) : [json]).entries()) {
      if (at % 2 === 0) out.write(piece);
      else out.writeAscii(texts[Number(piece)] ?? "");
    }
  }
}

function stringify(value: unknown): string {
  try {
    return JSON.stringify(value, null, 1);
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw new NotebookExportError("too_large", "a cell is over 512 Mi characters of JSON", {
      cause,
    });
  }
}

/** A copy whose keys are in Python's order, by code point, at every level. */
export function sortKeys(value: unknown, depth = 0): unknown {
  if (typeof value === "bigint") {
    throw new NotebookExportError("invalid_record", `expected JSON, got the BigInt ${value}`);
  }
  if (typeof value !== "object" || value === null || "toJSON" in value) return value;
  if (depth > MAX_DEPTH) {
    throw new NotebookExportError("too_large", `JSON is nested over ${MAX_DEPTH} levels deep`);
  }
  if (Array.isArray(value)) return value.map((item) => sortKeys(item, depth + 1));
  const entries = Object.entries(value).sort(([a], [b]) => compareCodePoints(a, b));
  const sorted = Object.fromEntries(entries.map(([key, item]) => [key, sortKeys(item, depth + 1)]));
  // An object always lists "9" before "10". Only a proxy can list them the other way round.
  const keys = entries.map(([key]) => key);
  return keys.some((key) => /^\d+$/.test(key))
    ? new Proxy(sorted, { ownKeys: () => keys })
    : sorted;
}

/** Says how a number in the value differs, once written, from what Python would write. */
export function numberChange(value: unknown, depth = 0): string | undefined {
  if (typeof value === "number") {
    if (!Number.isFinite(value)) return `${value} is written as null`;
    const isRounded = Math.abs(value) > Number.MAX_SAFE_INTEGER;
    return isRounded ? "a number over 2^53 may have been rounded" : undefined;
  }
  if (typeof value !== "object" || value === null || depth > MAX_DEPTH) return undefined;
  for (const item of Object.values(value)) {
    const change = numberChange(item, depth + 1);
    if (change) return change;
  }
  return undefined;
}

function compareCodePoints(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}
