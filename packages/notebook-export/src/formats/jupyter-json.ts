import type { ChunkWriter } from "../bytes.ts";
import { forEachLine } from "./text.ts";

/** Text that is written as an array of its lines. */
export class Lines {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export type Json = null | boolean | number | string | Lines | readonly Json[] | JsonObject;
export type JsonObject = { readonly [key: string]: Json };

/** For objects whose keys are not known in advance. All keys are ASCII and none is a number. */
export function sortKeys(object: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(object).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/**
 * Writes JSON in Jupyter's layout: a one-space indent, and text as arrays of lines. Jupyter also
 * sorts keys; callers list them in that order, which saves a sort for each object.
 */
export function writeJson(
  out: ChunkWriter,
  value: Json,
  newline: string,
  repair: (text: string) => string,
): void {
  if (typeof value !== "object" || value === null) {
    out.write(typeof value === "string" ? JSON.stringify(repair(value)) : String(value));
    return;
  }
  const inner = `${newline} `;
  const isList = value instanceof Lines || Array.isArray(value);
  const opening = isList ? "[" : "{";
  let separator = opening;
  if (value instanceof Lines) {
    forEachLine(repair(value.text), (line) => {
      out.write(separator + inner + JSON.stringify(line));
      separator = ",";
    });
  } else if (Array.isArray(value)) {
    for (const item of value) {
      out.write(separator + inner);
      writeJson(out, item, inner, repair);
      separator = ",";
    }
  } else {
    const object = value as JsonObject;
    for (const key of Object.keys(object)) {
      out.write(`${separator}${inner}"${key}": `);
      writeJson(out, object[key] ?? null, inner, repair);
      separator = ",";
    }
  }
  out.write((separator === opening ? opening : newline) + (isList ? "]" : "}"));
}
