import type { EntryOf, Moved } from "@benchwork/notebook-session";
import { DemoError } from "../errors.ts";
import type { LoopParts, Work } from "./agent-loop.ts";
import type { NamedModel } from "./questions.ts";

type Ending = "done" | "stopped" | "budget" | "failed" | "cut-off";
export type Budget = Pick<Work, "maxSteps" | "maxTokens">;
type Parts = Omit<LoopParts, "llm"> & { llm: NamedModel | undefined };

export interface AgentView {
  model: string | null;
  /** Why there is no sandbox, if there is none. */
  obstacle: string | null;
  trustsAgents: boolean;
  /** Why an agent's last cell was refused, if entering the sandbox would have cost variables. */
  wouldLose?: string;
  /** The latest one. */
  task?: {
    text: string;
    state: Ending | "running" | "taken-back";
    /** How it ended, or how far it has come. */
    report: string;
    /** How many of the person's own cells and notes would be set aside with it. */
    ownSince: number;
  };
}

const LOSES_STATE = "SANDBOX_LOSES_STATE: ";

const CUT_OFF = "The demo stopped while the agent worked.";

const describe = ({ steps, tokens }: Work): string =>
  `${steps} step${steps === 1 ? "" : "s"} and ${tokens.toLocaleString("en")} tokens`;

/** The built-in agent. It has one task at a time, each after a checkpoint, and remembers them all. */
export class Agent {
  /** Set while it works. */
  work: Work | undefined;
  readonly #parts: Parts;
  #abort = new AbortController();
  #ended: Promise<unknown> = Promise.resolve();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Resolves once the task is on record. The agent then works on by itself. */
  start(text: string, budget: Budget): Promise<void> {
    const { notebook } = this.#parts;
    return this.#run(budget, async (signal) => {
      const { id } = await notebook.checkpoint("Before the agent", { signal });
      await notebook.record({ steps: [] }, { prompt: text, extra: { checkpoint: id } });
    });
  }

  /** Goes on with the latest task, from where it ended. */
  retry(budget: Budget): Promise<void> {
    const { seq } = this.#requireTask();
    return this.#run(budget, () => this.#tell("Go on with the task.", seq));
  }

  /** Resolves once that is on record. */
  async stop(): Promise<void> {
    this.#abort.abort();
    await this.#ended;
  }

  /** Returns to where the latest task began. What is set aside stays in the history. */
  async takeBack(): Promise<Moved> {
    await this.stop();
    const { notebook } = this.#parts;
    const { seq, branchId, extra } = this.#requireTask();
    await notebook.openBranch(branchId);
    const moved = await notebook.revert(String(extra?.checkpoint));
    await this.#report("The agent's turn was taken back.", { task: seq, state: "taken-back" });
    return moved;
  }

  /** Puts it on record if a killed demo left the latest task without an end. */
  async settle(): Promise<void> {
    const task = this.#task()?.seq;
    const last = this.#parts.notebook.history.last("event", ({ extra }) => extra?.task === task);
    if (task !== undefined && !last?.extra?.state)
      await this.#report(CUT_OFF, { task, state: "cut-off", turn_status: "aborted" });
  }

  async view(): Promise<AgentView> {
    const { notebook, llm } = this.#parts;
    const { history } = notebook;
    const refusal = history.last(
      "answer",
      (each) => each.isError && each.text.startsWith(LOSES_STATE),
    );
    const entered = history.last("settings", ({ settings }) => settings.isSandboxed);
    const isMended = refusal && entered && entered.seq > refusal.seq;
    const task = this.#task();
    return {
      model: llm?.name ?? null,
      obstacle: (await notebook.sandboxObstacle()) ?? null,
      trustsAgents: history.settings.trustsAgents ?? false,
      wouldLose: isMended ? undefined : refusal?.text.slice(LOSES_STATE.length),
      task: task && this.#viewOf(task),
    };
  }

  #viewOf({ seq, text }: EntryOf<"prompt">): AgentView["task"] {
    const { history } = this.#parts.notebook;
    const since = history.branch.cells.filter((cell) => cell.seq > seq);
    const ownSince = since.filter(({ agent, role }) => !agent && !role).length;
    // Undo brings the turn back, and with it the way in which it had ended.
    const isShown = history.branch.added.some(
      (cell) => cell.seq > seq && (cell.agent || cell.role),
    );
    const end = history.last(
      "event",
      ({ extra }) => extra?.task === seq && !(isShown && extra.state === "taken-back"),
    );
    const [state, report] = this.work
      ? (["running", `Working: ${describe(this.work)} so far.`] as const)
      : end?.extra?.state
        ? [end.extra.state as Ending, end.text]
        : (["cut-off", CUT_OFF] as const);
    return { text, state, report, ownSince };
  }

  #task(): EntryOf<"prompt"> | undefined {
    return this.#parts.notebook.history.last("prompt", ({ kind }) => kind === "task");
  }

  #requireTask(): EntryOf<"prompt"> {
    const task = this.#task();
    if (!task) throw new DemoError("not_found", "the agent has had no task here");
    return task;
  }

  #report(text: string, extra: Record<string, unknown>): Promise<unknown> {
    return this.#parts.notebook.log({ type: "event", text, extra }, { hasHappened: true });
  }

  #tell(text: string, task?: number): Promise<unknown> {
    return this.#report(text, { tells_agent: true, task });
  }

  /** The model remembers its turns, and must not take the notebook to be as it left it. */
  async #tellOfChanges(): Promise<void> {
    const { history } = this.#parts.notebook;
    const last = history.last("reply", ({ thread }) => thread === undefined);
    const changes = history.entries.slice(last?.seq ?? Infinity).flatMap((entry) => {
      if (entry.type === "change" && !entry.agent) return entry.text;
      if (entry.type === "drop" && !entry.agent) return `Dropped cell ${entry.number}.`;
      if (entry.type !== "cell" || entry.agent || entry.role) return [];
      return entry.replaces ? `Edited cell ${entry.replaces}.` : `Added cell ${entry.number}.`;
    });
    if (changes.length === 0) return;
    const advice = "read_notebook shows what there is now.";
    await this.#tell(`Since the last reply, the user did this: ${changes.join(" ")} ${advice}`);
  }

  async #run(budget: Budget, begin: (signal: AbortSignal) => Promise<unknown>): Promise<void> {
    const { notebook, llm, onChange } = this.#parts;
    if (!llm) throw new DemoError("no_model", "start the demo with --model to give it an agent");
    if (this.work) throw new DemoError("busy", "the agent is still at work");
    const work = { ...budget, steps: 0, calls: 0, tokens: 0, draft: "", isWaitingForModel: true };
    const abort = new AbortController();
    [this.work, this.#abort] = [work, abort];
    const begun = notebook.sandboxObstacle().then(async (obstacle) => {
      if (obstacle && !notebook.history.settings.trustsAgents)
        throw new DemoError("needs_consent", `${obstacle} First agree to run without it.`);
      await this.#tellOfChanges();
      await begin(abort.signal);
    });
    this.#ended = begun
      .then(() => this.#workOn(llm, work, abort.signal))
      .catch(() => {})
      .finally(() => {
        // A cell that outlasted its call must not outlast the task.
        abort.abort();
        this.work = undefined;
        onChange();
      });
    await begun;
  }

  async #workOn(llm: NamedModel, work: Work, signal: AbortSignal): Promise<void> {
    let [state, how]: [Ending, string] = ["done", "finished"];
    let cause: string | undefined;
    try {
      const { runLoop } = await import("./agent-loop.ts");
      const spent = await runLoop({ ...this.#parts, llm }, work, signal);
      if (work.calls === 0) how = "answered without running a cell or reading a file";
      if (spent) [state, how] = ["budget", `stopped at its budget of ${spent}`];
    } catch (error) {
      cause = signal.aborted ? undefined : (Object(error).message ?? String(error));
      [state, how] = signal.aborted ? ["stopped", "was stopped"] : ["failed", `failed (${cause})`];
    }
    await this.#report(`The agent ${how}, after ${describe(work)}.`, {
      task: this.#task()?.seq,
      state,
      turn_status: state === "done" ? undefined : state === "failed" ? "failed" : "aborted",
      turn_error: cause,
      unfinished_reply: work.draft || undefined,
    });
  }
}
