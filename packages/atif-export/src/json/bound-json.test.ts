import * as fc from "fast-check";
import { expect, test } from "vitest";
import { boundJson } from "./bound-json.ts";
import { MARKER } from "./bound-text.ts";
import { parseExact } from "./exact.ts";

const LIMIT = 8192;
const rows = Array.from({ length: 2000 }, (_, id) => ({ id, name: `row ${id}`, tags: ["a", "b"] }));

function bounded(value: unknown) {
  const { text } = boundJson(value, LIMIT);
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(LIMIT);
  expect(Buffer.byteLength(text)).toBeGreaterThan(0.95 * LIMIT);
  return JSON.parse(text);
}

test.each(["a", "a\n", "\u0001", "😀", '"'])(
  "one long nested string of %j fills the limit",
  (unit) => {
    const result = bounded({ d: { t: unit.repeat(20_000) }, short: "kept" });
    expect(result.d.t.endsWith(MARKER)).toBe(true);
    expect(result.short).toBe("kept");
  },
);

test("the longest strings give way first", () => {
  const result = bounded({ long: "a".repeat(50_000), middle: "b".repeat(3000) });
  expect(result.middle).toHaveLength(3000);
});

test("a long array keeps its leading rows whole, and the members beside it", () => {
  const result = bounded({ rows, count: 2000, schema: "v1" });
  expect(result.rows.slice(0, -1)).toEqual(rows.slice(0, result.rows.length - 1));
  expect(result).toMatchObject({ count: 2000, schema: "v1" });
});

test("two long arrays share the room", () => {
  const { a, b } = bounded({ a: rows, b: rows });
  expect(Math.abs(a.length - b.length)).toBeLessThanOrEqual(2);
});

test("many short strings lose the last few, but never the schema", () => {
  const members = Object.fromEntries(
    Array.from({ length: 40 }, (_, index) => [`k${index}`, "x".repeat(260)]),
  );
  const result = bounded({ ...members, schema: "v1" });
  expect(Object.keys(result)).toEqual([...Object.keys(members).slice(0, 30), "schema"]);
});

test("the stub is the last resort", () => {
  const value = { schema: "v1", text: "x".repeat(999) };
  expect(boundJson(value, 40).text).toBe('{"schema":"v1","truncated":true}');
  expect(boundJson(value, 20).text).toBe('{"truncated":true}');
  expect(boundJson(value, 2).text).toBe("{}");
});

test("numbers keep their spelling through a cut", () => {
  expect(
    boundJson(parseExact(`{"9":1.0,"1":[12345678901234567890,"${"x".repeat(99)}"]}`), 60).text,
  ).toBe('{"9":1.0,"1":[12345678901234567890]}');
});

/** Whether `part` holds only what `whole` has in the same place. */
function isPartOf(part: unknown, whole: unknown): boolean {
  if (typeof part === "string")
    return part === whole || String(whole).startsWith(part.replace(MARKER, ""));
  if (typeof part !== "object" || part === null) return part === whole;
  return Object.entries(part).every(([key, value]) => isPartOf(value, Object(whole)[key]));
}

test("any container parses, fits and invents nothing", () => {
  const long = fc
    .tuple(fc.string({ unit: "binary", maxLength: 4 }), fc.nat(300))
    .map(([unit, count]) => unit.repeat(count));
  const value = fc.anything({
    values: [long, fc.integer(), fc.boolean(), fc.constant(null)],
    key: fc.oneof(fc.constant("schema"), fc.string({ unit: "binary" })),
    maxDepth: 3,
    maxKeys: 8,
  });
  fc.assert(
    fc.property(
      value.filter((data) => typeof data === "object"),
      fc.integer({ min: 2, max: 4000 }),
      (data, limit) => {
        const { text, originalBytes } = boundJson(data, limit);
        expect(Buffer.byteLength(text)).toBeLessThanOrEqual(limit);
        const parsed = JSON.parse(text);
        if (originalBytes === undefined) expect(text).toBe(JSON.stringify(data));
        else {
          expect(originalBytes).toBe(Buffer.byteLength(JSON.stringify(data)));
          delete parsed?.truncated;
          expect(isPartOf(parsed, data)).toBe(true);
        }
      },
    ),
    { seed: 6, numRuns: 1000 },
  );
});
