import * as z from "zod";
import { Document } from "../machine/document.ts";
import type { StateStore } from "../machine/store.ts";
import { runtimeEnablementSchema } from "../shapes/schemas.ts";

const repairMarkerSchema = z.enum([
  "interrupted-install",
  "interrupted-rebuild",
  "protected-identity-change",
]);
export type RepairMarker = z.infer<typeof repairMarkerSchema>;

const settingsSchema = z.object({
  version: z.literal(1),
  enablement: z.object({ python: runtimeEnablementSchema, r: runtimeEnablementSchema }),
  /** By id: the interpreter's fingerprint when the user enabled it. */
  fingerprints: z.record(z.string(), z.string()),
  registeredPaths: z.array(z.string()),
  /** By scope. */
  repairMarkers: z.record(z.string(), repairMarkerSchema),
});
export type Settings = z.infer<typeof settingsSchema>;

export function settingsDocument(store: StateStore): Document<Settings> {
  return new Document(store, "settings", settingsSchema, {
    version: 1,
    enablement: {
      python: { enabled: {}, installAuthorized: {} },
      r: { enabled: {}, installAuthorized: {} },
    },
    fingerprints: {},
    registeredPaths: [],
    repairMarkers: {},
  });
}
