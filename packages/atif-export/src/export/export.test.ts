import { describe, expect, test } from "vitest";
import { exportTrajectory } from "../index.ts";
import {
  exported,
  failsWith,
  message,
  nested,
  response,
  session,
  tool,
  turn,
} from "../testing/records.ts";

const usage = (inputTokens: number, fields = {}) => ({ inputTokens, outputTokens: 1, ...fields });
const priced = (estimatedCostMicroUsd: number) => ({ pricingId: "list", estimatedCostMicroUsd });
const withTools = (...toolSteps: ReturnType<typeof tool>[]) => ({
  turns: [turn("t", 1, { toolSteps })],
});

test("a typed turn becomes one step, with keys in the format's order", () => {
  const toolSteps = [
    tool({
      rawArguments: '{"q":1}',
      result: { rows: 2 },
      argumentDigest: "as-stored",
      moduleId: "m",
    }),
  ];
  const receipt = {
    modelId: "model",
    providerCallCount: 2,
    usage: usage(9, { cachedInputTokens: 4, ...priced(1500) }),
  };
  const { steps } = exported({
    messages: [message("a", 2, { extra: { branch: "main", surface: "mine" } })],
    turns: [turn("t", 1, { assistantMessageId: "a", toolSteps, receipt })],
  });
  const expected = {
    step_id: 1,
    timestamp: "1970-01-01T00:00:02.000000Z",
    source: "agent",
    model_name: "model",
    message: "a",
    tool_calls: [
      {
        tool_call_id: "call",
        function_name: "lookup",
        arguments: { q: 1 },
        extra: { argument_digest: "as-stored", status: "complete", module_id: "m" },
      },
    ],
    observation: {
      results: [{ source_call_id: "call", content: '{"rows":2}', extra: { status: "complete" } }],
    },
    metrics: {
      prompt_tokens: 9,
      completion_tokens: 1,
      cached_tokens: 4,
      cost_usd: 0.0015,
      extra: { pricing_id: "list", estimate: true },
    },
    llm_call_count: 2,
    extra: { branch: "main", surface: "text", interrupted: false, turn_status: "complete" },
  };
  expect(JSON.stringify(steps)).toBe(JSON.stringify([expected]));
});

test("merges typed and voice records to the microsecond", () => {
  const responses = [
    response("tools", 1, { status: "interrupted", toolSteps: [tool()] }),
    response("spoken", 0, { assistantMessageId: "late", usage: usage(5) }),
    response("nothing", 0),
  ];
  const { steps, warned } = exported({
    messages: [
      message("late", 0, { createdAt: "1970-01-01T01:00:01.000001+01:00", modality: "voice" }),
      message("😀", 0, {
        createdAt: new Date(1000),
        role: "user",
        modality: "voice",
        voiceSessionId: "s",
      }),
      message("\uFFFD", 1, { role: "system", status: "failed" }),
      message("before", 0, { createdAt: -1n }),
    ],
    voiceSessions: [session("s", 0, { modelId: "voice-model", responses })],
  });
  expect(steps.map((step) => step.message)).toEqual(["before", "\uFFFD", "😀", "", "late"]);
  expect(steps).toMatchObject([
    { timestamp: "1969-12-31T23:59:59.999999Z" },
    { source: "system", extra: { message_status: "failed" } },
    { source: "user", extra: { surface: "voice", voice_session_id: "s" } },
    { llm_call_count: 1, extra: { surface: "voice", interrupted: true, tool_only_response: true } },
    {
      timestamp: "1970-01-01T00:00:01.000001Z",
      model_name: "voice-model",
      metrics: { prompt_tokens: 5 },
    },
  ]);
  expect(warned).toEqual(["record_skipped"]);
});

test("a failed turn keeps its calls, and a turn wins a message over a voice response", () => {
  const { steps } = exported({
    messages: [message("a", 5)],
    turns: [
      turn("failed", 1, {
        status: "failed",
        errorMessage: "boom",
        toolSteps: [tool({ error: "no" })],
      }),
      turn("t", 4, { assistantMessageId: "a" }),
    ],
    voiceSessions: [
      session("s", 0, {
        responses: [response("r", 3, { assistantMessageId: "a", usage: usage(1) })],
      }),
    ],
  });
  expect(steps.map(({ extra }) => extra)).toEqual([
    { surface: "text", turn_status: "failed", turn_error: "boom" },
    { surface: "voice", interrupted: false, response_status: "complete" },
    { surface: "text", interrupted: false, turn_status: "complete" },
  ]);
  expect(steps[0]?.observation?.results[0]?.content).toBe("no");
});

describe("refusals", () => {
  const messages = [message("secret", 1)];
  const conversation = { id: "c", ownerId: "o" };

  test.each([
    { user: { id: "u" }, owner: { id: "o", userId: "other" }, conversation },
    { user: { id: "u" }, owner: { id: "other", userId: "u" }, conversation },
    { user: { id: "" }, owner: { id: "o", userId: "" }, conversation },
    { user: {}, owner: {} },
    { user: { id: "u" } },
    { conversation },
    { turns: [turn("secret", 1, { conversationId: "other" })] },
  ])("ownership: %#", (records) => {
    const error = expect.objectContaining({
      code: "ownership",
      message: expect.not.stringContaining("secret"),
    });
    expect(() => exported({ messages, ...records } as never)).toThrow(error);
  });

  test("the rightful owner passes", () => {
    expect(
      exported({ messages, conversation, user: { id: "u" }, owner: { id: "o", userId: "u" } })
        .steps,
    ).toHaveLength(1);
  });

  test.each([
    [{ role: "tool" }, "messages[0].role"],
    [{ createdAt: "2026-02-30T00:00:00Z" }, 'got "2026-02-30T00:00:00Z"'],
    [{ createdAt: "2026-02-03T00:00:00" }, "with a zone"],
    [{ createdAt: new Date(Number.NaN) }, "messages[0].createdAt"],
    [{ createdAt: 1_700_000_000 }, "messages[0].createdAt"],
  ])("a bad record: %#", (fields, text) => {
    expect(() => exported({ messages: [message("a", 1, fields as never)] })).toThrow(
      failsWith("invalid_records", text),
    );
  });

  test("a repeated id, a misspelt option and nesting without end", () => {
    expect(() => exported({ messages: [...messages, ...messages] })).toThrow(
      failsWith("invalid_records", "Two messages"),
    );
    expect(() => exported({ messages }, { limit: 1 } as never)).toThrow(
      failsWith("invalid_options", "limit"),
    );
    expect(() => exported(withTools(tool({ result: JSON.parse(nested(100_000)) })))).toThrow(
      failsWith("too_deep"),
    );
  });

  test("an empty conversation, unless a placeholder is wanted", () => {
    expect(() => exported({})).toThrow(failsWith("empty_conversation"));
    expect(exported({}, { allowEmpty: true }).steps).toEqual([
      { step_id: 1, source: "system", message: "", extra: { placeholder: true } },
    ]);
  });
});

test("takes rows as a host has them: nulls, caught errors and bigints", () => {
  const nulls = { status: null, modality: null, interrupted: null, content: null };
  const toolSteps = [tool({ status: null, result: null, error: new RangeError("too far") })];
  const { steps, text } = exported({
    messages: [message("a", 1, { ...nulls, extra: { one: 2n ** 64n } })],
    turns: [turn("t", 1, { assistantMessageId: "a", toolSteps, extra: { two: 2n ** 65n } })],
    voiceSessions: null,
  });
  expect(steps[0]?.observation?.results[0]?.content).toBe(
    '{"name":"RangeError","message":"too far"}',
  );
  expect(text).toContain('"two":36893488147419103232,"one":18446744073709551616,"surface":"text"');
});

test("refuses a value that the document would wrap past the nesting limit", () => {
  const deep = JSON.parse(nested(200));
  const options = { allowEmpty: true, agent: { tools: [{ name: "f", inputSchema: deep }] } };
  const exportOnly =
    (records: object, settings = {}) =>
    () =>
      exportTrajectory({ conversation: { id: "c" }, messages: [], ...records }, settings);
  expect(exportOnly({}, options)).toThrow(failsWith("too_deep"));
  expect(exportOnly(withTools(tool({ executorDisclosure: deep })))).toThrow(failsWith("too_deep"));
});

const conversation = { id: "c" };
const stored = { id: "1", conversationId: "c", createdAt: "2026-03-01T09:00:00Z" };

test("a malformed record of another conversation is refused without a quote", () => {
  const messages = [{ ...stored, conversationId: "other", role: "SECRET" }];
  expect(() => exportTrajectory({ conversation, messages })).toThrow(
    expect.objectContaining({ code: "ownership", message: expect.not.stringContaining("SECRET") }),
  );
});

test("a misspelt list is a warning", () => {
  const records = { conversation, messages: [{ ...stored, role: "user" }], voice_sessions: [{}] };
  expect(exportTrajectory(records).warnings).toMatchObject([
    { code: "record_skipped", message: expect.stringContaining("voice_sessions") },
  ]);
});

test("an error inside a result keeps its message", () => {
  const toolSteps = [
    { callId: "a", toolName: "t", sequence: 0, result: { failure: new RangeError("Too far") } },
  ];
  const { trajectory } = exportTrajectory({
    conversation,
    messages: [],
    turns: [{ ...stored, toolSteps }],
  });
  expect(trajectory.steps[0]?.observation?.results[0]?.content).toBe(
    '{"failure":{"name":"RangeError","message":"Too far"}}',
  );
});
