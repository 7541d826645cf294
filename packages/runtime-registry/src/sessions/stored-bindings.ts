import * as z from "zod";
import { hashOf } from "../machine/chunks.ts";
import { Document } from "../machine/document.ts";
import type { StateStore } from "../machine/store.ts";
import { notebookRuntimeBindingsSchema } from "../shapes/schemas.ts";

const storedSchema = z.object({
  version: z.literal(1),
  sessionId: z.string(),
  bindings: notebookRuntimeBindingsSchema,
});
export type StoredBindings = Document<z.infer<typeof storedSchema>>;

/** The key is a hash, so that any text can be a session's id and none is a path. */
export function storedBindings(store: StateStore, sessionId: string): StoredBindings {
  const key = `session-${hashOf(sessionId)}`;
  return new Document(store, key, storedSchema, { version: 1, sessionId, bindings: {} });
}
