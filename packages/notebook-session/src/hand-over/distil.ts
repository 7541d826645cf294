// Chooses the cells that the results need, from what each cell was seen to read and write.
import type { Cell, CodeCell } from "../record/entries.ts";

/** Code that may add to a file which it names, and so needs what was in it. */
const ADDS_TO_FILE = /append|>>|connect|update/i;

export const filesWritten = ({ files }: Cell): string[] =>
  files ? Object.values(files).flat() : [];

export function filesRead({ effects, files, code }: Cell): string[] {
  const replaces = (path: string): boolean =>
    Boolean(files?.changed.includes(path)) &&
    code.split(path.replace(/.*\//, "")).length <= 2 &&
    !ADDS_TO_FILE.test(code);
  const created = new Set(files?.created);
  // A kernel on a server tells no effects, so any quoted text may be a path.
  const quoted = (): string[] => code.match(/(?<=["'])[^"'\n]+(?=["'])/g) ?? [];
  const named = (effects?.named ?? quoted()).filter((path) => !replaces(path));
  return [...(effects?.opened ?? []), ...named, ...(files?.deleted ?? [])].filter(
    (path) => !created.has(path),
  );
}

/** The last cell to write each file that the cells made and left. */
export function lastWriters(cells: readonly CodeCell[]): Map<string, CodeCell> {
  const writers = new Map<string, CodeCell>();
  for (const cell of cells) {
    for (const path of filesWritten(cell)) writers.set(path, cell);
    for (const path of cell.files?.deleted ?? []) writers.delete(path);
  }
  return writers;
}

/** The results and all that they depend on, in order. One pass backwards, so the time is linear. */
export function distil(cells: readonly CodeCell[], results: ReadonlySet<number>): CodeCell[] {
  const last = cells.findLastIndex(({ number }) => results.has(number));
  const before = cells.slice(0, last + 1);
  if (before.some(({ effects }) => !effects)) return before;
  const wanted = new Set<string>();
  const kept: CodeCell[] = [];
  for (const cell of before.reverse()) {
    const keys = (names: string[] = [], files: string[]): string[] => [
      ...names.map((name) => `${cell.language} ${name}`),
      ...files.map((path) => `file ${path}`),
    ];
    const writes = keys(cell.effects?.writes, filesWritten(cell));
    const updatesDisplay = cell.displayUpdates !== undefined && cell.displayUpdates.length > 0;
    if (!results.has(cell.number) && !updatesDisplay && !writes.some((key) => wanted.has(key)))
      continue;
    kept.push(cell);
    for (const key of writes) wanted.delete(key);
    for (const key of keys(cell.effects?.reads, filesRead(cell))) wanted.add(key);
  }
  return kept.reverse();
}
