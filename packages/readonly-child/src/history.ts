import { capForModel } from "./cap.ts";
import type { ChildMessage } from "./model/types.ts";
import type { ShownLine } from "./tools/page.ts";

const DROPPED = "[Removed to fit the context window. Call again if you need it.]";

export function sizeOf(message: ChildMessage): number {
  const calls = message.role === "assistant" ? message.toolCalls : [];
  return calls.reduce(
    (bytes, call) => bytes + Buffer.byteLength(call.name + call.arguments),
    Buffer.byteLength(message.content),
  );
}

/** A session's messages, and which lines of which files have reached the model through them. */
export class History {
  readonly messages: ChildMessage[] = [];
  /** Whether the messages that the model last answered are all still whole. */
  onlyGrew = true;
  /** The lines that each result still shows, by index in `messages`. */
  readonly #shown = new Map<number, readonly ShownLine[]>();
  /** How many of the messages the model has answered. */
  #sent = 0;

  /** The lines that the model had before it in its latest turn, by path. */
  get seen(): Map<string, Set<number>> {
    const seen = new Map<string, Set<number>>();
    for (const [at, lines] of this.#shown) {
      for (const { paths, number } of at < this.#sent ? lines : []) {
        for (const path of paths) seen.set(path, (seen.get(path) ?? new Set<number>()).add(number));
      }
    }
    return seen;
  }

  get bytes(): number {
    return this.messages.reduce((bytes, message) => bytes + sizeOf(message), 0);
  }

  append(message: ChildMessage, shown: readonly ShownLine[] = []): void {
    this.#shown.set(this.messages.push(message) - 1, shown);
  }

  /** Call it once the model has answered a request with these messages. */
  markSent(): void {
    this.#sent = this.messages.length;
    this.onlyGrew = true;
  }

  /** Cuts one message to `maxBytes`. Returns whether it had more. */
  cut(at: number, maxBytes: number): boolean {
    const message = this.messages[at] as ChildMessage;
    if (sizeOf(message) <= Math.max(maxBytes, DROPPED.length)) return false;
    const hasRoom = maxBytes > 2 * DROPPED.length;
    const { shown, bytesShown } = capForModel(message.content, hasRoom ? maxBytes : 0);
    // A new object, because the model may have kept the messages of an earlier request.
    this.messages[at] = { ...message, content: shown || DROPPED };
    const keptLength = Buffer.from(shown).toString("utf8", 0, bytesShown).length;
    this.#shown.set(at, this.#shown.get(at)?.filter(({ end }) => end <= keptLength) ?? []);
    if (at < this.#sent) this.onlyGrew = false;
    for (const [later, turn] of this.messages.entries()) {
      if (later > at && turn.role === "assistant")
        this.messages[later] = { ...turn, followsEdit: true };
    }
    return true;
  }

  /**
   * Shortens tool results until all fits in `maxBytes`: first those that the model has read, oldest
   * first, and then the new ones evenly. Returns whether anything changed.
   */
  shorten(maxBytes: number): boolean {
    const before = this.bytes;
    const results = [...this.messages.keys()].filter((at) => this.messages[at]?.role === "tool");
    const size = (at: number): number => sizeOf(this.messages[at] as ChildMessage);
    const fresh = results.filter((at) => at >= this.#sent);
    let excess = before - maxBytes;
    const take = (at: number, bytes: number): void => {
      const old = size(at);
      this.cut(at, Math.max(0, Math.floor(old - bytes)));
      excess -= old - size(at);
    };
    for (const at of results) if (excess > 0 && !fresh.includes(at)) take(at, excess);
    const share = excess / fresh.reduce((sum, at) => sum + size(at), 0);
    for (const at of fresh) if (share > 0) take(at, share * size(at));
    return this.bytes < before;
  }

  /** Providers refuse a history with a blank turn or an unanswered call, which would end the session. */
  dropUnfinishedTurn(): void {
    const index = this.messages.findLastIndex(({ role }) => role !== "tool");
    const turn = this.messages[index];
    if (turn?.role !== "assistant") return;
    const results = this.messages.length - 1 - index;
    if (results > 0 && results >= turn.toolCalls.length) return;
    for (let at = index; at < this.messages.length; at++) this.#shown.delete(at);
    this.messages.length = index;
    this.#sent = Math.min(this.#sent, index);
  }
}
