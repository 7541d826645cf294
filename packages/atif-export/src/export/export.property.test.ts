import * as fc from "fast-check";
import { expect, test } from "vitest";
import { trajectoryStats } from "../index.ts";
import { exported, message, response, session, tool, turn } from "../testing/records.ts";

const optional = <T>(arbitrary: fc.Arbitrary<T>) =>
  fc.option(arbitrary, { nil: undefined, freq: 3 });
const few = <T>(arbitrary: fc.Arbitrary<T>) => fc.array(arbitrary, { maxLength: 4 });
const text = fc.string({
  unit: fc.constantFrom("a", "\n", '"', "é", "😀", "\ud83d"),
  maxLength: 60,
  size: "max",
});
const small = fc.nat(2);
const count = optional(fc.integer({ min: -2, max: 500 }));
const json = fc.oneof(
  text,
  fc.jsonValue({ maxDepth: 2 }),
  fc.dictionary(text, text, { maxKeys: 2 }),
);

const usage = optional(
  fc.record({
    inputTokens: count,
    outputTokens: count,
    cachedInputTokens: count,
    pricingId: optional(fc.constantFrom("list", "unpriced")),
    estimatedCostMicroUsd: count,
  }),
);
const work = {
  assistantMessageId: optional(fc.constantFrom("m0", "m1", "m2", "absent")),
  extra: optional(fc.dictionary(text, json, { maxKeys: 2 })),
  toolSteps: few(
    fc
      .record({
        callId: fc.constantFrom("", "a", "a_2", "call_1", "\ud800", "\ud801"),
        sequence: small,
        rawArguments: optional(
          fc.oneof(
            text,
            json.map((value) => JSON.stringify(value)),
          ),
        ),
        result: optional(json),
      })
      .map(tool),
  ),
};

/** Gives each generated record its own id, and one of a few times, so that many collide. */
function listOf<T, R>(
  fields: fc.Arbitrary<T>,
  build: (index: number, second: number, fields: T) => R,
) {
  return few(fc.tuple(small, fields)).map((items) =>
    items.map(([second, each], index) => build(index, second, each)),
  );
}

const responses = listOf(
  fc.record({ ...work, usage, generation: small }),
  (index, second, fields) => response(`r${index}`, second, fields),
);
const records = fc.record({
  messages: listOf(
    fc.record({ role: fc.constantFrom("user", "assistant", "system"), content: optional(text) }),
    (index, second, fields) => message(`m${index}`, second, fields),
  ),
  turns: listOf(
    fc.record({
      ...work,
      errorMessage: optional(text),
      receipt: fc.record({ usage, providerCallCount: optional(small) }),
    }),
    (index, second, fields) => turn(`t${index}`, second, fields),
  ),
  voiceSessions: listOf(fc.record({ usage, responses }), (index, second, fields) =>
    session(`s${index}`, second, {
      ...fields,
      responses: fields.responses.map((each) => ({ ...each, id: `${index}${each.id}` })),
    }),
  ),
});

const options = fc.record({
  allowEmpty: fc.constant(true),
  computeDigests: fc.boolean(),
  totals: fc.constantFrom("steps", "recorded"),
  limits: fc.record({
    messages: optional(fc.integer({ min: 1, max: 3 })),
    voiceSessions: optional(small),
    contentBytes: optional(fc.integer({ min: 2, max: 90 })),
    argumentBytes: optional(fc.integer({ min: 2, max: 90 })),
  }),
});

test("any records give a strictly valid document, and the same bytes in another order", () => {
  const reverseTools = (record) => ({ ...record, toolSteps: record.toolSteps.toReversed() });
  fc.assert(
    fc.property(records, options, (given, settings) => {
      const reversed = {
        messages: given.messages.toReversed(),
        turns: given.turns.map(reverseTools).reverse(),
        voiceSessions: given.voiceSessions
          .map((each) => ({ ...each, responses: each.responses?.map(reverseTools).reverse() }))
          .reverse(),
      };
      expect(exported(reversed, settings).text).toBe(exported(given, settings).text);
    }),
    { seed: 4, numRuns: 300 },
  );
});

test("no call or token is lost or counted twice", () => {
  fc.assert(
    fc.property(records, (given) => {
      const allResponses = given.voiceSessions.flatMap((each) => each.responses ?? []);
      const usages = [
        ...given.turns.map((each) => each.receipt?.usage),
        ...allResponses.map((each) => each.usage),
      ];
      const sum = (key: "inputTokens" | "outputTokens") =>
        usages.reduce((total, each) => total + Math.max(0, each?.[key] ?? 0), 0);
      const result = exported(given, { allowEmpty: true });
      expect(trajectoryStats(result)).toMatchObject({
        toolCalls: [...given.turns, ...allResponses].flatMap((each) => each.toolSteps).length,
        promptTokens: sum("inputTokens"),
        completionTokens: sum("outputTokens"),
        costUsd: result.final_metrics?.total_cost_usd ?? null,
      });
      expect(result.final_metrics?.total_prompt_tokens).toBe(sum("inputTokens"));
    }),
    { seed: 5, numRuns: 200 },
  );
});
