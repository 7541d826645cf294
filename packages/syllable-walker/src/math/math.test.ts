import * as fc from "fast-check";
import { expect, test } from "vitest";
import { misfit } from "../testing/brute-force.ts";
import "../testing/fixtures.ts";
import { exp, log, roundHalfEven } from "./portable.ts";
import { Random } from "./random.ts";
import { fillAliases } from "./weights.ts";

test("exp and log agree with the engine's to a few units in the last place", () => {
  const property = fc.property(
    fc.integer({ min: -7e8, max: 7e8 }),
    fc.constantFrom(1e6, 1e9),
    (n, scale) => {
      const power = Math.exp(n / scale);
      expect(Math.abs(exp(n / scale) - power)).toBeLessThanOrEqual(5e-16 * power);
      expect(Math.abs(log(power) - Math.log(power))).toBeLessThanOrEqual(
        5e-16 * Math.abs(Math.log(power)),
      );
    },
  );
  fc.assert(property, { numRuns: 2000 });
  expect([exp(0), exp(-Infinity), log(1), log(0)]).toEqual([1, 0, 0, -Infinity]);
});

test.each([
  [0.5, 0, 0],
  [1.5, 0, 2],
  [2.5, 0, 2],
  [6.25, 1, 6.2],
  [18.75, 1, 18.8],
  [0.0625, 3, 0.062],
  [0.35, 1, 0.3],
  [2.51, 0, 3],
])("%f to %i decimals is %f", (value, decimals, rounded) => {
  expect(roundHalfEven(value, decimals)).toBe(rounded);
});

test("the first draws of neighbouring seeds and streams are uniform and unrelated", () => {
  const digit = (seed, stream) => {
    const random = new Random(seed);
    random.startStream(stream);
    return Math.floor(random.fraction() * 6);
  };
  const pairs = new Map(Array.from({ length: 36 }, (_, pair) => [pair, 1 / 36]));
  const draws = (second) => Array.from({ length: 5000 }, (_, n) => digit(n, n) * 6 + second(n));
  expect(
    misfit(
      draws((n) => digit(n, n + 1)),
      pairs,
    ),
  ).toBeLessThan(4);
  expect(
    misfit(
      draws((n) => digit(n + 1, n)),
      pairs,
    ),
  ).toBeLessThan(4);
});

test("every order is as likely in a shuffle", () => {
  const random = new Random(1);
  const orders = new Map(["012", "021", "102", "120", "201", "210"].map((order) => [order, 1 / 6]));
  expect(
    misfit(
      Array.from({ length: 6000 }, () => random.shuffled([0, 1, 2]).join("")),
      orders,
    ),
  ).toBeLessThan(4);
});

test("alias shares add up to each place's weight, and leave other places alone", () => {
  const weight = fc.oneof(fc.constantFrom(0, 1e-30, 1), fc.double({ min: 0, max: 1, noNaN: true }));
  const property = fc.property(fc.array(weight, { maxLength: 40 }), fc.nat(40), (others, at) => {
    const weights = others.toSpliced(at, 0, 1);
    const size = weights.length;
    const [shares, aliases] = [Float64Array.of(7, ...weights, 7), new Uint32Array(size + 2)];
    const total = fillAliases(shares, aliases, 1, size + 1);
    const mass = new Float64Array(size + 2);
    for (let slot = 1; slot <= size; slot++) {
      mass[slot] += Math.min(1, shares[slot]);
      mass[aliases[slot]] += 1 - Math.min(1, shares[slot]);
    }
    const expected = [0, ...weights, 0].map((one) => expect.closeTo((one * size) / total, 10));
    expect([...mass, shares[0], shares.at(-1)]).toEqual([...expected, 7, 7]);
  });
  fc.assert(property, { numRuns: 300 });
});
