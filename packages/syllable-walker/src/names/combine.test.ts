import { describe, expect, test } from "vitest";
import { buildCorpus, combine, fullNames, PROFILES, renderName, select } from "../index.ts";
import { exactStep, misfit } from "../testing/brute-force.ts";
import { failureOf, harbour } from "../testing/fixtures.ts";

describe("combine", () => {
  test.each([
    [-4, [1 / 2, 1 / 2]],
    [0.5, [1 / 3, 2 / 3]],
    [undefined, [1 / 4, 3 / 4]],
  ])("flat draws at weight %s follow %j", (frequencyWeight, [ka, ro]) => {
    const drawn = combine(buildCorpus("ka ro ro ro"), { frequencyWeight, seed: 1 });
    const odds = new Map(
      Object.entries({ kaka: ka * ka, karo: ka * ro, roka: ro * ka, roro: ro * ro }),
    );
    expect(
      misfit(
        drawn.map(({ name }) => name),
        odds,
      ),
    ).toBeLessThan(4);
  });

  test("a walk-based pair is a uniform start and one exact step, within 2 to 5 letters", () => {
    const corpus = buildCorpus("ka ka ro tan strength lin mor mor eb");
    const starts = corpus.syllables.filter((syllable) => syllable.length <= 5);
    const odds = starts.flatMap((start) => {
      const step = exactStep(corpus, corpus.syllables.indexOf(start), {
        ...PROFILES.ritual,
        maxLength: 5,
      });
      return [...step].map(([next, probability]) => [start + next, probability / starts.length]);
    });
    const drawn = combine(corpus, { profile: "ritual", seed: 1 });
    expect(
      misfit(
        drawn.map(({ name }) => name),
        new Map(odds),
      ),
    ).toBeLessThan(4);
  });

  test.each(["flat", "dialect"])("%s makes `count` of each size, in list order", (profile) => {
    const made = combine(harbour, { profile, syllables: [3, 1], count: 2 });
    expect(made.map(({ syllables }) => syllables.length)).toEqual([3, 3, 1, 1]);
  });

  test("refuses more candidates than the limit", () => {
    expect(failureOf(() => combine(harbour, { count: 1e6, syllables: [2, 3] }))).toMatch(
      /^limit_exceeded/,
    );
  });
});

describe("select", () => {
  const candidate = (name, ...features) => ({
    name,
    syllables: [name.slice(0, 2), name.slice(2)],
    features: Object.fromEntries(features.map((feature) => [feature, true])),
  });
  const pool = [
    candidate("strak", "ends_with_stop", "starts_with_heavy_cluster", "contains_liquid"),
    candidate("mino", "contains_nasal", "ends_with_vowel"),
    candidate("mino", "contains_nasal", "ends_with_vowel"),
    candidate("alva", "starts_with_vowel", "ends_with_vowel"),
  ];
  const ranking = (options) =>
    select(pool, options).selected.map(({ rank, name, score }) => `${rank} ${name} ${score}`);

  test("hard mode rejects for the first discouraged feature, and reports the shortfall", () => {
    const { selected, shortfall, statistics } = select(pool, { count: 5 });
    expect(selected[1].evaluation).toEqual({
      preferred_hits: ["ends_with_vowel"],
      tolerated_hits: ["contains_nasal"],
      discouraged_hits: [],
      rejection_reason: null,
    });
    expect([shortfall, statistics.rejection_reasons]).toEqual([
      3,
      { starts_with_heavy_cluster: 1 },
    ]);
  });

  test("soft mode charges ten a feature, and repeats stay only when asked", () => {
    expect(ranking({ mode: "soft" })).toEqual(["1 alva 2", "2 mino 1", "3 strak -19"]);
    expect(ranking({ unique: false })).toEqual(["1 alva 2", "2 mino 1", "3 mino 1"]);
  });

  test("random order shuffles only within a score", () => {
    const candidates = combine(harbour, { count: 500, seed: 1 });
    const pick = (options, key) =>
      select(candidates, { count: 500, ...options }).selected.map((one) => one[key]);
    const random = { order: "random", seed: 2 };
    expect(pick(random, "score")).toEqual(pick({}, "score"));
    expect(pick(random, "name")).not.toEqual(pick({}, "name"));
    expect(pick(random, "name")).toEqual(pick(random, "name"));
  });

  test("refuses a misspelt mode", () => {
    expect(failureOf(() => select(pool, { mode: "hrad" }))).toMatch(
      /mode: expected one of hard, soft/,
    );
  });
});

test("names are rendered in three styles, and paired up to the shorter list", () => {
  expect([renderName("élan"), renderName("Elan", "upper"), renderName("ELAN", "lower")]).toEqual([
    "Élan",
    "ELAN",
    "elan",
  ]);
  expect(renderName("𐐨𐑋")).toBe("𐐀𐑋");
  expect(fullNames(["ana", "bo", "cy"], ["dorn", "eld"])).toEqual(["Ana Dorn", "Bo Eld"]);
});
