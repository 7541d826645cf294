import * as z from "zod";
import { jsonObject, text, time } from "./records.ts";

/** `null` is the way to write "no limit" in a JSON file. */
function limit(minimum: number, fallback: number): z.ZodDefault<z.ZodType<number, number | null>> {
  return z
    .custom<number | null>(
      (value) =>
        value === null ||
        value === Number.POSITIVE_INFINITY ||
        (Number.isInteger(value) && Number(value) >= minimum),
      `expected a whole number from ${minimum} up, or null or Infinity for no limit`,
    )
    .transform((value) => value ?? Number.POSITIVE_INFINITY)
    .default(fallback);
}

/** Readers of v1.7 refuse the newer label. An import with audio always gets it. */
export const writtenVersionSchema = z.enum(["ATIF-v1.7", "ATIF-v1.8"]).default("ATIF-v1.7");

const toolSchema = z.object({
  name: text,
  description: text.optional(),
  inputSchema: jsonObject.optional(),
});

export const exportOptionsSchema = z.strictObject({
  agent: z
    .strictObject({
      name: text.default("unknown"),
      version: text.default("unknown"),
      modelName: text.optional(),
      tools: z.array(toolSchema).default([]),
    })
    .prefault({}),
  /** By default, a note on merging, bounds and totals. */
  notes: text.optional(),
  /** These three go to the root `extra`, as `exporter`, `scope` and `exported_at`. */
  exporterId: text.optional(),
  scope: text.optional(),
  exportedAt: time.optional(),
  schemaVersion: writtenVersionSchema,
  /** Which figures head `final_metrics`: the exported steps' sum, or all that the store counted. */
  totals: z.enum(["steps", "recorded"]).default("steps"),
  /** Write one placeholder step for an empty conversation, rather than throw. */
  allowEmpty: z.boolean().default(false),
  /**
   * Fill in the digests that tool steps lack, before any cut: hex SHA-256 of RFC 8785 JSON, with
   * long integers kept digit for digit. Stored digests are copied as they are.
   */
  computeDigests: z.boolean().default(false),
  /** Replace unmistakable credentials with `[masked]`. */
  mask: z.boolean().default(true),
  limits: z
    .strictObject({
      messages: limit(1, 10_000),
      voiceSessions: limit(0, 2_000),
      // Two bytes hold the shortest JSON object.
      contentBytes: limit(2, 8_192),
      argumentBytes: limit(2, Number.POSITIVE_INFINITY),
    })
    .prefault({}),
});

export type ExportTrajectoryOptions = z.input<typeof exportOptionsSchema>;
export type Options = z.output<typeof exportOptionsSchema>;
