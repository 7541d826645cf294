import * as z from "zod";
import { describeValue } from "../errors.ts";
import { writtenVersionSchema } from "../export/options.ts";
import { text } from "../export/records.ts";
import { compact } from "../json/value.ts";
import { redactOptionsSchema } from "../redact/redact.ts";
import type { Warn, Warning } from "../warnings.ts";
import { pricesSchema } from "./prices.ts";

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
  /** Replace unmistakable credentials with `[masked]`. */
  mask: z.boolean().default(true),
  /** Goes further than `mask`: replaces likely secrets and home folders. An object adds your own rules. */
  redact: z.union([z.boolean(), redactOptionsSchema]).optional(),
  /** A price list in LiteLLM's format, for steps whose cost the log does not state. */
  prices: pricesSchema.optional(),
});

export type ImportOptions = z.input<typeof importOptionsSchema>;

/** What the builders of one import share: the options, the warnings and the place in the log. */
export class Context {
  readonly options: z.output<typeof importOptionsSchema>;
  readonly warnings: Warning[] = [];
  readonly #unknownKinds = new Map<string, Warning>();
  /** Audio needs ATIF v1.8. */
  hasAudio = false;
  /** Warns about the record being read. Keep it to warn about that record later. */
  warn: Warn = this.#warnAt();

  constructor(options: Context["options"]) {
    this.options = options;
  }

  get sawUnknown(): boolean {
    return this.#unknownKinds.size > 0;
  }

  moveTo(line?: number, file?: string): void {
    this.warn = this.#warnAt(line, file);
  }

  warnUnknown(what: string, kind: unknown): void {
    this.warn("unknown_record", `Skipped an unknown ${what}: ${describeValue(kind)}.`);
  }

  /** Reads a list inside the current record, so that warnings name the item. */
  eachIn(name: string, items: readonly unknown[], read: (item: unknown) => void): void {
    const { warn } = this;
    items.forEach((item, index) => {
      this.warn = (code, message) => warn(code, `${name}[${index}]: ${message}`);
      read(item);
    });
    this.warn = warn;
  }

  #warnAt(line?: number, file?: string): Warn {
    return (code, message) => {
      const warning: Warning = compact({ code, message, line, file });
      if (code === "unknown_record") {
        const kind = message.replace(/^\w+\[\d+\]: /, "");
        const first = this.#unknownKinds.get(kind);
        if (first) {
          first.count = (first.count ?? 1) + 1;
          return;
        }
        this.#unknownKinds.set(kind, warning);
      }
      this.warnings.push(warning);
    };
  }
}
