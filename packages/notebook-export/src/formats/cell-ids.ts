import { Digest, utf8 } from "../bytes.ts";

export const CELL_ID = /^[A-Za-z0-9_-]{1,64}$/;

/** Gives each cell of one notebook a valid, unique id that later cells cannot change. */
export class CellIds {
  readonly #taken = new Set<string>();
  /** Remembers where each id's search for a free suffix stopped, so that many repeats stay linear. */
  readonly #attempts = new Map<string, number>();

  claim(wanted: string): string {
    let id = CELL_ID.test(wanted) ? wanted : this.#nextRewrite(wanted);
    while (this.#taken.has(id)) id = this.#nextRewrite(wanted);
    this.#taken.add(id);
    return id;
  }

  #nextRewrite(wanted: string): string {
    const attempt = (this.#attempts.get(wanted) ?? 0) + 1;
    this.#attempts.set(wanted, attempt);
    const seed = attempt === 1 ? wanted : `${wanted}\0${attempt}`;
    const digits = new Digest().add(utf8(seed)).sha256().slice(0, 12);
    const readable = wanted.replace(/[^A-Za-z0-9_-]/g, "").slice(0, 51);
    return readable ? `${readable}-${digits}` : digits;
  }
}
