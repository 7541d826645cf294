import type { JupyterOutput } from "@benchwork/runtime-registry";
import { NotebookError } from "../errors.ts";
import type { Entry } from "./entries.ts";

/** Keeps each session's record: a list of JSON entries that only grows. */
export interface NotebookStore {
  ids(): Promise<string[]>;
  /** In order. An unknown session has none. */
  read(id: string): Promise<Entry[]>;
  /** Those that were saved with the entry. */
  outputs(id: string, seq: number): Promise<JupyterOutput[]>;
  /** Makes the caller the session's only writer, until it calls the result. Throws `session_in_use`. */
  claim(id: string): Promise<() => Promise<void>>;
  /** Saves both or neither. After a failure it is called again with the same `seq`. */
  append(id: string, entry: Entry, outputs?: readonly JupyterOutput[]): Promise<void>;
  delete(id: string): Promise<void>;
}

/** `claim`, for a store that only this process can reach. */
export function localClaims(): NotebookStore["claim"] {
  const claimed = new Set<string>();
  return async (id) => {
    if (claimed.has(id))
      throw new NotebookError("session_in_use", `The session "${id}" is open. Close it first.`);
    claimed.add(id);
    return async () => void claimed.delete(id);
  };
}

/** Lasts as long as the process. */
export function createMemoryStore(): NotebookStore {
  const sessions = new Map<string, { entry: string; outputs: string }[]>();
  return {
    ids: async () => [...sessions.keys()],
    read: async (id) => sessions.get(id)?.map(({ entry }) => JSON.parse(entry)) ?? [],
    outputs: async (id, seq) => JSON.parse(sessions.get(id)?.[seq]?.outputs ?? "[]"),
    claim: localClaims(),
    async append(id, entry, outputs = []) {
      const rows = sessions.get(id) ?? [];
      rows[entry.seq] = { entry: JSON.stringify(entry), outputs: JSON.stringify(outputs) };
      sessions.set(id, rows);
    },
    delete: async (id) => void sessions.delete(id),
  };
}
