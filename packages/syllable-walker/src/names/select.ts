import * as z from "zod";
import { check, seedSchema, wholeNumber } from "../check.ts";
import { FEATURES, type Feature } from "../corpus/features.ts";
import { LIMITS } from "../limits.ts";
import { Random } from "../math/random.ts";
import { getOrCreate } from "../memo.ts";
import { type NameClass, type NameClassInput, resolveNameClass } from "./classes.ts";
import type { Candidate } from "./combine.ts";

export interface Evaluation {
  preferred_hits: Feature[];
  tolerated_hits: Feature[];
  discouraged_hits: Feature[];
  rejection_reason: Feature | "syllable_count_out_of_range" | null;
}

export interface SelectedName extends Candidate {
  score: number;
  rank: number;
  evaluation: Evaluation;
}

export interface Selection {
  /** Whether there are as many names as were asked for. */
  ok: boolean;
  selected: SelectedName[];
  /** How many fewer names there are than were asked for. */
  shortfall: number;
  /** Over all the candidates, repeats included. */
  statistics: {
    total_evaluated: number;
    admitted: number;
    rejected: number;
    rejection_reasons: Record<string, number>;
    score_distribution: Record<string, number>;
  };
}

export const selectSchema = z.strictObject({
  /** A discouraged feature rejects a name (`hard`, the default) or costs it 10 points (`soft`). */
  mode: z.enum(["hard", "soft"]).default("hard"),
  /** The order of names with equal scores. Default `alphabetical`. */
  order: z.enum(["alphabetical", "random"]).default("alphabetical"),
  /** Whether a name may be selected only once. Default true. */
  unique: z.boolean().default(true),
  /** Default `first_name`. */
  nameClass: z.custom<NameClassInput>().default("first_name"),
  /** Default 100. */
  count: wholeNumber(1, LIMITS.count).default(100),
  seed: seedSchema.optional(),
});

export type SelectOptions = z.input<typeof selectSchema>;

const DISCOURAGED_PENALTY = 10;

type Scored = { candidate: Candidate; score: number; evaluation: Evaluation };

/** Scores candidates against a name class and keeps the best. */
export function select(candidates: readonly Candidate[], options: SelectOptions = {}): Selection {
  const { count, mode, order, unique, seed, ...rest } = check(selectSchema, options, "select");
  const nameClass = resolveNameClass(rest.nameClass);
  const admitted: Scored[] = [];
  const reasons: Record<string, number> = {};
  const scores: Record<string, number> = {};
  for (const candidate of candidates) {
    const evaluation = evaluate(candidate, nameClass, mode);
    const { preferred_hits, discouraged_hits, rejection_reason: reason } = evaluation;
    if (reason) {
      reasons[reason] = (reasons[reason] ?? 0) + 1;
      continue;
    }
    const score = preferred_hits.length - DISCOURAGED_PENALTY * discouraged_hits.length;
    scores[score] = (scores[score] ?? 0) + 1;
    admitted.push({ candidate, score, evaluation });
  }

  let ranked = admitted.toSorted((a, b) => b.score - a.score || byName(a.candidate, b.candidate));
  if (unique) ranked = firstOfEachName(ranked);
  if (order === "random")
    ranked = new Random(seed).shuffled(ranked).sort((a, b) => b.score - a.score);
  const selected = ranked.slice(0, count).map(({ candidate, score, evaluation }, place) => ({
    ...candidate,
    score,
    rank: place + 1,
    evaluation,
  }));
  return {
    ok: selected.length === count,
    selected,
    shortfall: count - selected.length,
    statistics: {
      total_evaluated: candidates.length,
      admitted: admitted.length,
      rejected: candidates.length - admitted.length,
      rejection_reasons: reasons,
      score_distribution: scores,
    },
  };
}

function evaluate(candidate: Candidate, nameClass: NameClass, mode: "hard" | "soft"): Evaluation {
  const evaluation: Evaluation = {
    preferred_hits: [],
    tolerated_hits: [],
    discouraged_hits: [],
    rejection_reason: null,
  };
  const [fewest, most] = nameClass.syllable_range;
  if (candidate.syllables.length < fewest || candidate.syllables.length > most) {
    return { ...evaluation, rejection_reason: "syllable_count_out_of_range" };
  }
  for (const feature of FEATURES) {
    if (!candidate.features[feature]) continue;
    evaluation[`${nameClass.features[feature] ?? "tolerated"}_hits`].push(feature);
  }
  if (mode === "hard") evaluation.rejection_reason = evaluation.discouraged_hits[0] ?? null;
  return evaluation;
}

// Not localeCompare, whose order depends on the platform.
const byName = (a: Candidate, b: Candidate): number =>
  Number(a.name > b.name) - Number(a.name < b.name);

function firstOfEachName(ranked: readonly Scored[]): Scored[] {
  const firsts = new Map<string, Scored>();
  for (const scored of ranked) getOrCreate(firsts, scored.candidate.name, () => scored);
  return [...firsts.values()];
}
