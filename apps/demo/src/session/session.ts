import { join } from "node:path";
import { type ExportStream, projectBranch, streamHistory } from "@benchwork/notebook-export";
import type {
  Session as Kernels,
  NotebookLanguage,
  NotebookRuntimeBindings,
  Registry,
} from "@benchwork/runtime-registry";
import type { Changes } from "../changes.ts";
import { DemoError } from "../errors.ts";
import type { StoredCell, StoredCheckpoint } from "../store/records.ts";
import { SessionStore, type SessionSummary } from "../store/session-store.ts";
import type { Database } from "../store/tables.ts";
import { Branches } from "./branches.ts";
import { toExportCell } from "./cell-outputs.ts";
import { CellQueue, type QueuedCell } from "./cell-queue.ts";
import type { LossCause } from "./kernel-memory.ts";
import { type CellRequest, Notebook } from "./notebook.ts";
import { type NamedModel, Questions } from "./questions.ts";
import { Workspace } from "./workspace.ts";

export interface SessionDependencies {
  db: Database;
  registry: Registry;
  changes: Changes;
  dataDir: string;
  llm: NamedModel | undefined;
}

export interface NotebookView {
  branchId: string;
  branches: { id: string; headId: string | null; cellCount: number }[];
  checkpoints: StoredCheckpoint[];
  /** The active branch's finished cells. Their bodies are read in pages. */
  revisions: number[];
  running: StoredCell | null;
  queued: QueuedCell[];
  inputs: { name: string; versionId: string }[];
  bindings: NotebookRuntimeBindings;
  variablesLost: LossCause | null;
}

export function workspacesDir(dataDir: string): string {
  return join(dataDir, "workspaces");
}

/** One notebook session: where the five packages meet. */
export class Session {
  readonly id: string;
  readonly store: SessionStore;
  readonly workspace: Workspace;
  readonly notebook: Notebook;
  readonly queue: CellQueue;
  readonly branches: Branches;
  readonly questions: Questions;
  readonly #kernels: Kernels;
  readonly #changes: Changes;
  readonly #bound = new Set<NotebookLanguage>();

  constructor({ id, activeBranchId }: SessionSummary, dependencies: SessionDependencies) {
    const { db, registry, changes, dataDir, llm } = dependencies;
    const store = new SessionStore(db, id);
    const workspace = join(workspacesDir(dataDir), id);
    const scratchDir = join(dataDir, "answers");
    this.id = id;
    this.store = store;
    this.workspace = new Workspace(workspace);
    this.#changes = changes;
    this.#kernels = registry.session(id, { cwd: workspace });
    this.notebook = new Notebook(store, this.#kernels, changes, activeBranchId);
    this.queue = new CellQueue(() => changes.announce(`notebook/${id}`));
    this.branches = new Branches(store, this.notebook);
    this.questions = new Questions({ store, changes, workspace, scratchDir, llm });
  }

  bindings(): Promise<NotebookRuntimeBindings> {
    return this.#kernels.bindings();
  }

  /** Binds the runtime, or switches to it if the language has another. */
  async useRuntime(language: NotebookLanguage, runtimeId: string): Promise<void> {
    const current = (await this.bindings())[language]?.runtimeId ?? runtimeId;
    const result = await this.#kernels[current === runtimeId ? "bind" : "switch"](
      language,
      runtimeId,
    );
    if ("ok" in result) throw new DemoError(result.code, result.error);
  }

  runCell(request: CellRequest): Promise<StoredCell> {
    return this.notebook.run(request, () => this.#bindIfUnbound(request.language));
  }

  /** Like `runCell`, but returns at once; the view shows what becomes of the cell. */
  queueCell(request: CellRequest): QueuedCell {
    return this.queue.add(request, (leave) =>
      this.notebook.run(request, () => this.#bindIfUnbound(request.language).then(leave)),
    );
  }

  /** Pins the file's present content, so that it is listed under the report's inputs. */
  async cite(name: string): Promise<{ name: string; versionId: string }> {
    const input = { name, versionId: await this.workspace.version(name) };
    const citation = { kind: "citation" as const, text: `Cited ${name}.`, inputs: [input] };
    await this.store.addMessage(this.notebook.branchId, citation);
    this.#changes.announce(`notebook/${this.id}`);
    return input;
  }

  export(format: string, branchId: string = this.notebook.branchId): Promise<ExportStream> {
    return streamHistory(this.store.asHistory(toExportCell), {
      format,
      branchId,
      producer: { namespace: "benchwork", name: "Benchwork" },
      loadFigure: (name) => this.store.figure(name),
    });
  }

  async view(): Promise<NotebookView> {
    const { branchId } = this.notebook;
    const history = await this.notebook.outline();
    const { cells, messages } = await projectBranch(history, { branchId });
    const branches = (history.branches ?? []).map(async ({ id, headId }) => {
      const shown =
        id === branchId ? cells : (await projectBranch(history, { branchId: id })).cells;
      return { id, headId: headId ?? null, cellCount: shown.length };
    });
    const unfinished = cells.filter((cell) => cell.outcome === "running");
    const [running] = await this.store.cells({
      revisions: unfinished.map((cell) => cell.revision),
    });
    return {
      branchId,
      branches: await Promise.all(branches),
      checkpoints: history.checkpoints,
      revisions: cells.filter((cell) => cell.outcome !== "running").map((cell) => cell.revision),
      running: running ?? null,
      queued: this.queue.list(),
      inputs: messages.flatMap((message) => message.inputs ?? []),
      bindings: await this.bindings(),
      variablesLost: this.notebook.memory.loss(cells),
    };
  }

  /** A language's first cell takes the first runtime that the user has enabled for it. */
  async #bindIfUnbound(language: NotebookLanguage): Promise<void> {
    if (this.#bound.has(language)) return;
    if (!(await this.bindings())[language]) {
      const enabled = await this.#kernels.list();
      const runtime = enabled.find((listed) => listed.language === language && listed.runnable);
      if (!runtime) {
        const message = `No ${language === "r" ? "R" : "Python"} is enabled. Enable one under Runtimes.`;
        throw new DemoError("RUNTIME_NOT_ENABLED", message);
      }
      await this.useRuntime(language, runtime.runtimeId);
    }
    this.#bound.add(language);
  }
}
