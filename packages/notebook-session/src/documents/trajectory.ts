import {
  type ObservationResult,
  type Step,
  stringifyTrajectory,
  type Trajectory,
  trajectoryStats,
} from "@benchwork/atif-export";
import { Masker } from "@benchwork/defaults/mask";
import { outputText, shorten } from "@benchwork/runtime-registry/tools";
import { version } from "../../package.json";
import type { Cell, EntryOf } from "../record/entries.ts";
import type { History } from "../record/history.ts";
import { type Standing, standingOf } from "../record/standing.ts";
import { type AgentTurn, type Call, type Turn, turnsOf } from "../record/turns.ts";

export interface TrajectoryOptions {
  /** `false` leaves credentials in. Otherwise `extra.masked` counts those that were masked. */
  mask?: boolean;
  /** For a preview: cuts each result to this length, says so, and leaves figures out. */
  maxLength?: number;
}

const NOTES =
  "The record of a notebook session: every branch, abandoned work included. A person's cell is a " +
  "user step, then an agent step with a run_cell call. An agent's cell is a call in its own step, " +
  "whose result is what the agent was shown. Outputs that this leaves out are in its extra.";

type Draft = Omit<Step, "step_id">;

const systemStep = (message: string, extra?: Step["extra"]): Draft => ({
  source: "system",
  message,
  extra,
});

/** Makes the steps without the cells' outputs, and adds those to one step at a time. */
class Builder {
  readonly #history: History;
  readonly #standing: Standing;
  readonly #threads: Map<number | undefined, Turn[]>;
  readonly #cellOf = new Map<ObservationResult, Cell>();
  /** The questions that agents asked, by the `seq` of their call. */
  readonly #asked = new Map<number, EntryOf<"prompt">>();
  readonly masker = new Masker();

  constructor(history: History, standing: Standing) {
    this.#history = history;
    this.#standing = standing;
    this.#threads = turnsOf(history);
    for (const entry of history.entries)
      if (entry.type === "prompt" && entry.call !== undefined) this.#asked.set(entry.call, entry);
  }

  outline(): Trajectory {
    const subagents = new Set([...this.#asked.values()].map(({ seq }) => seq));
    const own = [...this.#threads].flatMap(([thread, turns]) =>
      subagents.has(thread ?? -1) ? [] : turns,
    );
    own.sort((a, b) => a.seq - b.seq);
    const trajectory = this.#document("benchwork", own);
    if (subagents.size > 0) {
      trajectory.subagent_trajectories = [...subagents].map((seq) => ({
        ...this.#document("subagent", this.#threads.get(seq) ?? []),
        trajectory_id: this.#subagentId(seq),
      }));
    }
    const { promptTokens, completionTokens, cachedTokens } = trajectoryStats(trajectory);
    const final_metrics = {
      total_prompt_tokens: promptTokens || undefined,
      total_completion_tokens: completionTokens || undefined,
      total_cached_tokens: cachedTokens || undefined,
      total_steps: trajectory.steps.length,
    };
    return { ...trajectory, notes: NOTES, final_metrics };
  }

  async fill(step: Step, { mask = true, maxLength }: TrajectoryOptions): Promise<Step> {
    const masked = <T>(value: T): T => (mask ? this.masker.value(value) : value);
    const results: ObservationResult[] = [];
    for (const result of step.observation?.results ?? []) {
      const cell = this.#cellOf.get(result);
      const outputs = masked(cell ? await this.#history.outputs(cell) : []);
      const text = outputs.map((output) => outputText(output)).join("\n");
      const [content, extra] = [masked(String(result.content ?? text)), { ...result.extra }];
      const isRich = outputs.some(
        (each) => "data" in each && Object.keys(each.data).join() !== "text/plain",
      );
      if (maxLength === undefined && (isRich || !content.includes(text)))
        extra.jupyter_outputs = outputs;
      if (content.length > (maxLength ?? Infinity)) extra.truncated = true;
      results.push({ ...result, content: shorten(content, maxLength ?? Infinity), extra });
    }
    return {
      ...masked({ ...step, observation: undefined }),
      ...(step.observation && { observation: { results } }),
    };
  }

  #document(name: string, turns: Turn[]): Trajectory {
    const drafts = turns.flatMap((turn) =>
      this.#stepsOf(turn).map((step) => ({
        timestamp: new Date(turn.at).toISOString(),
        ...step,
        extra: { branch: turn.branchId, ...step.extra },
      })),
    );
    const empty = systemStep("Nothing has happened in this session.");
    const steps = (drafts.length > 0 ? drafts : [empty]).map((step, at) => ({
      step_id: at + 1,
      ...step,
    }));
    return {
      schema_version: "ATIF-v1.8",
      session_id: this.#history.id,
      agent: { name, version },
      steps,
    };
  }

  #stepsOf(turn: Turn): Draft[] {
    switch (turn.type) {
      case "agent":
        return [this.#agentStep(turn)];
      case "cell": {
        const cell = this.#history.cells[turn.number - 1];
        // A cell that was refused has given its number to a later one.
        const isWithdrawn = cell?.seq !== turn.seq;
        const isTold =
          turn.call !== undefined || turn.role || (turn.agent && turn.cellType !== "code");
        return !cell || isWithdrawn || isTold ? [] : this.#ownCell(cell);
      }
      case "prompt": {
        const source = turn.kind === "instructions" ? "system" : "user";
        return [{ source, message: turn.text, extra: this.#markOf(turn.kind === "task" && turn) }];
      }
      case "citation": {
        const inputs = [{ name: turn.name, versionId: turn.versionId }];
        const extra = { inputs, ...this.#markOf(turn) };
        return [{ source: "user", message: `Cited ${turn.name}.`, extra }];
      }
      case "drop":
        return [systemStep(`Dropped cell ${turn.number}.`, { agent: turn.agent })];
      case "change":
        return [systemStep(turn.text, { branch: turn.branch.id, agent: turn.agent })];
      case "event":
        return [systemStep(turn.text, turn.extra)];
      default:
        return [];
    }
  }

  #subagentId(question: number): string {
    return `${this.#history.id}-question-${question}`;
  }

  #markOf(entry: { seq: number } | false | undefined): { rolled_back?: true } {
    return entry && this.#standing.setAside.has(entry.seq) ? { rolled_back: true } : {};
  }

  #factsOf(cell: Cell): Record<string, unknown> {
    const { number, replaces, outcomeUnknown, status, target, cellType, pages } = cell;
    return {
      cell: number,
      replaces,
      ...(cellType === "code"
        ? { status: outcomeUnknown ? "unknown" : status, runtime: target, pages }
        : { cell_type: cellType }),
      ...(!["ok", "skipped", "running"].includes(status) && { is_error: true }),
      ...(!this.#standing.shown.has(number) &&
        (this.#standing.added.has(number) ? { left_notebook: true } : { rolled_back: true })),
    };
  }

  #ownCell(cell: Cell): Draft[] {
    const { cellType, status, language, code, number, agent } = cell;
    const facts = this.#factsOf(cell);
    if (cellType !== "code" || status === "skipped")
      return [{ source: "user", message: code, extra: facts }];
    const { rolled_back, left_notebook } = facts;
    const extra = { cell: number, agent, runtime: cell.target, rolled_back, left_notebook };
    const id = `cell-${number}`;
    const result = { source_call_id: id, extra: facts };
    this.#cellOf.set(result, cell);
    const run: Draft = {
      source: "agent",
      message: "",
      llm_call_count: 0,
      tool_calls: [{ tool_call_id: id, function_name: "run_cell", arguments: { language, code } }],
      observation: { results: [result] },
      extra,
    };
    return agent ? [run] : [{ source: "user", message: code, extra }, run];
  }

  #agentStep({ reply, calls }: AgentTurn): Draft {
    const cells = calls.flatMap((call) => call.cells);
    const last = calls.at(-1) ?? reply;
    const isUndone =
      cells.length > 0
        ? cells.every(({ number }) => !this.#standing.added.has(number))
        : last?.thread === undefined && this.#markOf(last).rolled_back;
    const { usage, requests = reply && 1 } = reply ?? {};
    return {
      source: "agent",
      message: reply?.text ?? "",
      model_name: reply?.model,
      reasoning_content: reply?.reasoning || undefined,
      llm_call_count: requests,
      ...(calls.length > 0 && {
        tool_calls: calls.map(({ seq, name, input }) => ({
          tool_call_id: `call-${seq}`,
          function_name: name,
          arguments: input instanceof Object && !Array.isArray(input) ? { ...input } : { input },
        })),
        observation: { results: calls.flatMap((call) => this.#resultsOf(call)) },
      }),
      ...(usage &&
        requests && {
          metrics: {
            prompt_tokens: usage.inputTokens,
            completion_tokens: usage.outputTokens,
            cached_tokens: usage.cachedInputTokens,
          },
        }),
      extra: {
        agent: (reply ?? calls[0])?.agent,
        ...reply?.extra,
        ...(isUndone && { rolled_back: true }),
      },
    };
  }

  /** One for the call, and one more for each further cell that it ran. */
  #resultsOf({ seq, answer, cells }: Call): ObservationResult[] {
    const question = this.#asked.get(seq);
    const source_call_id = `call-${seq}`;
    const first: ObservationResult = {
      source_call_id,
      content: answer?.text ?? (cells[0] ? undefined : "The call did not finish."),
      extra: answer ? { is_error: answer.isError || undefined } : { status: "interrupted" },
      ...(question && {
        subagent_trajectory_ref: [{ trajectory_id: this.#subagentId(question.seq) }],
      }),
    };
    const results = cells.map((cell, at) => {
      const base = at === 0 ? first : { source_call_id };
      const result = { ...base, extra: { ...(at === 0 && first.extra), ...this.#factsOf(cell) } };
      this.#cellOf.set(result, cell);
      return result;
    });
    return results.length > 0 ? results : [first];
  }
}

/** The whole document as JSON, with one step's outputs in memory at a time. */
export async function* streamTrajectory(
  history: History,
  options: TrajectoryOptions = {},
  extra: Record<string, unknown> = {},
): AsyncGenerator<string> {
  const builder = new Builder(history, await standingOf(history));
  const { steps, subagent_trajectories: subagents, ...rest } = builder.outline();
  const write = (part: object): string => stringifyTrajectory(part as Trajectory);
  yield `${write({ ...rest, agent: { ...rest.agent, extra } }).slice(0, -1)},"steps":[`;
  for (const step of steps)
    yield `${step === steps[0] ? "" : ","}${write(await builder.fill(step, options))}`;
  const subagent_trajectories =
    options.mask === false ? subagents : builder.masker.value(subagents);
  yield `],${write({ subagent_trajectories, extra: { masked: builder.masker.count } }).slice(1)}`;
}

export async function trajectoryOf(
  history: History,
  options?: TrajectoryOptions,
): Promise<Trajectory> {
  let text = "";
  for await (const chunk of streamTrajectory(history, options)) text += chunk;
  return JSON.parse(text);
}
