import { AtifExportError, describeValue } from "../errors.ts";
import { isObject } from "../json/value.ts";
import type { ConversationRecords, Records } from "./records.ts";

function requireSameId(a: unknown, b: unknown, names: string): void {
  if (typeof a === "string" && a !== "" && a === b) return;
  throw new AtifExportError("ownership", `${names} must be the same non-empty id.`);
}

function checkOwner({ user, owner, conversation }: Partial<ConversationRecords>): void {
  if (user == null && owner == null && conversation?.ownerId == null) return;
  requireSameId(owner?.userId, user?.id, "owner.userId and user.id");
  requireSameId(conversation?.ownerId, owner?.id, "conversation.ownerId and owner.id");
}

/** Runs before parsing, so that no other error can quote what the caller may not see. */
export function checkOwnership(records: Partial<ConversationRecords>): void {
  checkOwner(records);
  const id = records.conversation?.id;
  for (const name of ["messages", "turns", "voiceSessions"] as const) {
    const list: unknown = records[name];
    // A value that is no object is passed over here, and gets its error from parsing.
    if (typeof id !== "string" || !Array.isArray(list)) continue;
    const index = list.findIndex((record) => isObject(record) && record.conversationId !== id);
    if (index === -1) continue;
    const message = `${name}[${index}].conversationId is not the id of this conversation.`;
    throw new AtifExportError("ownership", message);
  }
}

export function checkRecordIds({ messages, turns, voiceSessions }: Records): void {
  const responses = voiceSessions.flatMap((session) => session.responses);
  for (const [name, list] of Object.entries({ messages, turns, voiceSessions, responses })) {
    const seen = new Set<string>();
    for (const { id } of list) {
      if (seen.has(id)) {
        const message = `Two ${name} have the id ${describeValue(id)}.`;
        throw new AtifExportError("invalid_records", message);
      }
      seen.add(id);
    }
  }
}
