import type { History } from "./history.ts";

/** What is left of a session's record, over all of its branches, after its reverts. */
export interface Standing {
  /** The numbers of the cells that some branch shows. */
  shown: Set<number>;
  /** Those, and the cells that were edited or dropped. What they did has not been undone. */
  added: Set<number>;
  /** The `seq` of each entry that the person has gone back past. */
  setAside: Set<number>;
}

export async function standingOf(history: History): Promise<Standing> {
  const standing: Standing = { shown: new Set(), added: new Set(), setAside: setAside(history) };
  for (const id of [...history.branches.keys()]) {
    const { cells, added } = await history.project(id);
    for (const { number } of cells) standing.shown.add(number);
    for (const { number } of added) standing.added.add(number);
  }
  return standing;
}

/** An entry belongs to its branch's next checkpoint, and stands while some branch leads back to that. */
function setAside({ entries, branches, checkpoints }: History): Set<number> {
  const reached = new Set([...branches.values()].map(({ headId }) => headId));
  for (const { id, revert, parentId } of checkpoints.toReversed())
    if (reached.has(id)) reached.add(revert?.targetId ?? parentId);
  const aside = new Set<number>();
  const open = new Map([...branches.keys()].map((id): [string, number[]] => [id, []]));
  for (const entry of entries) {
    const [closing, revert] = entry.type === "change" ? entry.checkpoints : [];
    if (!closing) open.get(entry.branchId)?.push(entry.seq);
    // An agent that goes back still has its task, and all that it has said.
    if (!closing || (revert && "agent" in entry && entry.agent)) continue;
    const closed = open.get(closing.branchId)?.splice(0) ?? [];
    if (!reached.has(closing.id)) for (const seq of closed) aside.add(seq);
  }
  return aside;
}
