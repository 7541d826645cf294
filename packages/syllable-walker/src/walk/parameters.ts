import * as z from "zod";
import { checkLengthRange, wholeNumber } from "../check.ts";
import { FEATURES, SIGNATURE_COUNT } from "../corpus/features.ts";
import { SyllableWalkerError } from "../errors.ts";
import { memoize } from "../memo.ts";

export const PROFILES = {
  clerical: { maxFlips: 1, temperature: 0.3, frequencyWeight: 1 },
  dialect: { maxFlips: 2, temperature: 0.7, frequencyWeight: 0 },
  goblin: { maxFlips: 2, temperature: 1.5, frequencyWeight: -0.5 },
  ritual: { maxFlips: 3, temperature: 2.5, frequencyWeight: -1 },
} as const;

export type ProfileName = keyof typeof PROFILES;
export const PROFILE_NAMES = Object.keys(PROFILES) as ProfileName[];

export const DEFAULT_COSTS = {
  flipCosts: [0.2, 1.5, 2, 0.7, 0.7, 0.3, 0.3, 0.2, 0.2, 0.3, 0.4, 0.6] as readonly number[],
  inertia: 0.5,
  radius: 3,
};

const cost = z.number().min(-1000).max(1000);

/** What makes one move likelier than another. */
export const moveSchema = z.strictObject({
  /** A named profile overrides `maxFlips`, `temperature` and `frequencyWeight`. */
  profile: z.enum([...PROFILE_NAMES, "custom"]).optional(),
  /** The most features that one move may change. Default 2. */
  maxFlips: wholeNumber(1, FEATURES.length).optional(),
  /** Higher makes costly moves likelier. Default 0.7. */
  temperature: z.number().positive().min(1e-9).max(1e9).optional(),
  /** Above 0 favours common syllables, below 0 rare ones. Default 0. */
  frequencyWeight: z.number().min(-100).max(100).optional(),
  /** The cost of changing each of the 12 features, in the order of `FEATURES`. */
  flipCosts: z
    .array(cost)
    .refine((costs) => costs.length === 12, "expected 12 costs")
    .readonly()
    .optional(),
  /** The cost of staying on a syllable. Default 0.5. */
  inertia: cost.optional(),
  /** How many features a neighbour may differ by. Default 3. */
  radius: wholeNumber(1, FEATURES.length).optional(),
});

export const bound = z.int().min(1).nullish();

/** Adds which syllables a move may reach. Each bound is off when null. */
export const stepSchema = moveSchema.extend({
  minLength: bound,
  maxLength: bound,
  /** Keeps the first so many neighbours in corpus order, as the Python tool does. It starves the walk. */
  neighborLimit: bound,
});

export type MoveOptions = z.input<typeof moveSchema>;
export type StepOptions = z.input<typeof stepSchema>;

export interface WalkParameters extends Readonly<Required<Omit<MoveOptions, "profile">>> {
  readonly minLength: number;
  readonly maxLength: number;
  readonly neighborLimit: number;
}

export function resolveParameters(options: StepOptions): WalkParameters {
  const { profile = "custom" } = options;
  const chosen = profile === "custom" ? options : PROFILES[profile];
  const parameters = {
    maxFlips: chosen.maxFlips ?? Math.min(PROFILES.dialect.maxFlips, options.radius ?? Infinity),
    temperature: chosen.temperature ?? PROFILES.dialect.temperature,
    frequencyWeight: chosen.frequencyWeight ?? PROFILES.dialect.frequencyWeight,
    flipCosts: options.flipCosts ?? DEFAULT_COSTS.flipCosts,
    inertia: options.inertia ?? DEFAULT_COSTS.inertia,
    radius: options.radius ?? DEFAULT_COSTS.radius,
    minLength: options.minLength ?? 0,
    maxLength: options.maxLength ?? Infinity,
    neighborLimit: options.neighborLimit ?? Infinity,
  };
  checkLengthRange(parameters.minLength, parameters.maxLength);
  if (parameters.maxFlips > parameters.radius) {
    throw new SyllableWalkerError(
      "invalid_option",
      `the maximum number of flips (${parameters.maxFlips}) is above the radius (${parameters.radius})`,
    );
  }
  return parameters;
}

/** The summed cost of each set of flipped features, indexed by the XOR of two signatures. */
export const flipCostTable = memoize((flipCosts: readonly number[]): Float64Array => {
  const sums = new Float64Array(SIGNATURE_COUNT);
  for (let flips = 1; flips < SIGNATURE_COUNT; flips++) {
    const highest = 31 - Math.clz32(flips);
    sums[flips] = (sums[flips - (1 << highest)] ?? 0) + (flipCosts[highest] ?? 0);
  }
  return sums;
});
