import type { Cell, Entry, EntryOf } from "./entries.ts";
import type { History } from "./history.ts";

/** A call with all that came of it. */
export interface Call extends EntryOf<"call"> {
  answer?: EntryOf<"answer">;
  cells: Cell[];
}

/** What an agent said and did in one go. Through MCP, that is one call without a reply. */
export interface AgentTurn {
  type: "agent";
  seq: number;
  at: number;
  branchId: string;
  reply?: EntryOf<"reply">;
  calls: Call[];
}

export type Turn = AgentTurn | Exclude<Entry, { type: "call" | "answer" | "reply" }>;

/**
 * The record in the order in which things happened. A loop reports its prompt and replies after
 * the calls that they led to. A question and its answer are apart, under the `seq` of the question.
 */
export function turnsOf({
  entries,
  cells,
}: Pick<History, "entries" | "cells">): Map<number | undefined, Turn[]> {
  const calls = new Map<number, Call>();
  const replied = new Set<number>();
  for (const entry of entries) {
    if (entry.type === "call") calls.set(entry.seq, { ...entry, cells: [] });
    else if (entry.type === "answer") Object.assign(calls.get(entry.call) ?? {}, { answer: entry });
    else if (entry.type === "reply") for (const seq of entry.calls) replied.add(seq);
  }
  for (const cell of cells) calls.get(cell.call ?? -1)?.cells.push(cell);

  const placed: { place: number; thread?: number; turn: Turn }[] = [];
  for (const entry of entries) {
    if (entry.type === "answer" || (entry.type === "call" && replied.has(entry.seq))) continue;
    if (entry.type === "call" || entry.type === "reply") {
      const reply = entry.type === "reply" ? entry : undefined;
      const own = (reply?.calls ?? [entry.seq]).flatMap((seq) => calls.get(seq) ?? []);
      const { seq, at, branchId } = own.reduce((a: Entry, b) => (b.seq < a.seq ? b : a), entry);
      placed.push({
        place: seq,
        thread: entry.thread,
        turn: { type: "agent", seq, at, branchId, reply, calls: own },
      });
    } else if (entry.type === "prompt") {
      const first = entries[entry.above ?? entry.seq] as Entry;
      const thread = entry.kind === "question" ? entry.seq : undefined;
      placed.push({
        place: first.seq - 0.5,
        thread,
        turn: { ...entry, seq: first.seq, at: first.at },
      });
    } else placed.push({ place: entry.seq, turn: entry });
  }
  const threads = new Map<number | undefined, Turn[]>([[undefined, []]]);
  for (const { thread, turn } of placed.sort((a, b) => a.place - b.place)) {
    if (!threads.has(thread)) threads.set(thread, []);
    threads.get(thread)?.push(turn);
  }
  return threads;
}
