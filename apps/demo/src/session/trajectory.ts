import {
  type ExportResult,
  exportTrajectory,
  type MessageRecord,
  type TurnRecord,
} from "@benchwork/atif-export";
import type { StoredCell, StoredMessage, StoredTurn } from "../store/records.ts";
import type { SessionStore } from "../store/session-store.ts";
import { toExportCell } from "./cell-outputs.ts";

const NOTES =
  "The audit record of a notebook session: every branch, abandoned work included. A cell is a " +
  "user step, then an agent step with a run_cell call. Tool results are cut to 8 KiB.";

interface Records {
  messages: Omit<MessageRecord, "conversationId">[];
  turn?: Omit<TurnRecord, "conversationId">;
}

export async function sessionTrajectory(store: SessionStore): Promise<ExportResult> {
  const conversationId = store.sessionId;
  const turns = await store.turns();
  const records = [
    ...(await store.cells()).map(cellRecords),
    ...(await store.messages()).map((message) => messageRecords(message, turns.get(message.seq))),
  ];
  return exportTrajectory(
    {
      conversation: { id: conversationId },
      messages: records.flatMap(({ messages }) => messages.map((m) => ({ ...m, conversationId }))),
      turns: records.flatMap(({ turn }) => (turn ? { ...turn, conversationId } : [])),
    },
    {
      agent: { name: "benchwork-demo", version: "1" },
      notes: NOTES,
      allowEmpty: true,
      limits: { messages: null },
    },
  );
}

function cellRecords(cell: StoredCell): Records {
  const { language, code, outcome } = cell;
  const { id, stdout, stderr, error, figures } = toExportCell(cell);
  // Steps with one time sort by id, which keeps the pair together and in order.
  const createdAt = BigInt(cell.createdAt);
  const extra = { branch: cell.branchId, revision: cell.revision, runtime: cell.receipt ?? null };
  const reply = `${id}-2`;
  return {
    messages: [
      { id: `${id}-1`, role: "user", content: code, createdAt, extra },
      { id: reply, role: "assistant", createdAt, extra },
    ],
    turn: {
      id: reply,
      assistantMessageId: reply,
      createdAt,
      receipt: { providerCallCount: 0 },
      toolSteps: [
        {
          callId: `cell-${cell.revision}`,
          toolName: "run_cell",
          sequence: 0,
          status: outcome,
          rawArguments: JSON.stringify({ language, code }),
          result: { outcome, stdout, stderr, error, figures },
        },
      ],
    },
  };
}

function messageRecords(message: StoredMessage, turn: StoredTurn | undefined): Records {
  const { seq, branchId: branch, inputs } = message;
  const said: Records["messages"][number] = {
    id: message.id,
    role: message.kind === "event" ? "system" : "user",
    content: message.text,
    createdAt: BigInt(message.createdAt),
    extra: inputs ? { branch, inputs } : { branch },
  };
  if (!turn) return { messages: [said] };

  const { model, calls, answer } = turn;
  const id = `answer-${seq}`;
  const createdAt = BigInt(turn.createdAt);
  const extra = { branch, answered_by: model ?? "keyword searcher (not an LLM)" };
  return {
    messages: [said, { id, role: "assistant", content: answer.summary, createdAt, extra }],
    turn: {
      id,
      assistantMessageId: id,
      createdAt,
      status: answer.code ?? "complete",
      errorMessage: answer.error,
      receipt: model
        ? { modelId: model, usage: answer.usage, providerCallCount: Math.max(1, answer.steps) }
        : { providerCallCount: 0 },
      toolSteps: calls.map(({ name, result, ...call }, sequence) => ({
        callId: `${id}-${sequence}`,
        toolName: name,
        sequence,
        rawArguments: call.arguments,
        status: result ? (result.isError ? "error" : "complete") : "interrupted",
        [result?.isError ? "error" : "result"]: result?.text,
      })),
    },
  };
}
