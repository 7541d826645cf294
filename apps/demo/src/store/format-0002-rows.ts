// What format 0002 stored. Times are in microseconds, and no two are the same.
import type { Checkpoint } from "@benchwork/notebook-export";
import type { EntryOf, SavedState } from "@benchwork/notebook-session";
import type { ChildStructured } from "@benchwork/readonly-child";

type Row<Columns> = Columns & { sessionId: string };
type Timed<Columns> = Row<Columns & { createdAt: number; body: string }>;

export interface Tables0002 {
  sessions: {
    id: string;
    createdAt: number;
    activeBranchId: string;
    lastRevision: number;
    lastNumber: number;
    body: string;
  };
  branches: Row<{ id: string; headId: string | null; state: string | null; createdAt: number }>;
  checkpoints: Timed<{ id: string }>;
  cells: Timed<{ revision: number; number: number | null }>;
  outputs: Row<{ revision: number; size: number; gzip: Uint8Array }>;
  displayUpdates: Row<{ revision: number; body: string }>;
  messages: Timed<{ seq: number }>;
  turns: Timed<{ seq: number }>;
}

interface Stamp {
  branchId: string;
  createdAt: number;
}

/** An agent's name, and the id of the call that it was making. */
interface Agent {
  name: string;
  call?: string;
}

export interface OldCell
  extends Stamp,
    Pick<EntryOf<"cell">, "cellType" | "language" | "code" | "jupyterId"> {
  revision: number;
  /** Only cells that ran have one. */
  number: number | null;
  outcome: EntryOf<"cell">["status"];
  agent?: Agent;
  jupyterMetadata?: EntryOf<"cell">["jupyterMetadata"] | null;
  jupyterAttachments?: EntryOf<"cell">["jupyterAttachments"] | null;
  receipt?: EntryOf<"result">["target"];
  help?: string;
}

export interface OldMessage extends Stamp {
  seq: number;
  kind: "question" | "citation" | "event" | "task" | "step";
  text: string;
  agent?: Agent;
  /** Of a task: the checkpoint that was made before it. */
  checkpointId?: string;
  /** Of an event: the task that it ends, or takes back. */
  task?: { seq: number; state: string };
  inputs?: { name: string; versionId: string }[];
}

/** The calls of the question, or of the agent's step, that has the same `seq`. */
export interface OldTurn extends Pick<EntryOf<"reply">, "reasoning" | "usage"> {
  seq: number;
  model: string | null;
  calls: {
    id: string;
    name: string;
    arguments: string;
    result?: { text: string; isError: boolean };
  }[];
  answer?: Omit<ChildStructured, "ok" | "prose"> & { success: boolean; summary: string };
}

export interface OldState extends Pick<SavedState, "problem" | "unsaved" | "isSandboxed"> {
  snapshotId?: string;
  /** An earlier snapshot that has the variables, if the kernels had lost them by then. */
  variablesId?: string;
  hasVariables: boolean;
  hasFiles: boolean;
  /** The last cell shown at that point, and the shown cells whose work the kernels lacked. */
  lastRevision: number;
  lostRevisions: number[];
}

export interface OldCheckpoint extends Checkpoint {
  createdAt: number;
  cellCount: number;
  state?: OldState;
}
