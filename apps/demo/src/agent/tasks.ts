import * as z from "zod";
import { DemoError } from "../errors.ts";
import { DEFAULT_BUDGET, MAX_QUESTION_LENGTH } from "../limits.ts";
import { assertAgentsMayRun } from "../session/agent-sandbox.ts";
import type { Moved } from "../session/history.ts";
import type { NamedModel } from "../session/questions.ts";
import type { SessionService } from "../session/service.ts";
import { addEvent, type Session } from "../session/session.ts";
import type { MessageBody, StoredMessage } from "../store/records.ts";
import { withoutKeys } from "./language-model.ts";
import type { Assignment, TaskState } from "./loop.ts";

export const assignmentSchema = z.object({
  text: z.string().trim().min(1).max(MAX_QUESTION_LENGTH),
  maxSteps: z.int().min(1).max(500).default(DEFAULT_BUDGET.maxSteps),
  maxTokens: z.int().min(1).default(DEFAULT_BUDGET.maxTokens),
});

type Ending = NonNullable<MessageBody["task"]>["state"];

export interface AgentView {
  model: string | null;
  /** Why there is no sandbox, if there is none. */
  obstacle: string | null;
  trustsAgents: boolean;
  /** The latest one. `report` says how it ended, or how far it has come. */
  task: { text: string; state: Ending | "running" | "cut-off"; report: string } | null;
}

interface Running {
  abort: AbortController;
  spent: TaskState;
  ended: Promise<unknown>;
}

const describe = ({ steps, tokens }: TaskState): string =>
  `${steps} step${steps === 1 ? "" : "s"} and ${tokens.toLocaleString("en")} tokens`;

/** The built-in agent's tasks: one at a time in each session, each after a checkpoint. */
export class Tasks {
  readonly #sessions: SessionService;
  readonly #llm: NamedModel | undefined;
  readonly #running = new Map<string, Running>();

  constructor(sessions: SessionService, llm: NamedModel | undefined) {
    this.#sessions = sessions;
    this.#llm = llm;
  }

  /** Resolves once the task is on record. The agent then works on by itself. */
  async start(id: string, assignment: Assignment): Promise<void> {
    const [session, llm] = [this.#sessions.get(id), this.#llm];
    if (!llm) throw new DemoError("no_model", "start the demo with --model to give it an agent");
    if (this.#running.has(id)) throw new DemoError("busy", "the agent is still at work");
    const abort = new AbortController();
    const spent = { ...assignment, steps: 0, calls: 0, tokens: 0 };
    const begun = this.#begin(session, assignment.text, abort.signal);
    const work = async (seq: number): Promise<void> => {
      let [state, how]: [Ending, string] = ["done", "finished"];
      try {
        const { runLoop } = await import("./loop.ts");
        const budget = await runLoop(
          { sessions: this.#sessions, session, llm },
          spent,
          abort.signal,
        );
        if (spent.calls === 0) how = "answered without running a cell or reading a file";
        if (budget) [state, how] = ["budget", `stopped at its budget of ${budget}`];
      } catch (error) {
        const cause = withoutKeys((error as Error).message, llm);
        [state, how] = abort.signal.aborted
          ? ["stopped", "was stopped"]
          : ["failed", `failed (${cause})`];
      }
      await addEvent(session, `The agent ${how}, after ${describe(spent)}.`, { seq, state });
    };
    const ended = begun
      .then(work)
      .catch(() => {})
      .finally(() => {
        this.#running.delete(id);
        session.announce("notebook");
      });
    this.#running.set(id, { abort, spent, ended });
    await begun;
  }

  /** Stops one session's task, or all. Resolves once that is on record. */
  async stop(id?: string): Promise<void> {
    const running = [...this.#running].filter(([key]) => key === (id ?? key));
    for (const [, { abort }] of running) abort.abort();
    await Promise.all(running.map(([, { ended }]) => ended));
  }

  /** Returns to where the latest task began. What is set aside stays in the history. */
  async takeBack(id: string): Promise<Moved> {
    await this.stop(id);
    const session = this.#sessions.get(id);
    const { task } = await this.#latest(session);
    if (!task?.checkpointId) throw new DemoError("not_found", "the agent has had no task here");
    const { branchId, checkpointId, seq } = task;
    await this.#sessions.execute(id, "openBranch", { branchId });
    const moved = await this.#sessions.execute(id, "revert", { checkpointId });
    await addEvent(session, "The agent's turn was taken back.", { seq, state: "taken-back" });
    session.announce("notebook");
    return moved;
  }

  async view(id: string): Promise<AgentView> {
    const session = this.#sessions.get(id);
    const spent = this.#running.get(id)?.spent;
    const { task, end } = await this.#latest(session);
    const unfinished = spent
      ? { state: "running" as const, report: `Working: ${describe(spent)} so far.` }
      : { state: "cut-off" as const, report: "The demo stopped while the agent worked." };
    return {
      model: this.#llm?.name ?? null,
      obstacle: (await session.kernels.sandboxObstacle()) ?? null,
      trustsAgents: session.settings.trustsAgents ?? false,
      task: task
        ? {
            text: task.text,
            ...(end?.task ? { state: end.task.state, report: end.text } : unfinished),
          }
        : null,
    };
  }

  async #begin(session: Session, text: string, signal: AbortSignal): Promise<number> {
    await assertAgentsMayRun(session);
    const input = { label: "Before the agent" };
    const { checkpointId } = await this.#sessions.execute(session.id, "checkpoint", input, {
      signal,
    });
    const seq = await session.store.addMessage(session.branchId, {
      kind: "task",
      text,
      checkpointId,
    });
    session.announce("notebook");
    return seq;
  }

  async #latest({ store }: Session): Promise<{ task?: StoredMessage; end?: StoredMessage }> {
    const messages = await store.messages();
    const task = messages.findLast(({ kind }) => kind === "task");
    return { task, end: task && messages.findLast((each) => each.task?.seq === task.seq) };
  }
}
