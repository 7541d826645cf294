import * as z from "zod";
import { check, checkLimit, preview, seedSchema, wholeNumber } from "../check.ts";
import type { Corpus } from "../corpus/corpus.ts";
import { SyllableWalkerError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { exp } from "../math/portable.ts";
import { Random } from "../math/random.ts";
import { positionOf } from "./groups.ts";
import { resolveParameters, type StepOptions, stepSchema } from "./parameters.ts";
import { type MoveTable, moveTable } from "./table.ts";

const walkSchema = stepSchema.extend({
  /** How many walks. Default 1. */
  count: wholeNumber(1, LIMITS.count).default(1),
  /** Moves in each walk, which then has one syllable more. Default 5. */
  steps: z.int().min(0).default(5),
  /** Default: any syllable within the length bounds. */
  start: z.string().optional(),
  seed: seedSchema.optional(),
});

export type WalkOptions = z.input<typeof walkSchema>;

/** Random walks between syllables whose features are close. */
export function walk(corpus: Corpus, options: WalkOptions = {}): string[][] {
  const settings = check(walkSchema, options, "walk");
  const { count, steps } = settings;
  checkLimit(count * (steps + 1), LIMITS.drawnSyllables, "walk: count × (steps + 1)");
  const table = moveTable(corpus, resolveParameters(settings));
  const start = settings.start === undefined ? undefined : positionOf(corpus, settings.start);
  checkCanStart(table);
  if (start !== undefined && !table.isEligible(start)) {
    const message = `the start ${preview(settings.start)} is outside the length bounds`;
    throw new SyllableWalkerError("no_eligible_start", message);
  }

  const random = new Random(settings.seed);
  return Array.from({ length: count }, (_, stream) => {
    random.startStream(stream);
    const path = table.walk(start ?? random.pick(table.eligible), steps, random);
    return path.map((position) => corpus.syllables[position] as string);
  });
}

export function checkCanStart(table: MoveTable): void {
  if (table.eligible.length === 0) {
    throw new SyllableWalkerError("no_eligible_start", "no syllable is within the length bounds");
  }
}

export interface NextMoves {
  /** The probability of repeating the syllable. */
  stay: number;
  /** Likeliest first, with ties in corpus order. */
  moves: { syllable: string; probability: number }[];
}

/** The exact distribution of one step. */
export function nextMoves(corpus: Corpus, syllable: string, options: StepOptions = {}): NextMoves {
  const table = moveTable(corpus, resolveParameters(check(stepSchema, options, "nextMoves")));
  const source = positionOf(corpus, check(z.string(), syllable, "nextMoves: syllable"));
  const { links, logTotal } = table.row(corpus.signatures[source] ?? 0);
  const moves = links
    .flatMap(({ from, to, logAffinity }) =>
      Array.from(table.eligible.subarray(from, to), (position) => ({
        position,
        logWeight: logAffinity + table.logWeight(position),
      })),
    )
    .sort((a, b) => unlessTied(b.logWeight - a.logWeight) || a.position - b.position)
    .map(({ position, logWeight }) => ({
      syllable: corpus.syllables[position] ?? "",
      probability: exp(logWeight - logTotal),
    }));
  return { stay: exp(table.logStay - logTotal), moves };
}

/** Costs of 0.2 + 0.4 and 0.3 + 0.3 differ only by rounding. */
const unlessTied = (difference: number): number => (Math.abs(difference) < 1e-12 ? 0 : difference);
