import * as z from "zod";
import { check, checkLimit, seedSchema, wholeNumber } from "../check.ts";
import type { Corpus } from "../corpus/corpus.ts";
import { type Features, signatureOfName, unpackFeatures } from "../corpus/features.ts";
import { SyllableWalkerError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { Random } from "../math/random.ts";
import { firstAbove } from "../math/weights.ts";
import { checkCorpus } from "../walk/groups.ts";
import {
  PROFILE_NAMES,
  resolveParameters,
  type StepOptions,
  stepSchema,
} from "../walk/parameters.ts";
import { moveTable } from "../walk/table.ts";
import { checkCanStart } from "../walk/walk.ts";
import { syllableCounts } from "./rules.ts";

export interface Candidate {
  name: string;
  syllables: string[];
  features: Features;
}

export const combineProfile = z.enum(["flat", ...PROFILE_NAMES, "custom"]).default("flat");

const optionsSchema = stepSchema.extend({
  /** `flat`, the default, draws syllables independently. Any other walks among those of 2 to 5 letters. */
  profile: combineProfile,
  /** A count, or a list of them. Default 2. */
  syllables: syllableCounts.default([2]),
  /** Candidates for each syllable count. Default 10,000. */
  count: wholeNumber(1, LIMITS.count).default(10_000),
  seed: seedSchema.optional(),
});

export type CombineOptions = z.input<typeof optionsSchema>;

/** Draws the corpus positions of one name. */
type Drawer = (random: Random, size: number) => number[];

/** Joins syllables with no regard for how they meet. For finished names, use `generateNames`. */
export function combine(corpus: Corpus, options: CombineOptions = {}): Candidate[] {
  const { profile, syllables, count, seed, ...moves } = check(optionsSchema, options, "combine");
  checkLimit(count * syllables.length, LIMITS.count, "combine: count × syllable counts");
  checkCorpus(corpus);
  const draw =
    profile === "flat"
      ? flatDrawer(corpus, moves.frequencyWeight)
      : walkDrawer(corpus, { ...moves, profile });

  const random = new Random(seed);
  const candidates: Candidate[] = [];
  for (const size of syllables) {
    for (let made = 0; made < count; made++) {
      random.startStream(candidates.length);
      candidates.push(candidateAt(corpus, draw(random, size)));
    }
  }
  return candidates;
}

export function candidateAt(corpus: Corpus, positions: readonly number[]): Candidate {
  const syllables = positions.map((position) => corpus.syllables[position] ?? "");
  const signature = signatureOfName(positions.map((position) => corpus.signatures[position] ?? 0));
  return { name: syllables.join(""), syllables, features: unpackFeatures(signature) };
}

/** Running sums of each syllable's weight in flat mode. */
export function flatSums(corpus: Corpus, frequencyWeight = 1): Float64Array {
  const share = Math.min(1, Math.max(0, frequencyWeight));
  let sum = 0;
  return Float64Array.from(corpus.frequencies, (frequency) => {
    sum += 1 - share + share * frequency;
    return sum;
  });
}

function flatDrawer(corpus: Corpus, frequencyWeight?: number): Drawer {
  const sums = flatSums(corpus, frequencyWeight);
  const total = sums.at(-1) ?? 0;
  if (total === 0) {
    const message = "every frequency is 0, so a flat draw needs a frequency weight below 1";
    throw new SyllableWalkerError("no_eligible_start", message);
  }
  return (random, size) =>
    Array.from({ length: size }, () => firstAbove(sums, random.fraction() * total));
}

function walkDrawer(corpus: Corpus, options: StepOptions): Drawer {
  const { minLength = 2, maxLength = 5 } = options;
  const table = moveTable(corpus, resolveParameters({ ...options, minLength, maxLength }));
  checkCanStart(table);
  return (random, size) => table.walk(random.pick(table.eligible), size - 1, random);
}
