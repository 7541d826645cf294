import { type History, projectBranch } from "@benchwork/notebook-export";
import type { Backlog } from "../store/backlog.ts";
import type {
  CellOutline,
  MessageBody,
  SessionBody,
  StoredCheckpoint,
  StoredMessage,
  Unsaved,
} from "../store/records.ts";
import type { SessionStore } from "../store/session-store.ts";
import type { Kernels } from "./kernels.ts";
import type { Questions } from "./questions.ts";
import type { Queue } from "./queue.ts";
import type { Workspace } from "./workspace.ts";

export interface RestoreReport {
  restored: { variables: boolean; files: boolean };
  /** Single variables and files that did not come back. */
  missing: Unsaved[];
  /** Why the variables or the files as a whole were not saved or restored. */
  problems: string[];
}

export interface ReplayReport {
  replayed: number;
  total: number;
  /** How many earlier cells a snapshot stood in for. */
  fromSnapshot: number;
  /** Revisions of cells that worked when they were recorded and failed now. */
  failed: number[];
  /** Cells, by their numbers, that did not do what the record shows, or were left out. */
  differing: { number: number; difference: string }[];
  skipped: { number: number; reason: string }[];
}

/** A loaded session. Only commands change it. */
export interface Session {
  readonly id: string;
  branchId: string;
  settings: SessionBody;
  /** What the latest move or replay brought back, until the person's next cell. */
  recovery?: { restore?: RestoreReport; replay?: ReplayReport };
  readonly store: SessionStore;
  readonly backlog: Backlog;
  readonly workspace: Workspace;
  readonly kernels: Kernels;
  readonly queue: Queue;
  readonly questions: Questions;
  /** Tells open pages what to read again. */
  announce(...topics: ("notebook" | "activity" | "questions" | "files")[]): void;
}

/** The shape of the history, without code or output. */
export interface Outline extends History<CellOutline, StoredMessage> {
  checkpoints: StoredCheckpoint[];
}

export async function outlineOf(store: SessionStore): Promise<Outline> {
  return {
    sessionId: store.sessionId,
    branches: await store.branches(),
    checkpoints: await store.checkpoints(),
    cells: await store.cells.outlines(),
    messages: await store.messages(),
  };
}

export async function shownCells(store: SessionStore, branchId: string): Promise<CellOutline[]> {
  return (await projectBranch(await outlineOf(store), { branchId })).cells;
}

export async function updateSettings(session: Session, change: SessionBody): Promise<void> {
  const settings = { ...session.settings, ...change };
  await session.store.saveSettings(settings);
  session.settings = settings;
}

/** Puts something that has happened on record: now, or as soon as the store is back. */
export function addEvent(
  { store, backlog, branchId }: Session,
  text: string,
  task?: MessageBody["task"],
): Promise<void> {
  return backlog.save(store.messageWriter(branchId, { kind: "event", text, task }));
}
