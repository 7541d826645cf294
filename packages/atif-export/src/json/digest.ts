import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils";
import { membersOf } from "./exact.ts";

/** RFC 8785, except that a number which a double cannot hold keeps its digits. */
function canonical(value: unknown, literal?: string): string {
  if (literal !== undefined) {
    const isUnsafeInteger = /^-?\d+$/.test(literal) && !Number.isSafeInteger(value);
    if (isUnsafeInteger || !Number.isFinite(value)) return literal;
  }
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "null";
  const members = membersOf(value);
  if (Array.isArray(value)) return `[${members.map(([, item, text]) => canonical(item, text))}]`;
  members.sort(([a], [b]) => (a < b ? -1 : 1));
  return `{${members.map(([key, item, text]) => `${JSON.stringify(key)}:${canonical(item, text)}`)}}`;
}

export function digestJson(value: unknown): string {
  return bytesToHex(sha256(utf8ToBytes(canonical(value))));
}
