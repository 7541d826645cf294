import * as z from "zod";

export const MANIFEST_NAME = "manifest.json";
export const MANIFEST_VERSION = 1;

export const manifestSchema = z.object({
  version: z.literal(MANIFEST_VERSION),
  session_id: z.string(),
  branch_id: z.string(),
  files: z.array(z.object({ name: z.string(), size: z.int().min(0), sha256: z.hash("sha256") })),
  /** Where each cited file is among `files`; `path` is null for one that was left out. */
  inputs: z
    .array(
      z.object({
        name: z.string(),
        version_id: z.string().nullable(),
        path: z.string().nullable(),
      }),
    )
    .optional(),
});

export type BundleManifest = z.infer<typeof manifestSchema>;
