import * as z from "zod";
import { check } from "../check.ts";
import { buildCorpus } from "../corpus/build.ts";
import type { Corpus, Parts } from "../corpus/corpus.ts";
import { getOrCreate } from "../memo.ts";
import { everydayCompounds, everydayWords } from "./everyday-words.ts";
import { feminine, japanese, masculine, norse } from "./given-names.ts";
import { minerals } from "./minerals.ts";
import { dwarves, elves, orcs } from "./peoples.ts";
import { plants } from "./plants.ts";
import { rivers } from "./rivers.ts";
import { stars } from "./stars.ts";
import { italianSurnames, slavicSurnames, surnames } from "./surnames.ts";
import { towns } from "./towns.ts";

/** Each is a list of words, or the parts that its names are made of. */
const lists = {
  plants,
  stars,
  rivers,
  minerals,
  feminine,
  masculine,
  norse,
  japanese,
  surnames,
  "italian-surnames": italianSurnames,
  "slavic-surnames": slavicSurnames,
  towns,
  elves,
  dwarves,
  orcs,
};

export type StarterName = keyof typeof lists;
export const STARTER_NAMES: readonly StarterName[] = Object.keys(lists) as StarterName[];
export const DEFAULT_STARTER: StarterName = "plants";

/** A lone vowel may open a name, as in A·ra·lia. */
export const STARTER_OPTIONS = { minLength: 1 };

const nameSchema = z.enum(STARTER_NAMES);
const built = new Map<StarterName, Corpus>();

/** A corpus made from a built-in, model-written list. */
export function starterCorpus(name: StarterName): Corpus {
  const known = check(nameSchema, name, "starter corpus");
  return getOrCreate(built, known, () => {
    const list = lists[known];
    return typeof list === "string"
      ? { ...buildCorpus(list, STARTER_OPTIONS), exclude: everydayWords }
      : fromParts(list);
  });
}

function fromParts(list: Record<keyof Parts, string>): Corpus {
  const { openers, middles, closers } = list;
  const split = (text: string): string[] => text.split(/\s+/);
  return {
    ...buildCorpus([openers, middles, closers], { ...STARTER_OPTIONS, split }),
    words: [],
    exclude: everydayCompounds,
    parts: { openers: split(openers), middles: split(middles), closers: split(closers) },
  };
}
