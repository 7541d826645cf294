/** Decides which records become steps, and in what order. */
import type { Warn } from "../warnings.ts";
import type { Options } from "./options.ts";
import { compareAscii, compareCodePoints } from "./order.ts";
import type { Message, Records, Turn, VoiceResponse, VoiceSession } from "./records.ts";

/** The model's work behind an agent step. */
export type Work =
  { kind: "turn"; record: Turn } | { kind: "voice"; record: VoiceResponse; session: VoiceSession };

export type Entry =
  { message: Message; work?: Work; detailsOmitted: boolean } | { message?: undefined; work: Work };

export interface Timeline {
  entries: Entry[];
  messagesTruncated: boolean;
  voiceSessionsTruncated: boolean;
}

export type WarnAbout = (recordId?: string) => Warn;

export const usageOf = (work: Work): VoiceResponse["usage"] =>
  work.kind === "turn" ? work.record.receipt?.usage : work.record.usage;

const timeOf = (entry: Entry): string =>
  entry.message ? entry.message.createdAt : entry.work.record.createdAt;

function compareWork(a: Work, b: Work): number {
  const rank = (work: Work, key: "generation" | "startedSequence"): number =>
    work.kind === "voice" ? work.record[key] : 0;
  return (
    compareAscii(a.record.createdAt, b.record.createdAt) ||
    rank(a, "generation") - rank(b, "generation") ||
    rank(a, "startedSequence") - rank(b, "startedSequence") ||
    compareCodePoints(a.record.id, b.record.id) ||
    compareAscii(a.kind, b.kind)
  );
}

export function sortSessions(sessions: readonly VoiceSession[]): VoiceSession[] {
  return sessions.toSorted(
    (a, b) =>
      compareAscii(a.startedAt, b.startedAt) ||
      a.generation - b.generation ||
      compareCodePoints(a.id, b.id),
  );
}

export const turnWork = (turns: readonly Turn[]): Work[] =>
  turns.map((record): Work => ({ kind: "turn", record })).sort(compareWork);

export const voiceWork = (sessions: readonly VoiceSession[]): Work[] =>
  sessions
    .flatMap((session) =>
      session.responses.map((record): Work => ({ kind: "voice", record, session })),
    )
    .sort(compareWork);

/** Gives each assistant message to the first work that claims it; the rest need steps of their own. */
function claimMessages(
  messages: readonly Message[],
  allWork: readonly Work[],
  warnAbout: WarnAbout,
): { claims: Map<string, Work>; unattached: Work[] } {
  const assistantIds = new Set(
    messages.filter(({ role }) => role === "assistant").map(({ id }) => id),
  );
  const claims = new Map<string, Work>();
  const unattached: Work[] = [];
  for (const work of allWork) {
    const { id, assistantMessageId: messageId, toolSteps } = work.record;
    if (messageId != null && assistantIds.has(messageId)) {
      if (!claims.has(messageId)) {
        claims.set(messageId, work);
        continue;
      }
      warnAbout(id)("message_claimed_twice", "Its message belongs to another turn or response.");
    }
    if (toolSteps.length > 0 || usageOf(work)) unattached.push(work);
    else warnAbout(id)("record_skipped", "It has no message, tool step or usage.");
  }
  return { claims, unattached: unattached.sort(compareWork) };
}

export function buildTimeline(
  records: Records,
  limits: Options["limits"],
  warnAbout: WarnAbout,
): Timeline {
  const sessions = sortSessions(records.voiceSessions);
  const cutSessions = sessions.splice(limits.voiceSessions);
  const cutSessionIds = new Set<unknown>(cutSessions.map(({ id }) => id));
  const cutReplyIds = new Set(
    voiceWork(cutSessions).map(({ record }) => record.assistantMessageId),
  );
  if (cutSessions.length > 0) {
    const message = `Kept the oldest ${sessions.length} of ${records.voiceSessions.length} voice sessions.`;
    warnAbout()("voice_sessions_truncated", message);
  }

  const allWork = [...turnWork(records.turns), ...voiceWork(sessions)];
  const { claims, unattached } = claimMessages(records.messages, allWork, warnAbout);
  const messageEntries = records.messages
    .toSorted((a, b) => compareAscii(a.createdAt, b.createdAt) || compareCodePoints(a.id, b.id))
    .slice(0, limits.messages)
    .map((message): Entry => {
      const work = claims.get(message.id);
      const wasCut = cutSessionIds.has(message.voiceSessionId) || cutReplyIds.has(message.id);
      return { message, work, detailsOmitted: wasCut && !work };
    });
  // The sort is stable, so at equal times messages stay ahead and each list keeps its order.
  const entries = [...messageEntries, ...unattached.map((work): Entry => ({ work }))].sort((a, b) =>
    compareAscii(timeOf(a), timeOf(b)),
  );

  const messagesTruncated = messageEntries.length < records.messages.length;
  if (messagesTruncated) {
    entries.length = entries.findLastIndex((entry) => entry.message) + 1;
    const message = `Kept the oldest ${messageEntries.length} of ${records.messages.length} messages, and no step after them.`;
    warnAbout()("messages_truncated", message);
  }
  return { entries, messagesTruncated, voiceSessionsTruncated: cutSessions.length > 0 };
}
