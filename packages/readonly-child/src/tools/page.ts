export const MAX_RESULT_BYTES = 51_200;
const FOOTER_BYTES = 200;

/** The lines of one tool result, with room kept for a footer that says how to go on. */
export class Page {
  readonly #lines: string[] = [];
  #bytes = FOOTER_BYTES;
  readonly #maxLines: number;

  constructor(maxLines = Number.POSITIVE_INFINITY) {
    this.#maxLines = maxLines;
  }

  get length(): number {
    return this.#lines.length;
  }

  get hasAllLines(): boolean {
    return this.length >= this.#maxLines;
  }

  /** Returns false, and adds nothing, if the line does not fit. */
  add(line: string): boolean {
    const bytes = this.#bytes + Buffer.byteLength(line) + 1;
    if (bytes > MAX_RESULT_BYTES || this.hasAllLines) return false;
    this.#bytes = bytes;
    this.#lines.push(line);
    return true;
  }

  text(footer?: string): string {
    return this.#lines.join("\n") + (footer ? `\n\n[${footer}]` : "");
  }
}

/** Quotes a name that could otherwise pass for several lines of output. */
export function showPath(path: string): string {
  return /\p{Cc}/u.test(path) ? JSON.stringify(path) : path;
}

/** A string whose order under `<` is that of the path's bytes, folder by folder. */
function sortKey(path: string): string {
  const key = path.replaceAll("/", "\0");
  return /[^\p{ASCII}]/u.test(key) ? Buffer.from(key).toString("latin1") : key;
}

/** Sorts as ripgrep's `--sort path` does. */
export function sortByPath<T>(items: readonly T[], pathOf: (item: T) => string): T[] {
  return items
    .map((item) => ({ item, key: sortKey(pathOf(item)) }))
    .sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key))
    .map(({ item }) => item);
}
