import {
  type ExportResult,
  exportTrajectory,
  type ObservationResult,
  type Step,
  stringifyTrajectory,
  type Trajectory,
  trajectoryStats,
} from "@benchwork/atif-export";
import { outcomeOf, type StoredCell } from "../store/records.ts";
import type { SessionStore } from "../store/session-store.ts";
import type { Session } from "./session.ts";
import { printed } from "./simple-outputs.ts";
import {
  cellRecords,
  messageRecords,
  questionRecords,
  type Records,
  stepRecords,
} from "./trajectory-records.ts";

const NOTES =
  "The audit record of a notebook session: every branch, abandoned work included. A person's cell " +
  "is a user step, then an agent step with a run_cell call. An agent's cell is a call in its own step. " +
  "Of the read-only sub-agent it holds the calls and the answer, but no reasoning.";
/** How much the page shows of each of a cell's streams. */
const PREVIEW_LENGTH = 8192;

/** For the page. Long results are cut, and say so. */
export async function previewTrajectory(session: Session): Promise<ExportResult> {
  const { trajectory, fill, ...rest } = await outlineTrajectory(session);
  const steps: Step[] = [];
  for (const step of trajectory.steps) steps.push(await fill(step, PREVIEW_LENGTH));
  return { ...rest, trajectory: { ...trajectory, steps } };
}

/** The whole document, with one step's outputs in memory at a time. */
export async function streamTrajectory(session: Session): Promise<AsyncIterable<string>> {
  const { trajectory, fill } = await outlineTrajectory(session);
  const { steps, ...rest } = trajectory;
  // Not `JSON.stringify`, which would round a long integer among a call's arguments.
  const write = (part: object): string => stringifyTrajectory(part as Trajectory);
  return (async function* () {
    yield `${write(rest).slice(0, -1)},"steps":[`;
    for (const step of steps) yield `${step === steps[0] ? "" : ","}${write(await fill(step))}`;
    yield "]}";
  })();
}

function toTrajectory(
  conversationId: string,
  name: string,
  records: Records[],
  notes?: string,
): ExportResult {
  return exportTrajectory(
    {
      conversation: { id: conversationId },
      messages: records.flatMap(({ messages }) => messages.map((m) => ({ ...m, conversationId }))),
      turns: records.flatMap(({ turn }) => (turn ? { ...turn, conversationId } : [])),
    },
    {
      agent: { name, version: "1" },
      notes,
      allowEmpty: true,
      limits: { messages: null, contentBytes: null },
    },
  );
}

/** The steps without the cells' outputs, which `fill` adds to one step. */
async function outlineTrajectory({
  id,
  store,
  questions,
}: Session): Promise<ExportResult & { fill(step: Step, maxLength?: number): Promise<Step> }> {
  const [cells, turns] = [await store.cells.list(), await store.turns()];
  const records = cells.filter((cell) => !cell.agent).map(cellRecords);
  const childOfCall = new Map<string | null | undefined, Trajectory>();
  for (const message of await store.messages()) {
    const { seq, kind, agent } = message;
    if (kind === "step") records.push(stepRecords(message, turns.get(seq)));
    else if (kind !== "question") records.push(messageRecords(message));
    else {
      const whole = await questions.fullAnswer(turns.get(seq)).catch(() => undefined);
      const question = questionRecords(message, turns.get(seq), whole);
      if (!agent?.call) records.push(question);
      else {
        const { trajectory } = toTrajectory(id, "readonly-child", [question]);
        childOfCall.set(agent.call, { ...trajectory, trajectory_id: `${id}-question-${seq}` });
      }
    }
  }
  const exported = toTrajectory(id, "benchwork-demo", records, NOTES);
  if (childOfCall.size > 0) {
    const { trajectory } = exported;
    trajectory.subagent_trajectories = [...childOfCall.values()];
    const { promptTokens, completionTokens, cachedTokens } = trajectoryStats(trajectory);
    Object.assign(trajectory.final_metrics ?? {}, {
      total_prompt_tokens: promptTokens,
      total_completion_tokens: completionTokens,
      total_cached_tokens: cachedTokens || undefined,
    });
  }

  const ran = cells.filter(({ number }) => number !== null);
  const cellOfCall = new Map(
    ran.map((cell) => [cell.agent?.call ?? `cell-${cell.revision}`, cell]),
  );
  const fillResult = async (
    result: ObservationResult,
    maxLength?: number,
  ): Promise<ObservationResult> => {
    const child = childOfCall.get(result.source_call_id);
    if (child)
      return { ...result, subagent_trajectory_ref: [{ trajectory_id: child.trajectory_id }] };
    const cell = cellOfCall.get(result.source_call_id ?? "");
    if (!cell) return result;
    const { content, extra } = await cellResult(store, cell, maxLength);
    if (cell.agent) {
      Object.assign(extra, { revision: cell.revision, runtime: cell.receipt ?? null });
      if (!maxLength) extra.shown_to_agent = result.content;
    }
    return { ...result, content, extra: { ...result.extra, ...extra } };
  };
  // atif-export's records have no field for reasoning, so it has come this far in `extra`.
  for (const step of exported.trajectory.steps) {
    const { reasoning, ...extra } = step.extra ?? {};
    if (reasoning) Object.assign(step, { reasoning_content: reasoning, extra });
  }
  const fill = async (step: Step, maxLength?: number): Promise<Step> => {
    const results = step.observation?.results.map((result) => fillResult(result, maxLength));
    return results ? { ...step, observation: { results: await Promise.all(results) } } : step;
  };
  return { ...exported, fill };
}

async function cellResult(
  store: SessionStore,
  cell: StoredCell,
  maxLength = Number.POSITIVE_INFINITY,
): Promise<{ content: string; extra: Record<string, unknown> }> {
  const outputs = await store.cells.outputs(cell.revision);
  const text = printed(cell, outputs);
  const extra: Record<string, unknown> = {};
  for (const name of ["stdout", "stderr", "error"] as const) {
    if (text[name].length <= maxLength) continue;
    text[name] = `${text[name].slice(0, maxLength)} …[cut here; the download has all of it]`;
    extra.truncated = true;
  }
  const isRich = outputs.some(
    (output) => "data" in output && Object.keys(output.data).join() !== "text/plain",
  );
  if (isRich && !Number.isFinite(maxLength)) extra.jupyter_outputs = outputs;
  return { content: JSON.stringify({ outcome: outcomeOf(cell), ...text, help: cell.help }), extra };
}
