/** Names something that a page shows, and doubles as the key of that page's query. */
export type Topic =
  | "sessions"
  | "runtimes"
  | "names"
  | `packages/${string}`
  | `${"notebook" | "activity" | "files"}/${string}`;

/** Tells open pages what to read again. Carries no data, so a missed notice loses nothing. */
export class Changes {
  readonly #listeners = new Set<(topic: Topic) => void>();

  announce(...topics: Topic[]): void {
    for (const listener of this.#listeners) topics.forEach(listener);
  }

  subscribe(listener: (topic: Topic) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}
