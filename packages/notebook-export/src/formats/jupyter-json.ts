import { ChunkWriter } from "../bytes.ts";
import { forEachLine } from "./text.ts";

/** Text that is written as an array of its lines. */
export class Lines {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export type Json = null | boolean | number | string | Lines | readonly Json[] | JsonObject;
export type JsonObject = { readonly [key: string]: Json };

/** For objects whose keys are not known in advance. All keys are ASCII and none is a number. */
export function sortKeys(object: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(object).sort(([a], [b]) => (a < b ? -1 : 1)));
}

const LF = 0x0a;
const SPACE = 0x20;
const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
const LETTER_N = 0x6e;
const NEWLINES = Array.from({ length: 8 }, (_, depth) => `\n${" ".repeat(depth)}`);
const MAX_FAST_LENGTH = 8192;

const encoder = new TextEncoder();
const scratch = new Uint8Array(3 * MAX_FAST_LENGTH);
const scratchWords = new DataView(scratch.buffer);

/** Whether any of four bytes is a control, a quote or a backslash, by the borrow of a subtraction. */
function needsEscape(word: number): boolean {
  const controls = word - 0x20202020;
  const quotes = (word ^ 0x22222222) - 0x01010101;
  const backslashes = (word ^ 0x5c5c5c5c) - 0x01010101;
  return ((controls | quotes | backslashes) & ~word & 0x80808080) !== 0;
}

/**
 * Writes JSON in Jupyter's layout: a one-space indent, and text as arrays of lines. Jupyter also
 * sorts keys; callers list them in that order, which saves a sort for each object.
 */
export class JupyterJsonWriter extends ChunkWriter {
  /** `repair` is given each string, to replace lone surrogates. */
  json(value: Json, depth: number, repair: (text: string) => string): void {
    if (typeof value === "string") {
      this.write(JSON.stringify(repair(value)));
    } else if (typeof value !== "object" || value === null) {
      this.ascii(String(value));
    } else if (value instanceof Lines) {
      this.#lines(repair(value.text), depth);
    } else if (Array.isArray(value)) {
      for (let at = 0; at < value.length; at++) {
        this.#newline(at === 0 ? "[" : ",", depth + 1);
        this.json(value[at], depth + 1, repair);
      }
      if (value.length > 0) this.#newline("", depth);
      this.ascii(value.length > 0 ? "]" : "[]");
    } else {
      let isEmpty = true;
      for (const key of Object.keys(value)) {
        this.#newline(isEmpty ? "{" : ",", depth + 1);
        this.ascii('"');
        this.ascii(key);
        this.ascii('": ');
        this.json((value as JsonObject)[key] ?? null, depth + 1, repair);
        isEmpty = false;
      }
      if (!isEmpty) this.#newline("", depth);
      this.ascii(isEmpty ? "{}" : "}");
    }
  }

  #newline(punctuation: string, depth: number): void {
    this.ascii(punctuation);
    this.ascii(NEWLINES[depth] as string);
  }

  #lines(text: string, depth: number): void {
    if (text) {
      this.#newline("[", depth + 1);
      if (!this.#plainLines(text, depth + 1)) {
        let count = 0;
        forEachLine(text, (line) => {
          if (count++ > 0) this.#newline(",", depth + 1);
          this.write(JSON.stringify(line));
        });
      }
      this.#newline("", depth);
    }
    this.ascii(text ? "]" : "[]");
  }

  /**
   * The fast path: quotes lines straight into the output. Declines long text, and text with a
   * control character or line break other than LF.
   */
  #plainLines(text: string, depth: number): boolean {
    if (text.length > MAX_FAST_LENGTH) return false;
    const size = encoder.encodeInto(text, scratch).written;
    const bytes = this.reserve(size * (depth + 6) + 2);
    const words = this.words;
    let end = this.length;
    bytes[end++] = QUOTE;
    for (let at = 0; at < size; at++) {
      for (; at + 4 < size; at += 4, end += 4) {
        const word = scratchWords.getInt32(at, true);
        if (needsEscape(word)) break;
        words.setInt32(end, word, true);
      }
      const byte = scratch[at] as number;
      if (byte === LF) {
        bytes[end++] = BACKSLASH;
        bytes[end++] = LETTER_N;
        if (at === size - 1) break;
        bytes[end++] = QUOTE;
        bytes[end++] = COMMA;
        bytes[end++] = LF;
        for (let level = 0; level < depth; level++) bytes[end++] = SPACE;
        bytes[end++] = QUOTE;
      } else {
        if (byte < SPACE) return false;
        if (byte === QUOTE || byte === BACKSLASH) bytes[end++] = BACKSLASH;
        bytes[end++] = byte;
      }
    }
    if (size > text.length && /[\x85\u2028\u2029]/.test(text)) return false;
    bytes[end++] = QUOTE;
    this.length = end;
    return true;
  }
}
