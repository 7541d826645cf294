import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { measureReach, nextMoves, PROFILES, walk } from "../index.ts";
import { anyBounds, anyCorpus, anyMoves, exactStep, misfit } from "../testing/brute-force.ts";
import { failureOf, harbour } from "../testing/fixtures.ts";

test("one step's odds are those of the pairwise definition", () => {
  const property = fc.property(
    anyCorpus,
    anyMoves,
    anyBounds,
    fc.nat(),
    (corpus, moves, bounds, pick) => {
      const source = pick % corpus.syllables.length;
      const start = corpus.syllables[source];
      const exact = exactStep(corpus, source, { ...moves, ...bounds });
      const next = nextMoves(corpus, start, { ...moves, ...bounds });
      expect(next.moves).toHaveLength(exact.size - 1);
      for (const { syllable, probability } of [
        ...next.moves,
        { syllable: start, probability: next.stay },
      ]) {
        expect(probability).toBeCloseTo(exact.get(syllable), 8);
      }
    },
  );
  fc.assert(property, { numRuns: 400 });
});

test("reach and perplexity are those of the pairwise definition", () => {
  const property = fc.property(
    anyCorpus,
    anyMoves,
    fc.constantFrom(0.001, 0.037),
    (corpus, moves, threshold) => {
      const steps = corpus.syllables.map((_, source) => exactStep(corpus, source, moves));
      const rows = corpus.syllables.map((syllable, target) => ({
        syllable,
        frequency: corpus.frequencies[target],
        reachability: steps.filter(
          (step, source) => source !== target && step.get(syllable) > threshold,
        ).length,
      }));
      const perplexity = (step) =>
        Math.exp([...step.values()].reduce((sum, p) => (p ? sum - p * Math.log(p) : sum), 0));
      const reach = measureReach(corpus, { ...moves, threshold });
      expect(reach.pairs).toBe(rows.reduce((sum, row) => sum + row.reachability, 0));
      expect(Math.abs(reach.reach - reach.pairs / rows.length)).toBeLessThanOrEqual(0.5);
      expect(reach.unique_reachable).toBe(rows.filter((row) => row.reachability).length);
      expect(reach.syllables).toEqual(
        rows.toSorted((a, b) => b.reachability - a.reachability).slice(0, reach.reach),
      );
      expect(reach.perplexity).toBeCloseTo(
        steps.reduce((sum, step) => sum + perplexity(step), 0) / steps.length,
        6,
      );
    },
  );
  fc.assert(property);
});

describe("sampled steps fit the exact distribution", () => {
  const source = harbour.syllables.indexOf("ter");
  const sample = (options) =>
    walk(harbour, { ...options, start: "ter", steps: 1, count: 40_000, seed: 7 }).map(
      ([, next]) => next,
    );

  test.each([
    ...Object.values(PROFILES),
    { ...PROFILES.ritual, minLength: 3, maxLength: 4 },
    { ...PROFILES.ritual, neighborLimit: 30 },
    { maxFlips: 3, temperature: 0.0001, frequencyWeight: 5, neighborLimit: 12 },
  ])("%o", (options) => {
    expect(misfit(sample(options), exactStep(harbour, source, options))).toBeLessThan(4);
  });

  test("also late in one long walk", () => {
    const [path] = walk(harbour, { profile: "ritual", steps: 400_000, seed: 7 });
    const afterSource = path.filter((_, step) => path[step - 1] === "ter");
    expect(afterSource.length).toBeGreaterThan(500);
    expect(misfit(afterSource, exactStep(harbour, source, PROFILES.ritual))).toBeLessThan(4);
  });

  test("and do not fit one whose temperature is a fifth higher", () => {
    const warmer = exactStep(harbour, source, { ...PROFILES.dialect, temperature: 0.84 });
    expect(misfit(sample(PROFILES.dialect), warmer)).toBeGreaterThan(4);
  });
});

test("starts are uniform within the length bounds", () => {
  const eligible = harbour.syllables.filter((syllable) => syllable.length === 4);
  const starts = walk(harbour, {
    steps: 0,
    count: 10_000,
    minLength: 4,
    maxLength: 4,
    seed: 1,
  }).flat();
  expect(misfit(starts, new Map(eligible.map((one) => [one, 1 / eligible.length])))).toBeLessThan(
    4,
  );
});

test("a seed gives these walks on every platform", () => {
  expect(
    walk(harbour, { seed: 1, count: 2, steps: 3, profile: "goblin" }).join(" "),
  ).toMatchInlineSnapshot(`"mid,cop,red,ried shel,ser,ligh,terns"`);
  expect(walk(harbour, { seed: "1" })).toEqual(walk(harbour, { seed: 1 }));
});

test("neighbouring seeds share no walks", () => {
  const walks = [1, 2].flatMap((seed) => walk(harbour, { seed, count: 50, steps: 8 }));
  expect(new Set(walks.map(String)).size).toBe(100);
});

test("a named profile overrides the three parameters, and a start is found in any case", () => {
  expect(nextMoves(harbour, "TER", { profile: "clerical", temperature: 9 })).toEqual(
    nextMoves(harbour, "ter", PROFILES.clerical),
  );
});

test.each([
  [{ temperature: 0 }, /^invalid_option: walk: temperature.*got 0/],
  [{ temperature: Number.NaN }, /^invalid_option.*temperature.*got NaN/],
  [{ frequencyWeight: 1e9 }, /^limit_exceeded.*frequencyWeight: the limit is 100/],
  [{ maxFlips: 4 }, /above the radius \(3\)/],
  [{ flipCosts: [1] }, /expected 12 costs/],
  [
    { profile: "elvish" },
    /expected one of clerical, dialect, goblin, ritual, custom \(got "elvish"\)/,
  ],
  [{ steps: 1e12 }, /^limit_exceeded.*the limit is 20000000/],
  [{ count: 1.5 }, /count: expected a whole number/],
  [{ minLength: 5, maxLength: 4 }, /minimum length \(5\) is above/],
  [{ minLength: 30 }, /^no_eligible_start/],
  [{ start: "ter", minLength: 4 }, /^no_eligible_start.*"ter"/],
  [{ start: "zzz" }, /^unknown_syllable.*"zzz"/],
  [{ temprature: 1 }, /temprature/],
])("refuses %o", (options, message) => {
  expect(failureOf(() => walk(harbour, options))).toMatch(message);
});

test("refuses a text in place of a corpus", () => {
  expect(failureOf(() => walk("some text"))).toMatch(
    /^invalid_corpus: expected a corpus from buildCorpus/,
  );
});
