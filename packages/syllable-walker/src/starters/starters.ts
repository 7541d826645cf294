import * as z from "zod";
import { check } from "../check.ts";
import { buildCorpus } from "../corpus/build.ts";
import type { Corpus } from "../corpus/corpus.ts";
import { getOrCreate } from "../memo.ts";
import { everydayWords } from "./everyday-words.ts";
import { minerals } from "./minerals.ts";
import { plants } from "./plants.ts";
import { rivers } from "./rivers.ts";
import { stars } from "./stars.ts";

const wordLists = { plants, stars, rivers, minerals };

export type StarterName = keyof typeof wordLists;
export const STARTER_NAMES: readonly StarterName[] = Object.keys(wordLists) as StarterName[];
export const DEFAULT_STARTER: StarterName = "plants";

/** A lone vowel may open a name, as in A·ra·lia. */
export const STARTER_OPTIONS = { minLength: 1 };

export const starterText = (name: StarterName): string => wordLists[name];

const built = new Map<StarterName, Corpus>();

/** A corpus made from a built-in, model-written word list. */
export function starterCorpus(name: StarterName): Corpus {
  const known = check(z.enum(STARTER_NAMES), name, "starter corpus");
  return getOrCreate(built, known, () => buildCorpus(starterText(known), STARTER_OPTIONS));
}

/** A starter's names are no English words, such as Malaria or Loser. */
export function starterExclusions(corpus: Corpus): readonly string[] {
  return [...built.values()].includes(corpus) ? everydayWords : [];
}
