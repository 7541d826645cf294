import * as z from "zod";
import { check, seedSchema, wholeNumber } from "../check.ts";
import type { Corpus } from "../corpus/corpus.ts";
import { LIMITS } from "../limits.ts";
import { Random, type Seed } from "../math/random.ts";
import { DEFAULT_STARTER, type StarterName, starterCorpus } from "../starters/starters.ts";
import { checkCorpus } from "../walk/groups.ts";
import { createNameFilter, type NameFilter } from "./filter.ts";
import { tiersFor } from "./pieces.ts";
import { applyStyle, type NameStyle, styleSchema } from "./render.ts";
import { type NameRuleOptions, resolveRules, ruleFields } from "./rules.ts";
import { NameSpace } from "./space.ts";

export interface GenerateNamesOptions extends NameRuleOptions {
  /** A corpus, or the name of a starter corpus. Default `plants`. */
  corpus?: Corpus | StarterName;
  /** Default 10. */
  count?: number;
  seed?: Seed;
  /** Default `title`. */
  style?: NameStyle;
}

export interface GeneratedNames {
  names: string[];
  /** Present when there are fewer names than were asked for. */
  shortfall?: {
    missing: number;
    /** `space_exhausted`: no other name exists. `search_limit`: any others are too rare to find. */
    reason: "space_exhausted" | "search_limit";
    message: string;
  };
}

const optionsSchema = z.strictObject({
  ...ruleFields,
  corpus: z.custom<Corpus | StarterName>().default(DEFAULT_STARTER),
  count: wholeNumber(1, LIMITS.count).default(10),
  seed: seedSchema.optional(),
  style: styleSchema,
});

/** Distinct, pronounceable names that are no word of the source. */
export function generateNames(options: GenerateNamesOptions = {}): GeneratedNames {
  const {
    corpus: source,
    count,
    seed,
    style,
    ...ruleOptions
  } = check(optionsSchema, options, "generateNames");
  const corpus = typeof source === "string" ? starterCorpus(source) : source;
  checkCorpus(corpus);
  const rules = resolveRules(corpus, ruleOptions);
  const found = new Set<string>();
  const random = new Random(seed);

  let isExhausted = false;
  for (const tier of tiersFor(corpus)) {
    if (found.size === count) break;
    const filter = createNameFilter(corpus, rules, tier, found);
    isExhausted = collect(new NameSpace(corpus, rules, tier), { found, count, filter, random });
  }

  const names = Array.from(found, (name) => applyStyle(name, style));
  if (names.length === count) return { names };
  const cause = isExhausted
    ? "the corpus has no others that fit"
    : "others that fit are too rare to find";
  return {
    names,
    shortfall: {
      missing: count - names.length,
      reason: isExhausted ? "space_exhausted" : "search_limit",
      message: `found ${names.length} of ${count} names: ${cause}. Loosen the options, or use a longer text`,
    },
  };
}

interface Search {
  readonly found: Set<string>;
  readonly count: number;
  readonly filter: NameFilter;
  readonly random: Random;
}

/** Drawing starts with `draws` in hand, and each new name earns back `refund` of them. */
interface Patience {
  readonly draws: number;
  readonly refund: number;
}

const BRISK: Patience = { draws: 20_000, refund: 10 };
const DOGGED: Patience = { draws: 150_000, refund: 200 };
/** Grows with the names found, since listing the last few is far cheaper than drawing them. */
const sweepSteps = (found: number): number => 500_000 + 20 * found;

/**
 * Draws while that pays, then lists what is left, or draws on if there is too much to list.
 * No budget depends on `count`, so asking for more names extends the same list.
 * Returns whether the whole space was seen.
 */
function collect(space: NameSpace, search: Search): boolean {
  const { found, count, filter, random } = search;
  draw(space, search, BRISK);
  if (found.size === count) return false;

  const rest = new Set<string>();
  const isComplete = space.sweep(sweepSteps(found.size), (path) => {
    const name = filter(path);
    if (name) rest.add(name);
  });
  // A partial sweep's names share their first syllables, so they come last.
  if (!isComplete) draw(space, search, DOGGED);
  for (const name of random.shuffled(rest)) {
    if (found.size < count) found.add(name);
  }
  return isComplete;
}

function draw(
  space: NameSpace,
  { found, count, filter, random }: Search,
  patience: Patience,
): void {
  for (let left = patience.draws; left > 0 && found.size < count; left--) {
    const path = space.draw(random);
    const name = path && filter(path);
    if (!name) continue;
    found.add(name);
    left = Math.min(patience.draws, left + patience.refund);
  }
}
