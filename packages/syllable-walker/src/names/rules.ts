import * as z from "zod";
import { checkLengthRange, preview, wholeNumber } from "../check.ts";
import { letterCount, spellingOf } from "../corpus/alphabet.ts";
import type { Corpus } from "../corpus/corpus.ts";
import { FEATURES } from "../corpus/features.ts";
import { messageOf, SyllableWalkerError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { moveSchema, resolveParameters, type WalkParameters } from "../walk/parameters.ts";
import { blocklistPattern, defaultPattern } from "./blocklist.ts";
import { bitsWith, type NameClassInput, resolveNameClass } from "./classes.ts";

const isIterable = (value: unknown): boolean =>
  typeof value === "object" && value !== null && Symbol.iterator in value;

const letters = wholeNumber(1, LIMITS.letters);
const syllableCount = wholeNumber(1, LIMITS.syllablesPerName);
export const wordList = z.preprocess(
  (list: Iterable<string>) => (isIterable(list) ? [...list] : list),
  z.array(z.string()),
);

export const syllableCounts = z
  .union([z.number(), z.array(z.number()).readonly()], "expected a number or a list of numbers")
  .transform((counts) => [counts].flat())
  .pipe(z.array(syllableCount).min(1).max(LIMITS.syllablesPerName));

export const shapeSchema = z.strictObject({
  /** Sets the syllable counts, rules out the discouraged features and favours the preferred. */
  nameClass: z.custom<NameClassInput>().optional(),
  /** A count, or a list of counts to choose among. Default: the class's range, or 2 and 3. */
  syllables: syllableCounts.optional(),
  /** In letters. Default 5, or less for names of one syllable. */
  minLength: letters.optional(),
  /** In letters. Default 10, or more where the other options need it. */
  maxLength: letters.optional(),
  prefix: z.string().max(LIMITS.letters).default(""),
  suffix: z.string().max(LIMITS.letters).default(""),
  /** Must match the name, in any letter case. */
  pattern: z.union([z.instanceof(RegExp), z.string().max(1000)]).optional(),
  /** Names already taken. */
  exclude: wordList.default([]),
  /** No name contains one of these. Default: `defaultBlocklist(corpus.language)`. */
  blocklist: wordList.optional(),
  /** The fewest edits between a name and any source word, from 0 to 3. Default 1. */
  minDistance: wholeNumber(0, 3).default(1),
  /** The most consonants in a row. Default 3, or 4 for a corpus of parts. */
  maxConsonants: letters.optional(),
  /** Keeps names that only sound rude. Default: false, unless `blocklist` is empty. */
  allowRude: z.boolean().optional(),
});

/** A name never stays on a syllable, so staying has no cost to set. */
export const ruleSchema = moveSchema.omit({ inertia: true }).extend(shapeSchema.shape);
export type CheckedRules = z.output<typeof ruleSchema>;

/** The options with defaults filled in, and words spelt as the corpus spells them. */
export interface NameRules {
  readonly walk: WalkParameters;
  readonly syllables: readonly number[];
  readonly minLength: number;
  readonly maxLength: number;
  readonly prefix: string;
  readonly suffix: string;
  readonly preferred: number;
  readonly discouraged: number;
  readonly pattern: RegExp | undefined;
  readonly excluded: ReadonlySet<string>;
  readonly blocked: RegExp | undefined;
  readonly allowRude: boolean;
  readonly minDistance: number;
  readonly maxConsonants: number;
}

/** Parts were written to fit each other, so the walk may step between any two. */
const PARTS_WALK = { maxFlips: FEATURES.length, radius: FEATURES.length, temperature: 4 };

export function resolveRules(corpus: Corpus, options: CheckedRules): NameRules {
  const { fold } = spellingOf(corpus.alphabet);
  const { parts } = corpus;
  const nameClass =
    options.nameClass === undefined ? undefined : resolveNameClass(options.nameClass);
  const [fewest, most] = parts
    ? partsToFill(options.minLength)
    : (nameClass?.syllable_range ?? syllablesToFill(options.minLength));
  const syllables =
    options.syllables ?? Array.from({ length: most - fewest + 1 }, (_, n) => fewest + n);
  const blocked = options.blocklist
    ? blocklistPattern(options.blocklist, corpus.alphabet)
    : defaultPattern(corpus);
  const { maxFlips = options.radius, radius, temperature } = options;
  const moves = parts && {
    maxFlips: maxFlips ?? PARTS_WALK.maxFlips,
    radius: radius ?? PARTS_WALK.radius,
    temperature: temperature ?? PARTS_WALK.temperature,
  };
  const prefix = resolveAffix(options.prefix, "prefix", corpus, blocked);
  const suffix = resolveAffix(options.suffix, "suffix", corpus, blocked);
  const maxLength =
    options.maxLength ??
    Math.max(
      parts ? 11 : 10,
      3 * Math.max(...syllables),
      letterCount(prefix + suffix) + 5,
      (options.minLength ?? 0) + 2,
    );
  const minLength = options.minLength ?? Math.min(syllables.includes(1) ? 3 : 5, maxLength);
  checkLengthRange(minLength, maxLength);
  return {
    walk: resolveParameters({ ...options, ...moves, minLength: null, maxLength: null }),
    syllables,
    minLength,
    maxLength,
    prefix,
    suffix,
    preferred: nameClass ? bitsWith(nameClass, "preferred") : 0,
    discouraged: nameClass ? bitsWith(nameClass, "discouraged") : 0,
    pattern: options.pattern === undefined ? undefined : compilePattern(options.pattern),
    excluded: new Set(options.exclude.map(fold).concat(corpus.exclude ?? [])),
    blocked,
    allowRude: options.allowRude ?? options.blocklist?.length === 0,
    minDistance: options.minDistance,
    maxConsonants: options.maxConsonants ?? (parts ? 4 : 3),
  };
}

/** Two or three syllables, unless names must be longer than those tend to be. */
function syllablesToFill(minLength = 0): [number, number] {
  const most = Math.min(LIMITS.syllablesPerName, Math.max(3, Math.ceil(minLength / 2.5)));
  return [most - 1, most];
}

function partsToFill(minLength = 0): [number, number] {
  const most = Math.min(LIMITS.syllablesPerName, Math.max(2, Math.ceil(minLength / 4)));
  return [Math.max(2, most - 1), most];
}

function resolveAffix(
  affix: string,
  option: string,
  { alphabet }: Corpus,
  blocked?: RegExp,
): string {
  const { fold, isInAlphabet } = spellingOf(alphabet);
  const folded = fold(affix);
  const refuse = (cause: string): never => {
    throw new SyllableWalkerError("invalid_option", `${option}: ${cause} (got ${preview(affix)})`);
  };
  if (folded !== "" && !isInAlphabet(folded)) refuse(`expected letters from "${alphabet.letters}"`);
  if (blocked?.test(folded)) refuse("it contains a word of the blocklist, so every name would");
  return folded;
}

export function compilePattern(pattern: RegExp | string): RegExp {
  // The g and y flags would make each test start where the last one ended.
  if (pattern instanceof RegExp)
    return new RegExp(pattern, `${pattern.flags.replace(/[giy]/g, "")}i`);
  try {
    return new RegExp(pattern, "iu");
  } catch (cause) {
    throw new SyllableWalkerError("invalid_option", `pattern: ${messageOf(cause)}`, { cause });
  }
}
