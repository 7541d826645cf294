import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { ALPHABETS } from "./corpus/alphabet.ts";
import { signatureOf } from "./corpus/features.ts";
import { onsetSplitter } from "./corpus/onset.ts";
import { loadHyphenation } from "./hyphenation.ts";
import {
  analyze,
  buildCorpus,
  FEATURES,
  fromAnnotated,
  generateNames,
  measureReach,
  nextMoves,
  select,
} from "./index.ts";
import { candidateAt, flatSums } from "./names/combine.ts";
import { seal } from "./runs/hashes.ts";
import { failureOf, outsideData } from "./testing/fixtures.ts";

function reference(ctx) {
  const json = outsideData(ctx, "corpus.json");
  const expected = JSON.parse(outsideData(ctx, "expected.json"));
  return { json, corpus: fromAnnotated(JSON.parse(json)), expected };
}

/** The same value, with every number allowed a relative error of 1e-9. */
function approximately(value) {
  if (typeof value === "number") {
    return { asymmetricMatch: (actual) => Math.abs(actual - value) <= 1e-9 * Math.abs(value) };
  }
  if (Array.isArray(value)) return value.map(approximately);
  if (typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, approximately(item)]));
}

const candidatesOf = ({ corpus, expected }) =>
  expected.names.map(({ syllables }) =>
    candidateAt(
      corpus,
      syllables.map((one) => corpus.syllables.indexOf(one)),
    ),
  );

describe("agrees with pipeworks-namegen-lexicon 0.1.2", () => {
  test("on the corpus and its features", (ctx) => {
    const { json, corpus, expected } = reference(ctx);
    expect(createHash("sha256").update(json).digest("hex")).toBe(expected.corpus.sha256);
    expect(corpus.syllables).toHaveLength(expected.corpus.syllables);
    expect(new Set(corpus.signatures).size).toBe(expected.corpus.signatures);
    expect(corpus.syllables.map((one) => signatureOf(one, ALPHABETS.latin))).toEqual(
      corpus.signatures,
    );
  });

  test("on 80 one-step distributions", (ctx) => {
    const { corpus, expected } = reference(ctx);
    expect(expected.transitions).toHaveLength(80);
    for (const row of expected.transitions) {
      const custom = {
        maxFlips: row.max_flips,
        temperature: row.temperature,
        frequencyWeight: row.frequency_weight,
      };
      const { stay, moves } = nextMoves(corpus, row.start, {
        ...(row.profile === "custom" ? custom : { profile: row.profile }),
        minLength: row.min_length,
        maxLength: row.max_length,
        neighborLimit: row.neighbor_limit,
      });
      const top = moves.slice(0, 6).map(({ syllable, probability }) => [syllable, probability]);
      expect([moves.length, stay, top], JSON.stringify(row)).toEqual(
        approximately([row.candidates, row.stay, row.top]),
      );
      const bits = [stay, ...moves.map((move) => move.probability)].reduce(
        (sum, p) => sum - p * Math.log2(p),
        0,
      );
      expect(Math.abs(bits - row.entropy_bits)).toBeLessThan(1e-9);
    }
  });

  test.for(["clerical", "dialect", "goblin", "ritual"])("on the reach of %s", (profile, ctx) => {
    const { corpus, expected } = reference(ctx);
    const { top, ...figures } = expected.reach[profile];
    const reach = measureReach(corpus, { profile, top: 10 });
    expect(reach).toMatchObject(figures);
    expect(reach.syllables.map((row) => [row.syllable, row.reachability])).toEqual(top);
  });

  test("on flat draws", (ctx) => {
    const { corpus, expected } = reference(ctx);
    for (const { frequency_weight, probabilities } of expected.flat) {
      const sums = flatSums(corpus, frequency_weight);
      for (const [syllable, probability] of Object.entries(probabilities)) {
        const place = corpus.syllables.indexOf(syllable);
        expect((sums[place] - sums[place - 1]) / sums.at(-1)).toEqual(approximately(probability));
      }
    }
  });

  test("on metrics and their summary", (ctx) => {
    const { corpus, expected } = reference(ctx);
    const { summary, terrain, ...metrics } = analyze(corpus);
    const flat = Object.entries(terrain).flatMap(([axis_name, { score, label, ...poles }]) => [
      [`${axis_name}_score`, score],
      [`${axis_name}_label`, label],
      [`${axis_name}_exemplars`, { axis_name, ...poles }],
    ]);
    expect({ ...metrics, terrain: Object.fromEntries(flat) }).toEqual(
      approximately(expected.metrics),
    );
    expect(summary).toEqual(expected.analysis);
  });

  test("on each name's features and verdicts", (ctx) => {
    const data = reference(ctx);
    for (const [place, candidate] of candidatesOf(data).entries()) {
      const { name, true_features, verdicts } = data.expected.names[place];
      expect([candidate.name, FEATURES.filter((one) => candidate.features[one])]).toEqual([
        name,
        true_features,
      ]);
      for (const [nameClass, modes] of Object.entries(verdicts)) {
        for (const [mode, verdict] of Object.entries(modes)) {
          const { selected, statistics } = select([candidate], { nameClass, mode });
          expect(selected[0]?.score ?? Object.keys(statistics.rejection_reasons)[0]).toBe(verdict);
        }
      }
    }
  });

  test("on selections", (ctx) => {
    const data = reference(ctx);
    for (const { name_class, mode, count, names, statistics } of data.expected.selections) {
      const selection = select(candidatesOf(data), { nameClass: name_class, mode, count });
      expect(selection.selected.map(({ name }) => name)).toEqual(names);
      expect(selection.statistics).toEqual(statistics);
    }
  });

  test("on normalising", (ctx) => {
    for (const [piece, result] of reference(ctx).expected.normalise) {
      const build = () => buildCorpus("word", { alphabet: "a-z", split: () => [piece] });
      if (result === null) expect(failureOf(build), piece).toMatch(/^empty_corpus/);
      else expect(build().syllables).toEqual([result]);
    }
  });

  test("on the onset rule", (ctx) => {
    for (const [word, pieces] of Object.entries(reference(ctx).expected.onset_split)) {
      expect(onsetSplitter(ALPHABETS.latin)(word)).toEqual(pieces);
    }
  });

  test.for(["en_US", "de_DE"])("on at least 95%% of hyphenations in %s", async (language, ctx) => {
    const words = Object.entries(reference(ctx).expected.hyphenation[language]);
    const split = await loadHyphenation(language);
    const agreed = words.filter(([word, cut]) => split(word).join("-") === cut);
    expect(agreed.length / words.length).toBeGreaterThanOrEqual(0.95);
  });

  test("on manifest hashes", (ctx) => {
    const { input_payload, output_payload, ...hashes } = reference(ctx).expected.hashes;
    expect(seal(input_payload, output_payload)).toEqual(hashes);
  });
});

test.for(["alice-en.txt", "verwandlung-de.txt"])("%s gives 10,000 distinct names", (file, ctx) => {
  const corpus = buildCorpus(outsideData(ctx, file));
  expect(new Set(generateNames({ corpus, count: 10_000, seed: 1 }).names).size).toBe(10_000);
});
