import * as z from "zod";
import { check, seedSchema, wholeNumber } from "../check.ts";
import { LIMITS } from "../limits.ts";
import { Random } from "../math/random.ts";
import { DEFAULT_STARTER } from "../starters/starters.ts";
import { applyStyle, styleSchema } from "./render.ts";
import { resolveRules, ruleSchema, wordList } from "./rules.ts";
import { soundsRude } from "./screen.ts";
import type { NameStream } from "./search.ts";
import { type CorpusInput, parseTemplate, resolveCorpus } from "./template.ts";
import { namesFor, wholeNames } from "./whole-names.ts";

export interface GeneratedNames {
  /** Whether there are as many names as were asked for. */
  ok: boolean;
  names: string[];
  /** Present when there are fewer names than were asked for. */
  shortfall?: {
    missing: number;
    /** `space_exhausted`: no other name exists. `search_limit`: any others are too rare to find. */
    reason: "space_exhausted" | "search_limit";
    message: string;
  };
}

export const nameFields = {
  /** A corpus, or the name of a starter corpus. Default `plants`. */
  corpus: z.custom<CorpusInput>().default(DEFAULT_STARTER),
  /** Your own corpora, by the names that the template's slots use. */
  corpora: z.record(z.string(), z.custom<CorpusInput>()).default({}),
  /** Fixed text with slots, as in `"{feminine} {surnames}"`. `{}` stands for `corpus`. */
  template: z.string().max(1000).optional(),
  seed: seedSchema.optional(),
  /** Default `title`. */
  style: styleSchema,
};

export const likedNames = z.array(z.string().max(200)).max(LIMITS.liked);

const optionsSchema = ruleSchema.extend({
  ...nameFields,
  /** Default 10. */
  count: wholeNumber(1, LIMITS.count).default(10),
  /** Each new name keeps the start or the end of one of these. */
  like: wordList
    .pipe(likedNames)
    .transform((names) => names.filter((name) => name.trim()))
    .default([]),
});

export type GenerateNamesOptions = z.input<typeof optionsSchema>;

/** Distinct, pronounceable names that are no word of the source. */
export function generateNames(options: GenerateNamesOptions = {}): GeneratedNames {
  const { count, seed, template, like, ...rest } = check(optionsSchema, options, "generateNames");
  const random = new Random(seed);
  if (template !== undefined)
    return take(count, wholeNames(parseTemplate(template, rest), like, random), (name) => name);

  const corpus = resolveCorpus(rest.corpus);
  const rules = resolveRules(corpus, rest);
  // Screened after the search, so that a new stem drops its names and moves no others.
  return take(count, namesFor({ corpus, rules }, like, random), (name) =>
    rules.allowRude || !soundsRude(name)
      ? applyStyle(name, rest.style, corpus.alphabet.locale)
      : undefined,
  );
}

function take(
  count: number,
  stream: NameStream,
  finish: (name: string) => string | undefined,
): GeneratedNames {
  const names: string[] = [];
  let dropped = 0;
  while (names.length < count) {
    const next = stream.next();
    if (next.done) {
      const cause = next.value
        ? "the corpus has no others that fit"
        : "others that fit are too rare to find";
      const rude = dropped > names.length ? `, and ${dropped} sounded rude` : "";
      const shortfall = {
        missing: count - names.length,
        reason: next.value ? "space_exhausted" : "search_limit",
        message: `found ${names.length} of ${count} names: ${cause}${rude}. Loosen the options, or use a longer text`,
      } as const;
      return { ok: false, names, shortfall };
    }
    const name = finish(next.value);
    if (name) names.push(name);
    else dropped++;
  }
  return { ok: true, names };
}
