/**
 * JSON that keeps number literals and key order, held in plain JavaScript values.
 *
 * Lossless parsers wrap numbers in a class and still let integer-like keys jump to the front,
 * and `lossless-json` takes three times as long.
 * Here callers get what `JSON.parse` gives, and a side table remembers what that loses.
 */
import { isObject, type JsonObject, MAX_DEPTH, someInside, tooDeep } from "./value.ts";

interface Spelling {
  /** Keys as the text had them, where JavaScript orders them otherwise. */
  order?: string[];
  /** Number literals that JavaScript would write otherwise, by key or index. */
  literals: Map<string, string>;
}

const spellings = new WeakMap<object, Spelling>();

// The lookahead keeps the `:05` of every timestamp from passing for a number.
const NUMBER_OR_INTEGER_KEY = /[:,[]\s*(-?\d[\d.eE+-]*)(?=\s*[,\]}])|"\d+"\s*:|\\u003\d/g;
const ESCAPE_QUOTE_OR_NUMBER = /\\.|"|-?\d[\d.eE+-]*/g;

const isRespelled = (literal: string): boolean => String(Number(literal)) !== literal;

/** A false alarm from inside a string only costs the slower parse. */
function mayLoseSpelling(text: string): boolean {
  for (const [, literal] of text.matchAll(NUMBER_OR_INTEGER_KEY)) {
    if (literal === undefined || isRespelled(literal)) return true;
  }
  return false;
}

/** Rewrites valid JSON so that `JSON.parse` loses nothing: `"a"` becomes `"sa"` and `1.0` `"n1.0"`. */
function tagScalars(text: string): string {
  let inString = false;
  return text.replace(ESCAPE_QUOTE_OR_NUMBER, (token) => {
    if (token !== '"') return inString ? token : `"n${token}"`;
    inString = !inString;
    return inString ? '"s' : '"';
  });
}

function recordSpelling(value: unknown, tagged: unknown): void {
  if (typeof value !== "object" || value === null) return;
  const keys: string[] = [];
  const literals = new Map<string, string>();
  for (const [taggedKey, member] of Object.entries(tagged as object)) {
    const key = Array.isArray(value) ? taggedKey : taggedKey.slice(1);
    const plain = (value as JsonObject)[key];
    keys.push(key);
    if (typeof plain !== "number") recordSpelling(plain, member);
    else if (isRespelled(member.slice(1))) literals.set(key, member.slice(1));
  }
  const isReordered = Object.keys(value).some((key, index) => key !== keys[index]);
  if (isReordered || literals.size > 0) {
    spellings.set(value, { order: isReordered ? keys : undefined, literals });
  }
}

/** `JSON.parse`, such that `stringifyExact` gives the same numbers and key order back. */
export function parseExact(text: string, maxDepth = MAX_DEPTH): unknown {
  return keepSpelling(JSON.parse(text), text, maxDepth);
}

/** Makes a value that `JSON.parse` gave for `text` into what `parseExact` would have given. */
export function keepSpelling(value: unknown, text: string, maxDepth = MAX_DEPTH): unknown {
  someInside(value, () => false, maxDepth);
  if (mayLoseSpelling(text)) recordSpelling(value, JSON.parse(tagScalars(text)));
  return value;
}

/** A member of an array or object. `literal` is set for a number with a spelling of its own. */
export type Member = [key: string, value: unknown, literal: string | undefined];

export function membersOf(container: object): Member[] {
  const spelling = spellings.get(container);
  const ownKeys = Array.isArray(container)
    ? Array.from(container.keys(), String)
    : Object.keys(container);
  const stillThere = spelling?.order?.filter((key) => Object.hasOwn(container, key));
  return (stillThere ? [...new Set([...stillThere, ...ownKeys])] : ownKeys).map((key) => {
    const value = (container as JsonObject)[key];
    const literal = spelling?.literals.get(key);
    // The caller may have changed the value since it was parsed.
    return [key, value, Object.is(Number(literal), value) ? literal : undefined];
  });
}

/** `{ ...base, ...overrides }`, keeping the spelling of both sides' numbers. */
export function mergeExact(base: JsonObject, overrides: JsonObject): JsonObject {
  const merged = { ...base, ...overrides };
  const literals = [base, overrides].flatMap((side) => [...(spellings.get(side)?.literals ?? [])]);
  if (literals.length > 0) spellings.set(merged, { literals: new Map(literals) });
  return merged;
}

/** A copy of an array or object with each member mapped, keeping its key order and number literals. */
export function mapExact(
  container: object,
  map: (key: string, value: unknown) => [string, unknown],
): object {
  const literals = new Map<string, string>();
  const entries = membersOf(container).map(([key, value, literal]) => {
    const entry = map(key, value);
    if (literal !== undefined) literals.set(entry[0], literal);
    return entry;
  });
  const copy = Array.isArray(container)
    ? entries.map(([, value]) => value)
    : Object.fromEntries(entries);
  if (spellings.has(container))
    spellings.set(copy, { order: entries.map(([key]) => key), literals });
  return copy;
}

/** Gives the spellings of `original` to a copy that has the same members, perhaps under other keys. */
export function copySpelling(original: object, copy: object): void {
  if (!spellings.has(original)) return;
  const names = Object.keys(copy);
  const renamed = new Map(Object.keys(original).map((key, index) => [key, names[index] as string]));
  const respelled = mapExact(original, (key) => [renamed.get(key) ?? key, null]);
  spellings.set(copy, spellings.get(respelled) as Spelling);
}

const HOLDS_PAIRS = new Set<unknown>(["Map", "Headers", "URLSearchParams"]);

/** Gives a form that JSON can hold to the built-in objects that it would write as `{}`. */
export function toPlain(value: unknown): unknown {
  if (!isObject(value)) return value;
  if (typeof value.toJSON === "function") return value.toJSON();
  if (value instanceof Error) return { ...value, name: value.name, message: value.message };
  if (value instanceof RegExp) return String(value);
  if (value instanceof ArrayBuffer) return [...new Uint8Array(value)];
  if (value instanceof Set) return [...value];
  if (!(Symbol.toStringTag in value && HOLDS_PAIRS.has(value[Symbol.toStringTag]))) return value;
  const pairs = [...(value as unknown as Iterable<[unknown, unknown]>)];
  const isLikeObject =
    pairs.every(([key]) => typeof key === "string") && new Map(pairs).size === pairs.length;
  return isLikeObject ? Object.fromEntries(pairs) : pairs;
}

function write(
  input: unknown,
  indent: string,
  quote: (text: string) => string,
  levelsLeft: number,
): string | undefined {
  const value = toPlain(input);
  if (typeof value === "string") return quote(value);
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (levelsLeft === 0) throw tooDeep("A JSON value");
  const isArray = Array.isArray(value);
  const members: string[] = [];
  for (const [key, member, literal] of membersOf(value)) {
    const text = literal ?? write(member, indent, quote, levelsLeft - 1);
    if (isArray) members.push(text ?? "null");
    else if (text !== undefined) members.push(`${quote(key)}:${indent && " "}${text}`);
  }
  const body =
    indent && members.length > 0
      ? `${`\n${members.join(",\n")}`.replaceAll("\n", `\n${indent}`)}\n`
      : members.join(",");
  return isArray ? `[${body}]` : `{${body}}`;
}

export const needsOwnWriter = (value: unknown): boolean =>
  typeof value === "object" ? value !== null && spellings.has(value) : typeof value === "bigint";

/** `JSON.stringify` that writes remembered spellings, and a bigint as its digits. */
export function stringifyExact(value: unknown, indent = "", maxDepth = MAX_DEPTH): string {
  const text = someInside(value, needsOwnWriter, maxDepth)
    ? write(value, indent, JSON.stringify, maxDepth)
    : JSON.stringify(value, undefined, indent);
  return text ?? "null";
}

/** A member as text: a string as it is, anything else as JSON, and a number with all its digits. */
export function memberAsText(object: JsonObject, key: string): string | undefined {
  const value = object[key];
  if (value === undefined || typeof value === "string") return value;
  return spellings.get(object)?.literals.get(key) ?? stringifyExact(value);
}

function isUnfitForJson(value: unknown): boolean {
  if (typeof value === "string") return !value.isWellFormed();
  if (typeof value === "object") return toPlain(value) !== value;
  return typeof value !== "number" && typeof value !== "boolean";
}

/** The value as plain JSON data with no lone surrogate. It is copied only if it has to change. */
export function toJsonData<T>(value: T): T {
  if (!someInside(value, isUnfitForJson)) return value;
  const text = write(value, "", (string) => JSON.stringify(string.toWellFormed()), MAX_DEPTH);
  return parseExact(text ?? "null") as T;
}
