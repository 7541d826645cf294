import { AtifExportError, describeValue } from "../errors.ts";
import { isObject } from "../json/value.ts";
import type { ConversationRecords, Records } from "./records.ts";

const isSameId = (a: unknown, b: unknown): boolean => typeof a === "string" && a !== "" && a === b;

function checkOwner({ user, owner, conversation }: Partial<ConversationRecords>): void {
  if (user == null && owner == null && conversation?.ownerId == null) return;
  if (!isSameId(owner?.userId, user?.id)) {
    throw new AtifExportError(
      "ownership",
      "owner.userId and user.id must be the same non-empty id.",
    );
  }
  if (!isSameId(conversation?.ownerId, owner?.id)) {
    const message = "conversation.ownerId and owner.id must be the same non-empty id.";
    throw new AtifExportError("ownership", message);
  }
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
        throw new AtifExportError(
          "invalid_records",
          `Two ${name} have the id ${describeValue(id)}.`,
        );
      }
      seen.add(id);
    }
  }
}
