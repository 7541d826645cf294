import type { Trajectory } from "@benchwork/atif-export";
import type { ExportStream } from "@benchwork/notebook-export";
import type {
  EnvPackage,
  InstallResult,
  NotebookLanguage,
  Registry,
  RuntimeBindingOperationResult,
  Session,
  Variable,
} from "@benchwork/runtime-registry";
import * as z from "zod";
import { type ExportOptions, exportBranch } from "./documents/export.ts";
import { streamTrajectory, type TrajectoryOptions, trajectoryOf } from "./documents/trajectory.ts";
import { checked, NotebookError } from "./errors.ts";
import type { HandOver, HandOverOptions } from "./hand-over/hand-over.ts";
import { addUnrun, type CellOptions, type NewCell, type RanCell, runCell } from "./live/cells.ts";
import type { Jobs, Recovery } from "./live/jobs.ts";
import {
  addCheckpoint,
  forkPlan,
  type Moved,
  move,
  type Plan,
  revertPlan,
  switchPlan,
  undoPlan,
} from "./live/moves.ts";
import { type FileReport, runFile } from "./live/notebook-file.ts";
import type { Caller, Live } from "./live/parts.ts";
import type { Progress } from "./live/queue.ts";
import { type ModelRun, type RecordOptions, recordRun } from "./live/record-run.ts";
import { nextVersion, type ReplayReport, replay } from "./live/replay.ts";
import { setSandbox } from "./live/sandbox.ts";
import { nothingRestored, saveState } from "./live/states.ts";
import {
  type Cell,
  type Checkpoint,
  type Draft,
  type Entry,
  type Loss,
  languageSchema,
  type Settings,
} from "./record/entries.ts";
import type { CellWithOutputs, History } from "./record/history.ts";

export type NotebookEvent =
  | { type: "entry"; entry: Entry }
  /** `progress` has the running cell's outputs so far. It is empty when a job has ended. */
  | { type: "progress"; progress: Progress }
  /** The runtimes in use have changed, or whether all is saved. */
  | { type: "status" };

export interface Surroundings {
  registry: Registry;
  /** The registry's root, if it is known. */
  root?: string;
  listeners: Set<(event: NotebookEvent) => void>;
  newName(taken: string[]): string;
  release(forget: boolean): Promise<void>;
}

export const nameSchema = z
  .string()
  .trim()
  .normalize()
  .regex(/^[^\p{Cc}\p{Cs}]{1,60}$/u, "Expected one line of 1 to 60 characters");
const codeSchema = z.string();

/** A notebook that an agent and a person share. One queue orders all that changes it. */
export class Notebook {
  readonly id: string;
  /** The record, for reading: entries, cells, checkpoints, branches and settings. */
  readonly history: History;
  /** The registry's session, for reading. Cells that are run on it directly are not recorded. */
  readonly runtimes: Session;
  readonly root: string | undefined;
  readonly #live: Live;
  readonly #around: Surroundings;
  readonly #jobs: Jobs;
  #closing: Promise<void> | undefined;

  constructor(live: Live, jobs: Jobs, around: Surroundings) {
    this.#live = live;
    this.#jobs = jobs;
    this.#around = around;
    this.id = live.record.id;
    this.history = live.record;
    this.runtimes = live.kernels.runtimes;
    this.root = around.root;
  }

  /** Until the person's next cell. */
  get recovery(): Recovery | undefined {
    return this.#jobs.recovery;
  }

  get workspace(): string {
    return this.runtimes.cwd;
  }

  get progress(): Progress {
    return this.#live.queue.progress;
  }

  /** Why finished work is not in the store yet. It waits in memory, and is tried again. */
  get unsaved(): string | undefined {
    return this.#live.record.unsaved;
  }

  /** Why the kernels lack variables of the cells that the branch shows. `replay` rebuilds them. */
  get variablesLost(): Loss | undefined {
    return this.#jobs.variablesLost;
  }

  /** A cell that fails is a result. One that is refused is an error, and is not recorded. */
  async run(
    code: string,
    options: CellOptions & { language?: NotebookLanguage } = {},
  ): Promise<RanCell> {
    const { agent, call } = options;
    const language = checked(languageSchema, options.language ?? "python");
    const source = {
      cellType: "code",
      language,
      code: checked(codeSchema, code),
      agent,
      call,
    } as const;
    return this.#runCell(() => source, options);
  }

  /** Adds a Markdown cell. */
  async note(text: string, { agent, call, signal }: Caller = {}): Promise<CellWithOutputs> {
    const source = { cellType: "markdown", code: checked(codeSchema, text), agent, call } as const;
    return this.#jobs.run({ signal }, () => addUnrun(this.#live, source));
  }

  /** Puts a new version, with a new number, in the place of a cell or note. Code runs at once. */
  async edit(
    number: number,
    code: string,
    options: CellOptions = {},
  ): Promise<RanCell | CellWithOutputs> {
    const next = (): NewCell => ({
      ...nextVersion(this.#shown(number), options),
      code: checked(codeSchema, code),
      role: undefined,
    });
    const { cellType, language = "python" } = this.history.cell(number);
    if (cellType === "code") return this.#runCell(() => ({ ...next(), language }), options);
    return this.#jobs.run(options, () => addUnrun(this.#live, { ...next(), agent: options.agent }));
  }

  /** Takes a cell or note out of the notebook. What it did to variables and files stays done. */
  drop(number: number, { agent, call, signal }: Caller = {}): Promise<void> {
    return this.#jobs.run({ signal }, async () => {
      this.#shown(number);
      await this.#live.record.announce({ type: "drop", number, agent, call });
    });
  }

  /** Adds every cell of an .ipynb file, and runs its code cells in order, past failures. */
  runFile(file: Uint8Array | string, options: CellOptions = {}): Promise<FileReport> {
    return this.#jobs.withVariables(options, (signal) =>
      runFile(this.#live, file, { ...options, signal }),
    );
  }

  /** Stops the running cell or other job. Variables are kept, and the queue goes on. */
  interrupt(): void {
    this.#live.queue.interrupt();
  }

  /** Saves the cells, variables and files. Its `state` names what could not be saved. */
  async checkpoint(label?: string, caller: Caller = {}): Promise<Checkpoint> {
    const name = checked(nameSchema.optional(), label);
    return this.#jobs.withKernels(caller, async () =>
      addCheckpoint(this.#live, await saveState(this.#live), name, caller),
    );
  }

  /** Starts a branch at a checkpoint, which is named by its id or label, and moves there. */
  fork(checkpoint: string, options: Caller & { name?: string } = {}): Promise<Moved> {
    return this.#move(options, () => {
      const name = options.name ?? this.#around.newName([...this.history.branches.keys()]);
      return forkPlan(this.history, checkpoint, checked(nameSchema, name));
    });
  }

  /** Takes this branch back to a checkpoint. What that drops is kept as another one. */
  revert(checkpoint: string, caller: Caller = {}): Promise<Moved> {
    return this.#move(caller, () => revertPlan(this.history, checkpoint));
  }

  /** Takes back this branch's last revert. */
  undo(caller: Caller = {}): Promise<Moved> {
    return this.#move(caller, () => undoPlan(this.history));
  }

  /** Moves to another branch, as it was left. */
  openBranch(branchId: string, caller: Caller = {}): Promise<Moved> {
    return this.#move(caller, () =>
      branchId === this.history.branch.id ? undefined : switchPlan(this.history, branchId),
    );
  }

  /** Rebuilds the variables by running cells again, and renews the outputs that edits left stale. */
  replay(caller: Caller = {}): Promise<ReplayReport> {
    return this.#jobs.withKernels(caller, async (signal) => {
      const report = await replay(this.#live, { ...caller, signal }, true);
      this.#jobs.recovery = { replay: report };
      return report;
    });
  }

  /** What the branch shows, with outputs. For a long notebook, read `history` instead. */
  async cells(): Promise<CellWithOutputs[]> {
    const cells: CellWithOutputs[] = [];
    for (const cell of [...this.history.branch.cells])
      cells.push(await this.history.withOutputs(cell));
    return cells;
  }

  /** Runs no code of a cell's. */
  variables(language: NotebookLanguage = "python", caller: Caller = {}): Promise<Variable[]> {
    return this.#jobs.withVariables(caller, () => this.runtimes.variables(language));
  }

  /** Binds an enabled runtime. In place of another, that cancels a running cell and loses its variables. */
  async useRuntime(
    language: NotebookLanguage,
    runtime: string,
  ): Promise<RuntimeBindingOperationResult> {
    const bound = await this.runtimes.bind(language, runtime);
    return !bound.ok && bound.code === "RUNTIME_ALREADY_BOUND"
      ? this.runtimes.switch(language, runtime)
      : bound;
  }

  install(
    language: NotebookLanguage,
    packages: string[],
    caller: Caller = {},
  ): Promise<InstallResult> {
    return this.#jobs.run(caller, (signal) =>
      this.runtimes.install(language, packages, { signal }),
    );
  }

  /** Drops the variables of one language, or both. */
  restart(language?: NotebookLanguage, caller: Caller = {}): Promise<void> {
    return this.#jobs.withKernels(caller, () => this.#live.kernels.restart("restart", language));
  }

  /** Moves the session into or out of the sandbox. The variables do not follow. */
  setSandbox(isSandboxed: boolean): Promise<void> {
    return this.#jobs.withKernels({}, () => setSandbox(this.#live, isSandboxed));
  }

  /** Why cells cannot run in a sandbox, if they cannot. */
  sandboxObstacle(): Promise<string | undefined> {
    return this.#live.sandboxObstacle();
  }

  async configure(settings: Pick<Settings, "title" | "trustsAgents">): Promise<void> {
    await this.#live.record.announce({ type: "settings", settings });
  }

  /** Adds what a model was asked and said to the calls that its tools have recorded. */
  record(run: ModelRun, options: RecordOptions = {}): Promise<void> {
    return recordRun(this.#live, run, options);
  }

  /** Records a prompt, call or other event of your own loop. `hasHappened` waits out a store's failure. */
  log(
    entry: Draft<"prompt" | "call" | "answer" | "reply" | "event" | "citation">,
    { hasHappened = false } = {},
  ): Promise<Entry> {
    return this.#live.record[hasHappened ? "report" : "announce"](entry);
  }

  /** One branch in any of notebook-export's formats. Default: this branch, as `ipynb`. */
  async export(options: ExportOptions = {}): Promise<ExportStream> {
    const packages =
      options.format?.toLowerCase() === "bundle" ? await this.#packages() : undefined;
    return exportBranch(this.history, { packages, ...options });
  }

  /** The whole session as ATIF, abandoned work included. */
  trajectory(options?: TrajectoryOptions): Promise<Trajectory> {
    return trajectoryOf(this.history, options);
  }

  /** The same as JSON text, with one cell's outputs in memory at a time. */
  streamTrajectory(options?: TrajectoryOptions): AsyncIterable<string> {
    return streamTrajectory(this.history, options);
  }

  /** Keeps the cells that the results need, runs them again from nothing, and writes the documents. */
  handOver(folder: string, options: HandOverOptions = {}): Promise<HandOver> {
    const { queue, record, sandbox } = this.#live;
    const { registry } = this.#around;
    return this.#jobs.run(options, async (signal) => {
      const { handOver } = await import("./hand-over/hand-over.ts");
      const isWaived =
        (sandbox === false || record.settings.trustsAgents) && (await this.sandboxObstacle());
      const result = await handOver(record, { registry, runtimes: this.runtimes }, folder, {
        sandbox: !isWaived,
        ...options,
        signal,
        onProgress(progress) {
          queue.report({ batch: { kind: "check", ...progress } });
          options.onProgress?.(progress);
        },
      });
      const text = `Handed over cells ${result.cells.join(", ")}: ${result.verdict}.`;
      await record.report({ type: "event", text });
      return result;
    });
  }

  /** Runs your own work between two jobs. A file that it writes is then never taken for a cell's. */
  betweenCells<T>(work: () => Promise<T>): Promise<T> {
    return this.#jobs.run({}, work);
  }

  /** Returns the way to unsubscribe. */
  subscribe(listener: (event: NotebookEvent) => void): () => void {
    this.#around.listeners.add(listener);
    return () => this.#around.listeners.delete(listener);
  }

  /** Interrupts the running job, and saves the variables. `forget` deletes the record and the snapshots. */
  close({ forget = false } = {}): Promise<void> {
    this.#closing ??= this.#jobs
      .close(!forget)
      .finally(() => this.#live.record.close())
      .finally(() => this.#around.release(forget));
    return this.#closing;
  }

  #shown(number: number): Cell {
    const cell = this.history.cell(number);
    if (this.history.branch.cells.includes(cell)) return cell;
    const newer = this.history.branch.added.findLast(({ replaces }) => replaces === number);
    const message = `This branch does not show cell ${number}.${newer ? ` Cell ${newer.number} took its place.` : ""}`;
    throw new NotebookError("unknown_cell", message);
  }

  async #packages(): Promise<Record<string, EnvPackage[]>> {
    const lists = Object.values(await this.runtimes.bindings()).map(({ language }) =>
      this.runtimes.packages(language).then(
        (packages) => [language, packages],
        (error: Error) => [`${language} (not listed: ${error.message})`, []],
      ),
    );
    return Object.fromEntries(await Promise.all(lists));
  }

  /** `source` is asked when the cell's turn has come. */
  #runCell(
    source: () => NewCell & { language: NotebookLanguage },
    options: CellOptions,
  ): Promise<RanCell> {
    return this.#jobs.withVariables(options, (signal) =>
      runCell(this.#live, source(), { ...options, signal }),
    );
  }

  #move(caller: Caller, makePlan: () => Plan | Promise<Plan> | undefined): Promise<Moved> {
    return this.#jobs.withKernels(caller, async () => {
      const plan = await makePlan();
      if (!plan) return { branchId: this.history.branch.id, ...nothingRestored() };
      const restore = await move(this.#live, plan, caller);
      this.#jobs.recovery = { restore };
      return restore;
    });
  }
}
