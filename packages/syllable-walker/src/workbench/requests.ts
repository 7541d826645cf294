import * as z from "zod";
import { seedSchema, wholeNumber } from "../check.ts";
import { ALPHABET_NAMES, alphabetSchema, compose } from "../corpus/alphabet.ts";
import { combineProfile } from "../names/combine.ts";
import { likedNames } from "../names/generate.ts";
import { styleSchema } from "../names/render.ts";
import { shapeSchema } from "../names/rules.ts";
import { selectSchema } from "../names/select.ts";
import { bound, moveSchema, PROFILE_NAMES } from "../walk/parameters.ts";
import { thresholdSchema } from "../walk/reach.ts";

/** Lower than the library's, because one request holds up all the others. */
export const REQUEST_LIMITS = {
  bodyBytes: 2 ** 20,
  textBodyBytes: 20 * 2 ** 20,
  count: 200_000,
  /** Syllables in all the walks of one request. */
  walkedSyllables: 200_000,
  namesMilliseconds: 5000,
} as const;

const orAbsent = <Schema extends z.ZodType>(schema: Schema) =>
  schema
    .nullish()
    .transform((value) => value ?? undefined)
    .optional();

/** Becomes part of a file name. */
const fileSafe = z
  .string()
  .trim()
  .overwrite(compose)
  .regex(
    /^[\p{L}\p{N}_](?!.*\.\.)[\p{L}\p{M}\p{N}_ .+-]*$/u,
    "expected letters, digits and _ . + - or spaces, with no / or ..",
  )
  .refine((name) => Buffer.byteLength(name) <= 100, "expected at most 100 bytes");

/** A form sends an empty field where a program would send none. */
const unlessBlank = (schema: z.ZodString) =>
  z
    .string()
    .trim()
    .nullish()
    .transform((text) => text || undefined)
    .pipe(schema.optional())
    .optional();

const holder = z.string().trim().min(1, "expected a holder's id").max(200);
const label = unlessBlank(z.string().max(200));
const count = wholeNumber(1, REQUEST_LIMITS.count);
const seed = orAbsent(seedSchema);
const include = z.boolean().default(true);

export const patchRequest = z.object({
  patch: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["a", "b"]))
    .default("a"),
});
export const holderRequest = z.object({ lock_holder_id: unlessBlank(holder) });
const guardedPatch = patchRequest.extend(holderRequest.shape);
const lockRequest = z.object({ session_id: fileSafe, lock_holder_id: holder });

const ruleFields = shapeSchema.shape;
const moveFields = moveSchema.shape;
const moves = {
  profile: orAbsent(moveFields.profile),
  max_flips: moveFields.maxFlips,
  temperature: moveFields.temperature,
  frequency_weight: moveFields.frequencyWeight,
};

export const requestSchemas = {
  runs: z.object({ patch: patchRequest.shape.patch.unwrap().optional() }),
  "build-run": z.object({
    patch: patchRequest.shape.patch.unwrap().optional(),
    text: z.string(),
    label,
    language: unlessBlank(z.string()),
    alphabet: z
      .union(
        [z.enum(ALPHABET_NAMES), alphabetSchema],
        `expected ${ALPHABET_NAMES.join(", ")} or an alphabet`,
      )
      .optional(),
    min_length: ruleFields.minLength,
    max_length: ruleFields.maxLength,
  }),
  "load-corpus": guardedPatch.extend({ run_id: fileSafe }),
  stats: z.object({}),
  walk: guardedPatch.extend({
    ...moves,
    count: count.default(2),
    steps: wholeNumber(0, REQUEST_LIMITS.walkedSyllables).default(5),
    start: unlessBlank(z.string()),
    neighbor_limit: bound,
    min_length: bound.default(2),
    max_length: bound.default(5),
    seed,
  }),
  "reach-syllables": patchRequest.extend({ profile: z.enum(PROFILE_NAMES) }),
  reach: patchRequest.extend({ ...moves, threshold: thresholdSchema }),
  combine: guardedPatch.extend({
    ...moves,
    profile: combineProfile,
    syllables: z
      .union([z.number(), z.array(z.number())], "expected a number or a list of numbers")
      .default(2),
    count: count.default(10_000),
    seed,
  }),
  select: guardedPatch.extend({
    ...selectSchema.pick({ mode: true, order: true, unique: true }).shape,
    name_class: z.string().default("first_name"),
    count: count.default(100),
    seed,
  }),
  names: patchRequest.extend({
    ...moves,
    count: count.default(10),
    seed,
    name_class: unlessBlank(z.string()),
    syllables: ruleFields.syllables,
    min_length: ruleFields.minLength,
    max_length: ruleFields.maxLength,
    prefix: ruleFields.prefix,
    suffix: ruleFields.suffix,
    pattern: unlessBlank(z.string().max(1000)),
    exclude: z.array(z.string()).optional(),
    blocklist: z.array(z.string()).optional(),
    min_distance: ruleFields.minDistance,
    max_consonants: ruleFields.maxConsonants,
    style: styleSchema,
    /** Reads this run in place of the patch's. */
    run_id: unlessBlank(fileSafe),
    template: unlessBlank(z.string().max(1000)),
    like: likedNames.optional(),
    allow_rude: ruleFields.allowRude,
  }),
  export: patchRequest,
  package: holderRequest.extend({
    name: fileSafe.default("corpus-package"),
    version: fileSafe.default("0.1.0"),
    include_walks_a: include,
    include_walks_b: include,
    include_candidates: include,
    include_selections: include,
    /** Your own lists by title, each added as `names/TITLE.txt`. */
    names: z.record(fileSafe, z.array(z.string())).optional(),
  }),
  analysis: patchRequest,
  "name-classes": z.object({}),
  "rebuild-reach-cache": guardedPatch.extend({ run_id: unlessBlank(fileSafe) }),
  "save-session": holderRequest.extend({
    label,
    session_id: unlessBlank(fileSafe),
    repair_from_session_id: unlessBlank(fileSafe),
    settings: z.record(z.string(), z.unknown()).optional(),
  }),
  sessions: z.object({}),
  "load-session": z.object({
    session_id: fileSafe,
    lock_holder_id: orAbsent(holder),
    force_lock: z.boolean().default(false),
  }),
  "session-lock/heartbeat": lockRequest,
  "session-lock/release": lockRequest,
};

export type WorkbenchRoute = keyof typeof requestSchemas;
export type WorkbenchRequest<Route extends WorkbenchRoute> = z.input<
  (typeof requestSchemas)[Route]
>;
export type Checked<Route extends WorkbenchRoute> = z.output<(typeof requestSchemas)[Route]>;
export type PatchName = "a" | "b";

type CamelCase<Key> = Key extends `${infer Word}_${infer Rest}`
  ? `${Word}${Capitalize<Rest>}`
  : Key;
type RouteField = "patch" | "lock_holder_id" | "run_id";
type Options<Request> = {
  [Key in keyof Omit<Request, RouteField> as CamelCase<Key>]: Request[Key];
};

/** The fields of a request that are options of the engine, under the engine's names. */
export function optionsOf<Request extends object>(request: Request): Options<Request> {
  const options = Object.entries(request)
    .filter(([key]) => !["patch", "lock_holder_id", "run_id"].includes(key))
    .map(([key, value]) => [key.replace(/_(.)/, (_, letter) => letter.toUpperCase()), value]);
  return Object.fromEntries(options);
}
