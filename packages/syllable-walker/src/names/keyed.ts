import type { Corpus } from "../corpus/corpus.ts";
import { Random } from "../math/random.ts";
import { distribution, firstAbove } from "../math/weights.ts";
import { getOrCreate, getRecent, memoize } from "../memo.ts";
import { createNameFilter } from "./filter.ts";
import { EDGE, lexiconOf, type Role, roleAt } from "./lexicon.ts";
import { type Piece, piecesFor, type Tier, tiersFor } from "./pieces.ts";
import type { NameRules } from "./rules.ts";

// The walk favours likely names, so different keys would often collide. These draws are nearly even
// over a much larger set of names. Users store what keys give: no constant here may change.

/** Two keys should share a name less often than once in this many pairs. */
const WANTED_ODDS = 70_000;
const SURVEY_DRAWS = 40_000;
/** How much of a syllable's weight in the walk it keeps. Endings carry the flavour of a word list. */
const BIAS: Record<Role, number> = { opener: 0.5, middle: 0.5, closer: 1, whole: 0 };

interface Sampler {
  readonly tier: Tier;
  /** One try, with the chance of drawing it. Undefined if its syllables do not join. */
  draw(random: Random): { path: Piece[]; chance: number } | undefined;
}

function createSampler(corpus: Corpus, rules: NameRules, tier: Tier, counts: number[]): Sampler {
  const lexicon = lexiconOf(corpus);
  const pools = new Map<Role, { pieces: Piece[]; sums: readonly number[]; logTotal: number }>();
  const shapes = counts.map((count) =>
    Array.from({ length: count }, (_, place) =>
      getOrCreate(pools, roleAt(place, count), (role) => {
        const pieces = piecesFor(role, corpus, rules, tier);
        const bias = corpus.parts ? 0 : BIAS[role];
        return { pieces, ...distribution(pieces.map(({ logWeight }) => bias * logWeight)) };
      }),
    ),
  );
  const byShape = distribution(
    shapes.map((shape) => shape.reduce((sum, { logTotal }) => sum + logTotal, 0)),
  ).sums;
  const share = (sums: readonly number[], at: number): number =>
    (sums[at] ?? 0) - (at > 0 ? (sums[at - 1] ?? 0) : 0);
  return {
    tier,
    draw(random) {
      const shape = firstAbove(byShape, random.fraction());
      const path: Piece[] = [];
      let chance = share(byShape, shape);
      let tail = EDGE;
      for (const { pieces, sums } of shapes[shape] ?? []) {
        const at = firstAbove(sums, random.fraction());
        const piece = pieces[at];
        if (!piece) return undefined;
        const isJudged = path.length > 0 && tier.support > 0;
        if (isJudged && lexicon.advance(tail, piece.letters.slice(0, 2), tier.support) < 0)
          return undefined;
        tail = lexicon.advance(tail, piece.letters, 0);
        chance *= share(sums, at);
        path.push(piece);
      }
      return { path, chance };
    },
  };
}

/** One in how many pairs of accepted draws are the same, as estimated from a fixed sample. */
function oddsOf(sampler: Sampler, corpus: Corpus, rules: NameRules): number {
  const random = new Random(0);
  const filter = createNameFilter(corpus, rules, sampler.tier, new Set());
  let accepted = 0;
  let chances = 0;
  for (let draw = 0; draw < SURVEY_DRAWS; draw++) {
    const drawn = sampler.draw(random);
    if (!drawn || !filter(drawn.path)) continue;
    accepted++;
    chances += drawn.chance;
  }
  return accepted === 0 ? 0 : (accepted * accepted) / (SURVEY_DRAWS * chances);
}

/** The strictest tier and fewest syllables that reach the wanted odds, or else the best odds. */
function chooseSampler(corpus: Corpus, rules: NameRules, mayGrow: boolean): Sampler {
  const counts = [...rules.syllables];
  const choices = mayGrow ? [counts, [...counts, Math.max(...counts) + 1]] : [counts];
  const tiers = tiersFor(corpus).map((tier) => ({ ...tier, isPlain: true }));
  // The tiers of a corpus of parts differ in nothing else.
  if (corpus.parts) tiers.length = 1;
  const surveyed: { sampler: Sampler; odds: number }[] = [];
  for (const syllables of choices) {
    for (const tier of tiers) {
      const sampler = createSampler(corpus, rules, tier, syllables);
      const odds = oddsOf(sampler, corpus, rules);
      if (odds >= WANTED_ODDS) return sampler;
      surveyed.push({ sampler, odds });
    }
  }
  return surveyed.reduce((best, next) => (next.odds > best.odds ? next : best)).sampler;
}

const CACHED_SAMPLERS = 8;
const samplersOf = memoize((_: Corpus) => new Map<string, Sampler>());

/** Gives a function that makes one try at a name. `mayGrow` allows it one more syllable. */
export function evenDraws(
  corpus: Corpus,
  rules: NameRules,
  mayGrow: boolean,
): (random: Random) => string | undefined {
  // Exclusions play no part in choosing the tier, so that refusing a name changes no other key's.
  const shape = { ...rules, excluded: new Set<string>(), blocked: undefined, pattern: undefined };
  const key = JSON.stringify([shape, mayGrow]);
  const sampler = getRecent(samplersOf(corpus), key, CACHED_SAMPLERS, () =>
    chooseSampler(corpus, shape, mayGrow),
  );
  const filter = createNameFilter(corpus, rules, sampler.tier, new Set());
  return (random) => {
    const drawn = sampler.draw(random);
    return drawn && filter(drawn.path);
  };
}
