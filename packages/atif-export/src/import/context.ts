import * as z from "zod";
import { AtifExportError, describeValue } from "../errors.ts";
import { writtenVersionSchema } from "../export/options.ts";
import { text } from "../export/records.ts";
import { compact, isObject, type JsonObject } from "../json/value.ts";
import type { Trajectory } from "../schema.ts";
import { toTimestamp } from "../time.ts";
import type { Warn, Warning } from "../warnings.ts";

export const LOG_FORMATS = ["openai", "anthropic", "claude-code", "codex"] as const;
export type LogFormat = (typeof LOG_FORMATS)[number];

/** Stores an image or clip that a log holds inline, and returns the path to write for it. */
export type SaveMedia = (media: { bytes: Uint8Array; mediaType: string }) => string;

export const importOptionsSchema = z.strictObject({
  /** Overrides what the log says of its agent. */
  agent: z.strictObject({ name: text, version: text, modelName: text }).partial().default({}),
  sessionId: text.optional(),
  schemaVersion: writtenVersionSchema,
  /** Without it, inline media becomes a text placeholder. */
  saveMedia: z
    .custom<SaveMedia>((value) => typeof value === "function", "expected a function")
    .optional(),
});

export type ImportOptions = z.input<typeof importOptionsSchema>;

export interface ImportResult {
  trajectory: Trajectory;
  warnings: Warning[];
  format: LogFormat;
}

/** What the readers of one import share. */
export interface Context {
  options: z.output<typeof importOptionsSchema>;
  warnings: Warning[];
  /** Audio needs ATIF v1.8. */
  hasAudio: boolean;
}

/** Reads the records of one format, in file order. */
export interface Reader {
  add(record: JsonObject, warn: Warn): void;
  /** `undefined` when no record made a step. */
  finish(): Trajectory | undefined;
}

export function createContext(options: Context["options"]): Context {
  return { options, warnings: [], hasAudio: false };
}

export function finish(reader: Reader, format: LogFormat, context: Context): ImportResult {
  const trajectory = reader.finish();
  if (!trajectory) {
    throw new AtifExportError(
      "empty_conversation",
      `The ${format} log holds no message, and ATIF needs a step.`,
    );
  }
  const warnings = context.warnings.sort(
    (a, b) => (a.file ?? "").localeCompare(b.file ?? "", "en") || (a.line ?? 0) - (b.line ?? 0),
  );
  return { trajectory, warnings, format };
}

export function warnAt(context: Context, line?: number, file?: string): Warn {
  return (code, message) => {
    context.warnings.push(compact({ code, message, line, file }));
  };
}

// Logs change shape between releases, so a field of the wrong type reads as a missing one.
export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const asArray = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const asString = (value: unknown): string | undefined =>
  typeof value === "string" ? value : undefined;

export function warnUnknown(warn: Warn, what: string, value: unknown): void {
  warn("unknown_record", `Skipped an unknown ${what}: ${describeValue(value)}.`);
}

export function readTimestamp(value: unknown, warn: Warn): string | undefined {
  const timestamp = toTimestamp(value);
  if (timestamp === undefined && value != null) {
    warn("invalid_timestamp", `${describeValue(value)} is not a time with a zone; left it out.`);
  }
  return timestamp;
}
