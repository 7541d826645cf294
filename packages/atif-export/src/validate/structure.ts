/**
 * Compiles the zod schemas into plain checks, so that the format is described once.
 * Parsing with zod itself would copy the whole document, and would skip an object's rules
 * as soon as one of its fields is wrong.
 */
import * as z from "zod";
import { isObject, type JsonObject, MAX_DEPTH, tooDeep } from "../json/value.ts";
import { canonicalMediaType } from "../media-type.ts";
import {
  audioSourceSchema,
  contentPartSchema,
  imageSourceSchema,
  MAX_SUBAGENT_DEPTH,
  SCHEMA_VERSIONS,
  trajectorySchema,
} from "../schema.ts";
import type { Walk } from "./findings.ts";
import { FIELD_VERSIONS, OBJECT_RULES } from "./rules.ts";
import {
  type Check,
  checkBoolean,
  checkString,
  enumCheck,
  LONE_SURROGATE,
  mismatch,
  numberCheck,
} from "./scalars.ts";

function checkAt(key: string | number, check: Check, value: unknown, walk: Walk): unknown {
  walk.path.push(key);
  const checked = check(value, walk);
  walk.path.pop();
  return checked;
}

function scanFreeForm(value: unknown, walk: Walk, depth: number): void {
  if (typeof value === "string") checkString(value, walk);
  else if (typeof value === "number") {
    if (Math.abs(value) > Number.MAX_SAFE_INTEGER) walk.sawUnsafeNumber = true;
  } else if (typeof value === "object" && value !== null) {
    if (depth === MAX_DEPTH) {
      walk.path.length -= depth;
      throw tooDeep(walk.pointer());
    }
    for (const key in value) {
      walk.path.push(key);
      if (walk.strict && !key.isWellFormed()) walk.report("S6", LONE_SURROGATE);
      scanFreeForm((value as JsonObject)[key], walk, depth + 1);
      walk.path.pop();
    }
  }
}

const checkFreeForm: Check = (value, walk) => {
  if (!isObject(value)) return mismatch(walk, "an object", value);
  scanFreeForm(value, walk, 0);
  return value;
};

function arrayCheck(checkItem: Check): Check {
  return (value, walk) => {
    if (!Array.isArray(value)) return mismatch(walk, "an array", value);
    let items: unknown[] = value;
    for (let index = 0; index < value.length; index++) {
      const checked = checkAt(index, checkItem, value[index], walk);
      if (checked === value[index]) continue;
      if (items === value) items = [...value];
      items[index] = checked;
    }
    return items;
  };
}

function objectCheck(schema: z.ZodObject): Check {
  const shape = Object.entries<z.ZodType>(schema.shape);
  const versions = FIELD_VERSIONS.get(schema) ?? {};
  const fields = new Map(
    shape.map(([key, field]) => [key, { check: compile(field), since: versions[key] ?? 0 }]),
  );
  const required = shape
    .filter(([, field]) => !(field instanceof z.ZodOptional))
    .map(([key]) => key);
  const applyRules = OBJECT_RULES.get(schema);
  return (value, walk) => {
    if (!isObject(value)) return mismatch(walk, "an object", value);
    let object = value;
    for (const key in value) {
      const member = value[key];
      if (member === undefined) continue;
      const field = fields.get(key);
      if (!field) {
        walk.report("R9", "unknown field; custom data belongs in an extra object", key);
        continue;
      }
      if (walk.strict && member !== null) walk.requireVersion(field.since, key, key);
      const checked = checkAt(key, field.check, member, walk);
      if (checked !== member) object = { ...object, [key]: checked };
    }
    for (const key of required) {
      if (value[key] === undefined) walk.report("R10", "the field is required", key);
    }
    applyRules?.(object as never, walk, value);
    return object;
  };
}

/** The fields of any part, so that one in the wrong kind of part breaks R8 rather than R10. */
function partCheck(): Check {
  const type = z.enum(["text", "image", "audio"]);
  const anyKind = (source: z.ZodType): Check =>
    objectCheck(z.object({ type, text: z.string().nullish(), source: source.nullish() }));
  const withImage = anyKind(imageSourceSchema);
  const withAudio = anyKind(audioSourceSchema);
  return (value, walk) => {
    if (!isObject(value)) return mismatch(walk, "an object", value);
    const mediaType = isObject(value.source) ? value.source.media_type : undefined;
    const kind = typeof mediaType === "string" ? canonicalMediaType(mediaType).split("/")[0] : "";
    const sourceKind = kind === "audio" || kind === "image" ? kind : value.type;
    const part = (sourceKind === "audio" ? withAudio : withImage)(value, walk);
    if (value.type === "text") {
      if (value.text == null) walk.report("R8", "a text part needs text", "text");
      if (value.source != null) walk.report("R8", "a text part has no source", "source");
    } else if (value.type === "image" || value.type === "audio") {
      if (value.text != null) walk.report("R8", `an ${value.type} part has no text`, "text");
      if (value.source == null || sourceKind !== value.type) {
        walk.report("R8", `an ${value.type} part needs an ${value.type} source`, "source");
      }
    }
    const isAudio = value.type === "audio";
    walk.requireVersion(isAudio ? 8 : 6, isAudio ? "an audio part" : "a content part");
    return part;
  };
}

/** Every union in the format is a string or one other thing. */
function stringOr(other: z.core.$ZodType): Check {
  const checkOther = compile(other);
  const isList = other instanceof z.ZodArray;
  return (value, walk) => {
    if (typeof value === "string") return checkString(value, walk);
    if (isList && !Array.isArray(value)) return mismatch(walk, "a string or an array", value);
    return checkOther(value, walk);
  };
}

function compile(schema: z.core.$ZodType): Check {
  if (schema === trajectorySchema) return checkTrajectory;
  if (schema === contentPartSchema) return partCheck();
  if (schema instanceof z.ZodOptional) return compile(schema.unwrap());
  if (schema instanceof z.ZodNullable) {
    const check = compile(schema.unwrap());
    return (value, walk) => (value === null ? null : check(value, walk));
  }
  if (schema instanceof z.ZodString) return checkString;
  if (schema instanceof z.ZodBoolean) return checkBoolean;
  if (schema instanceof z.ZodNumber) {
    return numberCheck(schema.format === "safeint", schema.minValue ?? Number.NEGATIVE_INFINITY);
  }
  if (schema instanceof z.ZodEnum) {
    const isAudioType = schema === audioSourceSchema.shape.media_type;
    return enumCheck(schema.options, isAudioType ? canonicalMediaType : undefined);
  }
  if (schema instanceof z.ZodRecord) return checkFreeForm;
  if (schema instanceof z.ZodArray) return arrayCheck(compile(schema.element));
  if (schema instanceof z.ZodObject) return objectCheck(schema);
  if (schema instanceof z.ZodUnion && schema.options[1]) return stringOr(schema.options[1]);
  throw new TypeError(`The validator has no check for a ${schema._zod.def.type} schema.`);
}

let checkTrajectoryFields: Check | undefined;

export function checkTrajectory(value: unknown, walk: Walk): unknown {
  if (walk.versions.length > MAX_SUBAGENT_DEPTH) {
    throw tooDeep("The chain of subagents", MAX_SUBAGENT_DEPTH);
  }
  checkTrajectoryFields ??= objectCheck(trajectorySchema);
  const declared = isObject(value) ? value.schema_version : undefined;
  const minor = (SCHEMA_VERSIONS as readonly unknown[]).indexOf(declared);
  walk.versions.push(minor === -1 ? SCHEMA_VERSIONS.length - 1 : minor);
  const trajectory = checkTrajectoryFields(value, walk);
  walk.versions.pop();
  return trajectory;
}
