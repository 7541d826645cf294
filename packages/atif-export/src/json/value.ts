import { AtifExportError, describeValue } from "../errors.ts";
import { locateSyntaxError } from "./syntax-error.ts";

export type JsonObject = Record<string, unknown>;

/** Levels of nesting in one free-form value or log record. */
export const MAX_DEPTH = 200;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function tooDeep(what: string, limit = MAX_DEPTH): AtifExportError {
  return new AtifExportError("too_deep", `${what} nests more than ${limit} levels deep.`);
}

/**
 * Whether `test` holds for the value, or for any key or value inside it.
 * Always visits everything, so that a caller may recurse safely afterwards.
 */
export function someInside(
  value: unknown,
  test: (value: unknown) => boolean,
  levelsLeft = MAX_DEPTH,
): boolean {
  let found = test(value);
  if (typeof value !== "object" || value === null) return found;
  if (levelsLeft === 0) throw tooDeep("A JSON value");
  if (Array.isArray(value)) {
    for (const item of value) found = someInside(item, test, levelsLeft - 1) || found;
  } else {
    for (const key in value) {
      found = someInside((value as JsonObject)[key], test, levelsLeft - 1) || found || test(key);
    }
  }
  return found;
}

export function requireShallow<T>(value: T): T {
  someInside(value, () => false);
  return value;
}

/** The object without its `undefined` and `null` members. */
export function compact<T extends object>(object: T): { [K in keyof T]: Exclude<T[K], null> } {
  const kept: JsonObject = {};
  for (const key in object) if (object[key] != null) kept[key] = object[key];
  return kept as { [K in keyof T]: Exclude<T[K], null> };
}

export function nonEmpty<T extends object>(value: T): T | undefined {
  for (const _key in value) return value;
  return undefined;
}

export function withoutBom(text: string): string {
  return text.startsWith("\uFEFF") ? text.slice(1) : text;
}

export function parseIfJson(text: string): unknown {
  try {
    return JSON.parse(withoutBom(text));
  } catch {
    return undefined;
  }
}

/** Runs a JSON parser and turns its syntax error into this package's. */
export function parseOrThrow(
  text: string,
  parse: (text: string) => unknown,
  firstLine = 1,
): unknown {
  try {
    return parse(withoutBom(text));
  } catch (cause) {
    if (!(cause instanceof SyntaxError)) throw cause;
    const { line, column, found } = locateSyntaxError(withoutBom(text));
    const fault = found === undefined ? "it ends too early" : `unexpected ${describeValue(found)}`;
    const reason = /\S/.test(text)
      ? `${fault} at line ${line + firstLine - 1}, column ${column}.`
      : "it is empty";
    throw new AtifExportError("invalid_json", `The input is not JSON: ${reason}`, { cause });
  }
}
