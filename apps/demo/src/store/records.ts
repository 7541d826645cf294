import type { Cell, Checkpoint } from "@benchwork/notebook-export";
import type { ChildStructured } from "@benchwork/readonly-child";
import type {
  CellResult,
  JupyterOutput,
  NotebookLanguage,
  RuntimeTargetReceipt,
  Snapshot,
} from "@benchwork/runtime-registry";

// These shapes are stored as JSON. Any change but a new optional field needs a migration.

export interface SessionBody {
  title?: string;
  /** The metadata of the last notebook that was opened in the session. */
  jupyterMetadata?: Record<string, unknown>;
  /** Set once an agent has worked here, until the person leaves the sandbox. */
  isSandboxed?: boolean;
  /** The person agreed that agents may run cells where no sandbox can be had. */
  trustsAgents?: boolean;
  /** Set during a move: the snapshot whose files the workspace is about to get. */
  pendingFiles?: string;
}

export interface StoredSession extends SessionBody {
  id: string;
  createdAt: number;
  activeBranchId: string;
}

/** `skipped` cells came from a notebook file and did not run here. */
export type CellOutcome = CellResult["status"] | "running" | "skipped";

export interface CellOutline {
  revision: number;
  branchId: string;
  cellType: "code" | "markdown" | "raw";
  language: NotebookLanguage;
  outcome: CellOutcome;
  /** The number that the page and tracebacks show. Only cells that ran have one. */
  number: number | null;
}

/** An agent, and the call that it was making. `step` is the `seq` of its step's message. */
export interface AgentMark {
  name: string;
  step: number;
  call?: string;
}

export interface CellBody extends Pick<Cell, "jupyterAttachments" | "jupyterMetadata"> {
  code: string;
  agent?: AgentMark;
  /** Its id in the notebook file that it came from. */
  jupyterId?: string;
  receipt?: RuntimeTargetReceipt;
  kernelId?: string;
  durationMs?: number;
  truncated?: boolean;
  /** The connection to its remote kernel was lost, so it may or may not have finished. */
  outcomeUnknown?: boolean;
  /** Where its outputs hold displays that a later cell may update. */
  displayIds?: CellResult["displayIds"];
  /** Help that the cell asked for, as plain text. */
  help?: string;
}

export interface StoredCell extends CellOutline, CellBody {
  createdAt: number;
}

/** Where the outcome is not known, the stored one says only what became of the kernel. */
export const outcomeOf = (cell: StoredCell): CellOutcome | "unknown" =>
  cell.outcomeUnknown ? "unknown" : cell.outcome;

export type DisplayUpdate = NonNullable<CellResult["displayUpdates"]>[number];

export interface CellOutputs {
  jupyterOutputs: JupyterOutput[];
  displayUpdates?: DisplayUpdate[];
}

export interface MessageBody {
  /** A `task` is the person's request to the agent, and a `step` one reply of an agent. */
  kind: "question" | "citation" | "event" | "task" | "step";
  text: string;
  agent?: Pick<AgentMark, "name"> & Partial<AgentMark>;
  /** Of a task: the checkpoint that was made before it. */
  checkpointId?: string;
  /** Of an event: the task that it ends, or takes back. */
  task?: { seq: number; state: "done" | "stopped" | "budget" | "failed" | "taken-back" };
  inputs?: { name: string; versionId: string }[];
}

export interface StoredMessage extends MessageBody {
  id: string;
  seq: number;
  branchId: string;
  createdAt: number;
}

export interface ToolCall {
  id: string;
  name: string;
  arguments: string;
  result?: { text: string; isError: boolean };
}

/** Answers of format 0001 lack `ok` and `citations`. */
export type StoredAnswer = Omit<
  ChildStructured,
  "ok" | "prose" | "masked" | "citations" | "value"
> &
  Partial<Pick<ChildStructured, "ok" | "citations">> & { success: boolean; summary: string };

/** The calls that answer a question, or that an agent made in one step. */
export interface TurnBody {
  /** `null` for the keyword searcher, and for an agent that came through MCP. */
  model: string | null;
  calls: ToolCall[];
  /** This and `usage` are set only for an agent's step. */
  reasoning?: string;
  usage?: { inputTokens?: number; outputTokens?: number; cachedInputTokens?: number };
  /** Absent while the child works, and for good if the demo stopped before it had finished. */
  answer?: StoredAnswer;
}

export interface StoredTurn extends TurnBody {
  seq: number;
  createdAt: number;
}

export type Unsaved = Snapshot["skipped"][number];

/** The variables and files at one point of the history. */
export interface SavedState {
  /** Absent if no snapshot could be taken. */
  snapshotId?: string;
  /** An earlier snapshot that has the variables, if the kernels had lost them by then. */
  variablesId?: string;
  hasVariables: boolean;
  hasFiles: boolean;
  /** Why the variables or the files are absent. */
  problem?: string;
  unsaved: Unsaved[];
  /** The last cell shown at that point, and the shown cells whose work the kernels lacked. */
  lastRevision: number;
  lostRevisions: number[];
  isSandboxed: boolean;
}

export interface StoredCheckpoint extends Checkpoint {
  /** Checkpoints of format 0001 have none. */
  state?: SavedState;
  label?: string;
  /** How many cells it shows. */
  cellCount: number;
}
