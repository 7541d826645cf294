import type * as z from "zod";
import { AtifExportError, describeValue } from "./errors.ts";

/** Parses a caller's input, or throws an error that names the first field at fault. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  code: "invalid_records" | "invalid_options",
): z.output<Schema> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const { issues } = result.error;
  const { path, message, code: issueCode } = issues[0] as z.core.$ZodIssue;
  const where = path
    .map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`))
    .join("")
    .slice(1);
  const given = path.reduce((value, key) => Object(value)[key], input);
  const saysWhatCame = issueCode === "invalid_type" || issueCode === "unrecognized_keys";
  const got = saysWhatCame ? "" : `, got ${describeValue(given)}`;
  const more = issues.length > 1 ? ` (and ${issues.length - 1} more)` : "";
  const subject = where || code.replace("invalid_", "");
  throw new AtifExportError(code, `${subject}: ${message}${got}${more}`, { cause: result.error });
}
