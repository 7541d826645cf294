import { expect } from "vitest";
import {
  type ConversationRecords,
  type ExportTrajectoryOptions,
  exportTrajectory,
  type MessageRecord,
  stringifyTrajectory,
  type ToolStepRecord,
  type Trajectory,
  type TurnRecord,
  type VoiceResponseRecord,
  type VoiceSessionRecord,
  validateTrajectory,
} from "../index.ts";

const conversationId = "c";

export const at = (second: number) => BigInt(second) * 1_000_000n;

export function message(
  id: string,
  second: number,
  fields: Partial<MessageRecord> = {},
): MessageRecord {
  return { id, conversationId, role: "assistant", content: id, createdAt: at(second), ...fields };
}

export function turn(id: string, second: number, fields: Partial<TurnRecord> = {}): TurnRecord {
  return { id, conversationId, createdAt: at(second), ...fields };
}

export function session(
  id: string,
  second: number,
  fields: Partial<VoiceSessionRecord> = {},
): VoiceSessionRecord {
  return { id, conversationId, startedAt: at(second), generation: 0, ...fields };
}

export function response(
  id: string,
  second: number,
  fields: Partial<VoiceResponseRecord> = {},
): VoiceResponseRecord {
  return { id, createdAt: at(second), generation: 0, startedSequence: 0, ...fields };
}

export function tool(fields: Partial<ToolStepRecord> = {}): ToolStepRecord {
  return { callId: "call", toolName: "lookup", sequence: 0, rawArguments: "{}", ...fields };
}

/** Checks the written text, since that is what another program reads. */
export function expectStrictlyValid(trajectory: Trajectory) {
  const text = stringifyTrajectory(trajectory);
  expect(validateTrajectory(JSON.parse(text), { strict: true }).findings).toEqual([]);
  return text;
}

export function exported(records: Partial<ConversationRecords>, options?: ExportTrajectoryOptions) {
  const { trajectory, warnings } = exportTrajectory(
    { conversation: { id: conversationId }, messages: [], ...records },
    options,
  );
  return {
    ...trajectory,
    text: expectStrictlyValid(trajectory),
    warned: warnings.map(({ code }) => code),
  };
}

export const nested = (depth: number) => `${'{"a":'.repeat(depth)}1${"}".repeat(depth)}`;
export const failsWith = (code: string, text = "") =>
  expect.objectContaining({ code, message: expect.stringContaining(text) });
