import { AtifExportError, describeValue } from "../errors.ts";
import type { ConversationRecords, Records } from "./records.ts";

const isSameId = (a: unknown, b: unknown): boolean => typeof a === "string" && a !== "" && a === b;

/** Runs before parsing, so that no other error can quote what the caller may not see. */
export function checkOwner({ user, owner, conversation }: Partial<ConversationRecords>): void {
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

export function checkRecordIds(records: Records): void {
  const { conversation, messages, turns, voiceSessions } = records;
  const lists = { messages, turns, voiceSessions };
  for (const [name, list] of Object.entries(lists)) {
    const index = list.findIndex((record) => record.conversationId !== conversation.id);
    if (index === -1) continue;
    throw new AtifExportError("ownership", `${name}[${index}] belongs to another conversation.`);
  }
  const responses = voiceSessions.flatMap((session) => session.responses);
  for (const [name, list] of Object.entries({ ...lists, responses })) {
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
