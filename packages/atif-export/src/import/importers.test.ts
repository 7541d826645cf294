/** What every row of the table of importers must do. */
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { AtifExportError, trajectoryStats } from "../index.ts";
import { LOG_WRITERS, named, SAMPLE_TURNS } from "../testing/log-writers.ts";
import { imported } from "../testing/logs.ts";
import { failsWith } from "../testing/records.ts";
import { LOG_FORMATS } from "./importers.ts";

const turn = fc.record({
  input: fc.nat(999),
  cached: fc.nat(999),
  output: fc.integer({ min: 1, max: 99 }),
  fails: fc.boolean(),
});
const junk = fc.oneof(
  fc.jsonValue({ maxDepth: 1 }),
  fc.constantFrom("\ud800", { toString: 1 }, [null], -1, 1e300),
);

// ATIF is passed on as it is, so `formats/atif.test.ts` asks other things of it.
describe.each(LOG_FORMATS.filter((name) => name !== "atif"))("%s", (format) => {
  const { write, lacksFailures } = LOG_WRITERS[format];
  const sample = write(SAMPLE_TURNS, []);

  test("every text, call and token appears once, and an unknown record in one warning", async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.array(turn, { minLength: 1, maxLength: 4 }).map(named),
        fc.nat(3),
        async (turns, novel) => {
          const result = await imported(
            write(
              turns,
              Array.from({ length: novel }, () => ({ type: "novel" })),
            ),
          );
          expect(result.format).toBe(format);
          expect(result.text.match(/<\w+ \d>/g)?.sort()).toEqual(
            turns.flatMap((t) => [t.prompt, t.args.q, t.result, t.reply]).sort(),
          );
          expect(
            result.steps.filter(({ source }) => source === "user").map(({ message }) => message),
          ).toEqual(turns.map(({ prompt }) => prompt));
          expect(result.steps).toHaveLength(3 * turns.length);
          const results = result.steps.flatMap((step) => step.observation?.results ?? []);
          expect(
            results.map((each) => [each.source_call_id, each.extra?.is_error ?? false]),
          ).toEqual(turns.map((t) => [t.id, t.fails && !lacksFailures]));
          const sum = (key) => turns.reduce((total, t) => total + 2 * t[key], 0);
          expect(result.final_metrics).toMatchObject({
            total_prompt_tokens: sum("total"),
            total_completion_tokens: sum("output"),
          });
          if (format !== "swe-agent")
            expect(trajectoryStats(result).cachedTokens).toBe(sum("cached"));
          expect(result.warnings.map(({ code, count = 1 }) => [code, count])).toEqual(
            novel ? [["unknown_record", novel]] : [],
          );
        },
      ),
      { seed: 18, numRuns: 25 },
    );
  });

  test("a large integer in the arguments keeps its digits", async () => {
    const lines = sample.map((line) =>
      JSON.stringify(line).replaceAll(/\\*"<argument 0>\\*"/g, "12345678901234567891"),
    );
    expect((await imported(lines)).text).toContain('{"q":12345678901234567891}');
  });

  test("it can be named, and is refused under another format's name", async () => {
    expect((await imported(sample, { from: format })).text).toBe((await imported(sample)).text);
    await expect(imported(sample, { from: format === "pi" ? "codex" : "pi" })).rejects.toEqual(
      failsWith("unknown_format"),
    );
  });

  test("damage to any field gives a strictly valid document or a typed error", async () => {
    let fields = 0;
    JSON.parse(JSON.stringify(sample), () => fields++);
    await fc.assert(
      fc.asyncProperty(fc.nat(fields - 2), junk, async (place, value) => {
        let left = place;
        const damaged = JSON.parse(JSON.stringify(sample), (_key, original) =>
          left-- === 0 ? value : original,
        );
        await imported(damaged).catch((error) => {
          if (!(error instanceof AtifExportError)) throw error;
        });
      }),
      { seed: 12, numRuns: 150 },
    );
  });
});

test.each([
  ["Cursor", { role: "user", message: { content: [{ type: "text", text: "a" }] } }],
  [
    "Qwen Code",
    { type: "user", uuid: "1", sessionId: "s", message: { role: "user", parts: [{ text: "a" }] } },
  ],
  ["Gemini's API", { role: "user", parts: [{ text: "a" }] }],
  ["Bedrock", { messages: [{ role: "user", content: [{ text: "a" }] }] }],
  ["a chat export", { messages: [{ user: "a", text: "b" }] }],
  ["accounts", [{ name: "a", role: "user" }]],
  ["store actions", { type: "add", payload: { id: 1 } }],
  ["question pairs", { instruction: "a", input: "b", output: "c" }],
  ["a web trace", { resourceSpans: [{ scopeSpans: [{ spans: [{ name: "GET" }] }] }] }],
  ["unknown blocks alone", { role: "user", content: [{ type: "hologram" }] }],
])("%s only looks like a known format, and is refused with the list", async (_name, record) => {
  await expect(imported([record])).rejects.toEqual(
    failsWith("unknown_format", LOG_FORMATS.join(", ")),
  );
});
