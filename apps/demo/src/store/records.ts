import type { Checkpoint } from "@benchwork/notebook-export";
import type { ChildStructured } from "@benchwork/readonly-child";
import type {
  CellOutput,
  CellResult,
  NotebookLanguage,
  RuntimeTargetReceipt,
} from "@benchwork/runtime-registry";

// These shapes are stored as JSON. Changing one needs a migration.

export type CellOutcome = CellResult["status"] | "running";

/** A figure's data is kept apart, so that listing cells stays light. */
export type StoredOutput =
  Exclude<CellOutput, { type: "figure" }> | { type: "figure"; name: string };

export interface StoredFigure {
  mimeType: string;
  /** Markup for SVG, otherwise base64. */
  data: string;
}

export interface CellOutline {
  revision: number;
  branchId: string;
  language: NotebookLanguage;
  outcome: CellOutcome;
}

export interface CellBody {
  code: string;
  outputs: StoredOutput[];
  receipt?: RuntimeTargetReceipt;
  kernelId?: string;
  durationMs?: number;
  truncated?: boolean;
}

export interface StoredCell extends CellOutline, CellBody {
  createdAt: number;
}

export interface MessageBody {
  kind: "question" | "citation" | "event";
  text: string;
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

export interface TurnBody {
  /** `null` when the keyword searcher answered. */
  model: string | null;
  calls: ToolCall[];
  answer: ChildStructured;
}

export interface StoredTurn extends TurnBody {
  seq: number;
  createdAt: number;
}

export interface StoredCheckpoint extends Checkpoint {
  label?: string;
  /** How many cells it shows. */
  cellCount: number;
}
