import * as z from "zod";
import { messageOf, RuntimeRegistryError } from "../errors.ts";
import type { StateStore } from "./store.ts";

/** One versioned document in a store. What cannot be read is never overwritten. */
export class Document<T extends { version: number }> {
  readonly #store: StateStore;
  readonly #key: string;
  readonly #schema: z.ZodType<T>;
  readonly #empty: T;
  #last: { text: string | undefined; value: T } | undefined;

  constructor(store: StateStore, key: string, schema: z.ZodType<T>, empty: T) {
    this.#store = store;
    this.#key = key;
    this.#schema = schema;
    this.#empty = empty;
  }

  /** Always asks the store, since another process may have written. Do not change the result. */
  async read(): Promise<T> {
    const text = await this.#store.read(this.#key).catch((cause) => {
      throw this.#unreadable(cause);
    });
    if (!this.#last || this.#last.text !== text) this.#last = { text, value: this.#parse(text) };
    return this.#last.value;
  }

  edit(change: (draft: T) => void): Promise<void> {
    return this.#write((text) => {
      const draft = this.#parse(text);
      change(draft);
      return `${JSON.stringify(draft, null, 2)}\n`;
    });
  }

  delete(): Promise<void> {
    return this.#write(() => undefined);
  }

  async #write(change: (text: string | undefined) => string | undefined): Promise<void> {
    try {
      await this.#store.update(this.#key, change);
    } catch (cause) {
      if (cause instanceof RuntimeRegistryError) throw cause;
      await this.read();
      throw new RuntimeRegistryError(
        "STATE_UNWRITABLE",
        `Could not save "${this.#key}": ${messageOf(cause)}`,
        { cause },
      );
    }
  }

  #parse(text: string | undefined): T {
    if (text === undefined) return structuredClone(this.#empty);
    try {
      const json: unknown = JSON.parse(text);
      const { version } = z.object({ version: z.int() }).parse(json);
      if (version > this.#empty.version) {
        throw new Error(
          `it has format ${version}, and this release reads up to ${this.#empty.version}`,
        );
      }
      return this.#schema.parse(json);
    } catch (cause) {
      throw this.#unreadable(cause);
    }
  }

  #unreadable(cause: unknown): RuntimeRegistryError {
    return new RuntimeRegistryError(
      "STATE_UNREADABLE",
      `The stored document "${this.#key}" cannot be read and was left as it is: ${messageOf(cause)}.`,
      { cause },
    );
  }
}
