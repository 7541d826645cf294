import type { Masker } from "@benchwork/defaults/mask";

export const MAX_RESULT_BYTES = 51_200;
const FOOTER_BYTES = 250;

/** A line of a file that a result shows. `end` is where it ends in the result's text. */
export interface ShownLine {
  /** The names under which the child may cite the file: its own, and any link that led to it. */
  paths: readonly string[];
  number: number;
  end: number;
}

/** One tool result: lines, and then notes on what was left out and how to reach it. */
export class Page {
  readonly maxBytes: number;
  readonly shown: ShownLine[] = [];
  /** Lines so far. */
  length = 0;
  #body = "";
  #bytes = FOOTER_BYTES;
  readonly #notes: string[] = [];
  readonly #masker: Masker | undefined;

  constructor(maxBytes: number, masker?: Masker) {
    this.#masker = masker;
    this.maxBytes = Math.min(maxBytes, MAX_RESULT_BYTES);
  }

  /** The most characters of a file's line to show, so that one always fits. */
  width(wanted: number): number {
    return Math.min(wanted, this.maxBytes >> 3);
  }

  /** Returns false, and adds nothing, if the line would leave less than `reserve` bytes. */
  add(given: string, source?: Omit<ShownLine, "end">, reserve = 0): boolean {
    const line = this.#masker?.text(given) ?? given;
    const bytes = this.#bytes + Buffer.byteLength(line) + 1;
    if (this.length > 0 && bytes + reserve > this.maxBytes) return false;
    this.#bytes = bytes;
    this.#body += this.length++ > 0 ? `\n${line}` : line;
    if (source) this.shown.push({ ...source, end: this.#body.length });
    return true;
  }

  note(text: string): void {
    this.#notes.push(`[${text}]`);
    this.#bytes += Buffer.byteLength(text) + 3;
  }

  get text(): string {
    return [this.#body, this.#notes.join("\n")].filter(Boolean).join("\n\n");
  }
}

/** Quotes a name that could otherwise pass for several lines of output. */
export function showPath(path: string): string {
  return /\p{Cc}/u.test(path) ? JSON.stringify(path) : path;
}

/** A string whose order under `<` is that of the path's bytes, folder by folder. */
function sortKey(path: string): string {
  const key = path.replaceAll("/", "\0");
  return /[\x80-\uffff]/.test(key) ? Buffer.from(key).toString("latin1") : key;
}

/** Sorts as ripgrep's `--sort path` does. */
export function sortByPath<T>(items: readonly T[], pathOf: (item: T) => string): T[] {
  return items
    .map((item) => ({ item, key: sortKey(pathOf(item)) }))
    .sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key))
    .map(({ item }) => item);
}
