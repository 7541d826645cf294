import { AtifExportError } from "../errors.ts";
import type { Finding } from "../finding.ts";
import { parseExact } from "../json/exact.ts";
import { isObject, parseIfJson, parseOrThrow, withoutBom } from "../json/value.ts";
import type { Trajectory } from "../schema.ts";
import { readText, type TextSource } from "../text-source.ts";
import { type ValidateOptions, Walk } from "./findings.ts";
import { checkTrajectory } from "./structure.ts";

export interface Validation {
  /** Whether there are no findings. */
  valid: boolean;
  findings: Finding[];
  /** The document with coercions applied (`"1"` read as 1). Present unless it breaks an R rule. */
  trajectory?: Trajectory;
}

function validate(document: unknown, walk: Walk): Validation {
  const trajectory = checkTrajectory(document, walk) as Trajectory;
  const { findings } = walk;
  if (findings.some(({ rule }) => rule.startsWith("R"))) return { valid: false, findings };
  return { valid: findings.length === 0, findings, trajectory };
}

/** Checks a parsed document, without changing it, and reports every finding. */
export function validateTrajectory(document: unknown, options: ValidateOptions = {}): Validation {
  return validate(document, new Walk(options));
}

/** The v2.0 draft is a line for each record, and its first has the type `meta`. */
function refuseVersion2(text: string): void {
  const [firstLine = ""] = withoutBom(text.slice(0, 1 << 16))
    .trimStart()
    .split("\n", 1);
  if (!firstLine.includes('"meta"')) return;
  const record = parseIfJson(firstLine);
  if (isObject(record) && record.type === "meta") {
    const message = "This is the ATIF-v2.0 draft (NDJSON). Only v1.0 to v1.8 are supported.";
    throw new AtifExportError("unsupported_version", message);
  }
}

function validateText(text: string, options: ValidateOptions): Validation {
  refuseVersion2(text);
  const walk = new Walk(options);
  const validation = validate(parseOrThrow(text, JSON.parse), walk);
  if (!validation.trajectory || !walk.sawUnsafeNumber) return validation;
  // Rare enough to parse twice, so that writing the document again keeps every digit.
  // No depth limit is needed: the first validation would have refused a deeper document.
  return validateTrajectory(parseExact(withoutBom(text), Number.POSITIVE_INFINITY), options);
}

/** Like `validateTrajectory`, for JSON that is still text, bytes or a stream of either. */
export async function validateJson(
  source: TextSource,
  options: ValidateOptions = {},
): Promise<Validation> {
  return validateText(await readText(source), options);
}

/** Reads JSON text as a trajectory, or throws `invalid_document` with the findings. */
export function parseTrajectory(text: string, options: ValidateOptions = {}): Trajectory {
  return trajectoryOrThrow(validateText(text, options));
}

export function trajectoryOrThrow({ findings, trajectory }: Validation): Trajectory {
  const [first] = findings;
  if (!first) return trajectory as Trajectory;
  const more = findings.length > 1 ? ` (and ${findings.length - 1} more)` : "";
  const message = `${first.rule} at ${first.pointer || "the top level"}: ${first.message}${more}`;
  throw new AtifExportError("invalid_document", message, { findings });
}
