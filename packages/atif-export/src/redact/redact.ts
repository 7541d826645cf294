import { replaceCredentials } from "@benchwork/defaults/mask";
import * as z from "zod";
import { mapExact } from "../json/exact.ts";
import { MAX_DEPTH, tooDeep } from "../json/value.ts";
import { parseInput } from "../parse-input.ts";
import type { Trajectory } from "../schema.ts";
import type { Warning } from "../warnings.ts";
import { type RedactionRule, RULES, SECRET_FIELD } from "./rules.ts";

export const redactOptionsSchema = z.strictObject({
  /** Applied before the built-in rules. */
  rules: z
    .array(z.strictObject({ name: z.string().regex(/^[\w -]+$/), pattern: z.instanceof(RegExp) }))
    .readonly()
    .optional(),
});

export type RedactOptions = z.input<typeof redactOptionsSchema>;
/** The number of replacements, by rule name. */
export type Redactions = Record<string, number>;

/** Below these fields, keys are data too. */
const FREE_FORM = new Set(["extra", "arguments", "tool_definitions"]);
/** ATIF fixes the values of these fields, so a change would make the document invalid. */
const FIXED = new Set(["schema_version", "source", "type", "media_type", "timestamp"]);
const PLACEHOLDER = /(\[redacted:[\w -]+:\d+\]|\[masked\])/;
/** Room for the levels of subagents and steps around a free-form value. */
const MAX_DOCUMENT_DEPTH = 2 * MAX_DEPTH;

const withIndices = ({ name, pattern }: RedactionRule): RedactionRule => ({
  name,
  pattern: new RegExp(pattern, `${pattern.flags.replace(/[dgy]/g, "")}dg`),
});

class Redactor {
  readonly counts = new Map<string, number>();
  readonly #ownRules: RedactionRule[];
  readonly #builtInRules = RULES.map(withIndices);
  /** Each secret has a number of its own, so ids and keys that differed still differ. */
  readonly #placeholders = new Map<string, string>();

  constructor({ rules = [] }: RedactOptions) {
    this.#ownRules = rules.map(withIndices);
  }

  #replace(name: string, secret: string): string {
    const placeholder =
      this.#placeholders.get(secret) ?? `[redacted:${name}:${this.#placeholders.size + 1}]`;
    this.#placeholders.set(secret, placeholder);
    this.counts.set(name, (this.counts.get(name) ?? 0) + 1);
    return placeholder;
  }

  #apply({ name, pattern }: RedactionRule, text: string): string {
    let redacted = "";
    let from = 0;
    for (const { indices } of text.matchAll(pattern)) {
      const [start, end] = indices?.groups?.secret ?? indices?.[0] ?? [0, 0];
      if (start === end || start < from) continue;
      redacted += text.slice(from, start) + this.#replace(name, text.slice(start, end));
      from = end;
    }
    return redacted + text.slice(from);
  }

  #applyAll(rules: RedactionRule[], original: string): string {
    let text = original;
    for (const rule of rules) {
      if (text.search(rule.pattern) < 0) continue;
      // The odd pieces are placeholders, which a later rule must not match again.
      const pieces = text.split(PLACEHOLDER);
      text = pieces.map((piece, index) => (index % 2 ? piece : this.#apply(rule, piece))).join("");
    }
    return text;
  }

  text(original: string): string {
    const masked = replaceCredentials(this.#applyAll(this.#ownRules, original), (kind, secret) =>
      this.#replace(kind, secret),
    );
    const text = this.#applyAll(this.#builtInRules, masked);
    // A rule may have matched half of a surrogate pair.
    return text === original ? text : text.toWellFormed();
  }

  value(value: unknown, key: string, isFreeForm: boolean, depth: number): unknown {
    if (typeof value === "string") {
      if (!isFreeForm && FIXED.has(key)) return value;
      const text = this.text(value);
      const isNamedSecret =
        isFreeForm && text !== "" && SECRET_FIELD.test(key) && !PLACEHOLDER.test(text);
      return isNamedSecret ? this.#replace("secret", text) : text;
    }
    if (typeof value !== "object" || value === null) return value;
    if (depth > MAX_DOCUMENT_DEPTH) throw tooDeep("The document", MAX_DOCUMENT_DEPTH);
    const isList = Array.isArray(value);
    return mapExact(value, (name, member) => [
      isFreeForm && !isList ? this.text(name) : name,
      // The items of a list go by the list's name, as in `api_keys: [...]`.
      this.value(member, isList ? key : name, isFreeForm || FREE_FORM.has(name), depth + 1),
    ]);
  }
}

/** A copy with secrets and home folders replaced. No set of patterns finds every secret. */
export function redactTrajectory(
  trajectory: Trajectory,
  options: RedactOptions = {},
): { trajectory: Trajectory; redactions: Redactions } {
  const redactor = new Redactor(parseInput(redactOptionsSchema, options, "invalid_options"));
  const redacted = redactor.value(trajectory, "", false, 0) as Trajectory;
  return { trajectory: redacted, redactions: Object.fromEntries(redactor.counts) };
}

/** Redacts the warnings too, since they quote the input. */
export function redactResult(
  { trajectory, warnings }: { trajectory: Trajectory; warnings: Warning[] },
  redact: RedactOptions | boolean = false,
): { trajectory: Trajectory; warnings: Warning[]; redactions?: Redactions } {
  if (!redact) return { trajectory, warnings };
  const options = redact === true ? {} : redact;
  const redactor = new Redactor(options);
  return {
    ...redactTrajectory(trajectory, options),
    warnings: warnings.map((warning) => ({ ...warning, message: redactor.text(warning.message) })),
  };
}
