// A session's cells, messages and turns as the records that atif-export takes.
import type { MessageRecord, ToolStepRecord, TurnRecord } from "@benchwork/atif-export";
import {
  outcomeOf,
  type StoredCell,
  type StoredMessage,
  type StoredTurn,
  type ToolCall,
} from "../store/records.ts";

export interface Records {
  messages: Omit<MessageRecord, "conversationId">[];
  turn?: Omit<TurnRecord, "conversationId">;
}

export function cellRecords(cell: StoredCell): Records {
  const { language, code, cellType, revision } = cell;
  // Steps with one time sort by id, which keeps the pair together and in order.
  const createdAt = BigInt(cell.createdAt);
  const extra = { branch: cell.branchId, revision, runtime: cell.receipt ?? null };
  const written = { id: `cell-${revision}-1`, role: "user" as const, content: code, createdAt };
  if (cell.number === null) {
    return { messages: [{ ...written, extra: { ...extra, cell_type: cellType, ran: false } }] };
  }
  const reply = `cell-${revision}-2`;
  const call = {
    callId: `cell-${revision}`,
    toolName: "run_cell",
    sequence: 0,
    status: outcomeOf(cell),
  };
  return {
    messages: [
      { ...written, extra },
      { id: reply, role: "assistant", createdAt, extra },
    ],
    turn: {
      id: reply,
      assistantMessageId: reply,
      createdAt,
      receipt: { providerCallCount: 0 },
      toolSteps: [{ ...call, rawArguments: JSON.stringify({ language, code }) }],
    },
  };
}

function toolStep(
  { name, result, ...call }: ToolCall,
  callId: string,
  sequence: number,
): ToolStepRecord {
  return {
    callId,
    toolName: name,
    sequence,
    rawArguments: call.arguments,
    status: result ? (result.isError ? "error" : "complete") : "interrupted",
    [result?.isError ? "error" : "result"]: result?.text ?? "The call did not finish.",
  };
}

export function messageRecords(message: StoredMessage): Records {
  const { id, kind, text, branchId, inputs, agent, createdAt } = message;
  const extra = {
    branch: branchId,
    ...(inputs && { inputs }),
    ...(agent && { agent: agent.name }),
  };
  const role = kind === "event" ? "system" : kind === "step" ? "assistant" : "user";
  return { messages: [{ id, role, content: text, createdAt: BigInt(createdAt), extra }] };
}

export function stepRecords(step: StoredMessage, turn: StoredTurn | undefined): Records {
  const { model, usage, reasoning, calls = [] } = turn ?? {};
  return {
    ...messageRecords(step),
    turn: {
      id: step.id,
      assistantMessageId: step.id,
      createdAt: BigInt(step.createdAt),
      extra: reasoning ? { reasoning } : undefined,
      receipt: model ? { modelId: model, usage, providerCallCount: 1 } : undefined,
      toolSteps: calls.map((call, at) => toolStep(call, call.id, at)),
    },
  };
}

/** `wholeAnswer` is absent if the answer's file is gone, which leaves the capped one. */
export function questionRecords(
  question: StoredMessage,
  turn: StoredTurn | undefined,
  wholeAnswer: string | undefined,
): Records {
  const { messages } = messageRecords(question);
  if (!turn) return { messages };
  const { model, calls, answer } = turn;
  const id = `answer-${question.seq}`;
  const createdAt = BigInt(turn.createdAt);
  const extra = {
    branch: question.branchId,
    answered_by: model ?? "keyword searcher (not an LLM)",
    ...(answer?.citations?.length && { citations: answer.citations }),
    ...(answer?.limitReached && { limit_reached: answer.limitReached }),
    ...(answer?.truncated && wholeAnswer === undefined && { truncated: true }),
  };
  const content = wholeAnswer ?? answer?.summary;
  return {
    messages: [...messages, { id, role: "assistant", content, createdAt, extra }],
    turn: {
      id,
      assistantMessageId: id,
      createdAt,
      status: answer ? (answer.code ?? "complete") : "interrupted",
      errorMessage: answer?.error,
      receipt: model
        ? {
            modelId: model,
            usage: answer?.usage,
            providerCallCount: Math.max(1, answer?.steps ?? 1),
          }
        : { providerCallCount: 0 },
      toolSteps: calls.map((call, at) => toolStep(call, `${id}-${at}`, at)),
    },
  };
}
