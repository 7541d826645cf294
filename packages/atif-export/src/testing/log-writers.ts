/** Writes one run of an agent as a log of each format, with the repeats that real logs have. */
import type { LogFormat } from "../import/index.ts";

/** A prompt, a model call that uses a tool, the tool's result, and a model call that replies. */
export interface Turn {
  input: number;
  cached: number;
  output: number;
  fails: boolean;
}

/** Every text is unique, so that a test can count it. `usage` is that of both model calls. */
export const named = (turns: Turn[]) =>
  turns.map((turn, n) => ({
    ...turn,
    n,
    total: turn.input + turn.cached,
    id: `c${n}`,
    prompt: `<prompt ${n}>`,
    args: { q: `<argument ${n}>` },
    result: `<result ${n}>`,
    reply: `<reply ${n}>`,
  }));
type Named = ReturnType<typeof named>[number];

export interface LogWriter {
  /** `novel` is put among the records, or the messages of a log that is one document. */
  write(turns: Named[], novel: object[]): object[];
  /** The format has no way to say that a call failed. */
  lacksFailures?: true;
}

const text = (value: string, type = "text") => [{ type, text: value }];
const openAiUsage = (t: Named) => ({
  prompt_tokens: t.total,
  completion_tokens: t.output,
  prompt_tokens_details: { cached_tokens: t.cached },
});
const openAiCall = (t: Named) => ({
  role: "assistant",
  content: null,
  tool_calls: [{ id: t.id, function: { name: "f", arguments: JSON.stringify(t.args) } }],
});
const functionCall = (t: Named) => ({
  type: "function_call",
  call_id: t.id,
  name: "f",
  arguments: JSON.stringify(t.args),
});

function anthropicTurn(t: Named) {
  const usage = {
    input_tokens: t.input,
    cache_read_input_tokens: t.cached,
    output_tokens: t.output,
  };
  return [
    { role: "user", content: t.prompt },
    {
      role: "assistant",
      id: `a${t.n}`,
      usage,
      content: [{ type: "tool_use", id: t.id, name: "f", input: t.args }],
    },
    {
      role: "user",
      content: [{ type: "tool_result", tool_use_id: t.id, content: t.result, is_error: t.fails }],
    },
    { role: "assistant", id: `b${t.n}`, usage, content: text(t.reply) },
  ];
}

export const span = (id: string, start: number, attributes: object, more = {}) => ({
  traceId: "t",
  spanId: id,
  startTimeUnixNano: `${1_800_000_000 + start}000000000`,
  attributes: Object.entries(attributes).map(([key, value]) => ({
    key: `gen_ai.${key}`,
    value:
      typeof value === "number"
        ? { intValue: value }
        : { stringValue: typeof value === "string" ? value : JSON.stringify(value) },
  })),
  ...more,
});
export const trace = (...spans: object[]) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });

export const LOG_WRITERS: Record<Exclude<LogFormat, "atif">, LogWriter> = {
  openai: {
    lacksFailures: true,
    write: (turns, novel) => [
      ...turns.flatMap((t) => [
        { role: "user", content: t.prompt },
        { ...openAiCall(t), usage: openAiUsage(t) },
        { role: "tool", tool_call_id: t.id, content: t.result },
        { choices: [{ message: { role: "assistant", content: t.reply } }], usage: openAiUsage(t) },
      ]),
      ...novel,
    ],
  },
  anthropic: {
    write: (turns, novel) => [{ messages: [...novel, ...turns.flatMap(anthropicTurn)] }],
  },
  "claude-code": {
    write: (turns, novel) => [
      ...novel,
      ...turns.flatMap(anthropicTurn).flatMap((message, n) => {
        const line = {
          type: message.role,
          uuid: `u${n}`,
          parentUuid: `u${n - 1}`,
          sessionId: "s",
          message,
        };
        const more = { ...line, uuid: `v${n}`, message: { ...message, content: [] } };
        return [line, { type: "mode" }, message.role === "user" ? line : more];
      }),
    ],
  },
  codex: {
    write: (turns, novel) => [
      ...turns.flatMap((t) => {
        const item = (payload: object) => ({ type: "response_item", payload });
        const last_token_usage = {
          input_tokens: t.total,
          cached_input_tokens: t.cached,
          output_tokens: t.output,
        };
        const count = (sum: number) => ({
          type: "event_msg",
          payload: {
            type: "token_count",
            info: { last_token_usage, total_token_usage: { input_tokens: sum } },
          },
        });
        return [
          item({ type: "message", role: "user", content: text(t.prompt, "input_text") }),
          { type: "event_msg", payload: { type: "user_message", message: t.prompt } },
          item(functionCall(t)),
          count(2 * t.n + 1),
          item({
            type: "function_call_output",
            call_id: t.id,
            output: `Exit code: ${Number(t.fails)}\nOutput:\n${t.result}`,
          }),
          count(2 * t.n + 1),
          item({ type: "message", role: "assistant", content: text(t.reply, "output_text") }),
          count(2 * t.n + 2),
        ];
      }),
      ...novel,
    ],
  },
  responses: {
    lacksFailures: true,
    write(turns, novel) {
      const history: object[] = [];
      const exchange = (t: Named, input: object, output: object) => {
        const request = { model: "m", input: [...history, input] };
        history.push(input, output);
        const usage = {
          input_tokens: t.total,
          output_tokens: t.output,
          input_tokens_details: { cached_tokens: t.cached },
        };
        return [request, { object: "response", output: [output], usage }];
      };
      return [
        ...turns.flatMap((t) => [
          ...exchange(t, { role: "user", content: t.prompt }, functionCall(t)),
          ...exchange(
            t,
            { type: "function_call_output", call_id: t.id, output: t.result },
            { role: "assistant", content: text(t.reply, "output_text") },
          ),
        ]),
        ...novel,
      ];
    },
  },
  "ai-sdk": {
    write: (turns, novel) => [
      ...turns.flatMap((t) => {
        const usage = { inputTokens: t.total, outputTokens: t.output, cachedInputTokens: t.cached };
        const call = { toolCallId: t.id, toolName: "f" };
        return [
          { role: "user", content: t.prompt },
          { role: "assistant", usage, content: [{ type: "tool-call", ...call, input: t.args }] },
          {
            role: "tool",
            content: [
              {
                type: "tool-result",
                ...call,
                output: { type: t.fails ? "error-text" : "text", value: t.result },
              },
            ],
          },
          { role: "assistant", usage, parts: [{ type: "step-start" }, ...text(t.reply)] },
        ];
      }),
      ...novel,
    ],
  },
  otel: {
    write(turns, novel) {
      const history: object[] = [];
      const chat = (t: Named, start: number, input: object, part: object) => {
        const output = { role: "assistant", parts: [part] };
        const usage = {
          "usage.input_tokens": t.total,
          "usage.cache_read.input_tokens": t.cached,
          "usage.output_tokens": t.output,
        };
        const attributes = {
          "operation.name": "chat",
          "input.messages": [...history, input],
          "output.messages": [output],
          ...usage,
        };
        history.push(input, output);
        return trace(
          span(`call${start}`, start, attributes, { parentSpanId: `wrap${start}` }),
          span(`wrap${start}`, start, usage),
        );
      };
      const lines = turns.flatMap((t) => [
        chat(
          t,
          3 * t.n,
          { role: "user", parts: [{ type: "text", content: t.prompt }] },
          { type: "tool_call", id: t.id, name: "f", arguments: t.args },
        ),
        trace(
          span(
            t.id,
            3 * t.n + 1,
            { "operation.name": "execute_tool", "tool.call.id": t.id },
            { status: { code: t.fails ? 2 : 0 } },
          ),
        ),
        chat(
          t,
          3 * t.n + 2,
          { role: "tool", parts: [{ type: "tool_call_response", id: t.id, response: t.result }] },
          { type: "text", content: t.reply },
        ),
      ]);
      return [...lines.reverse(), ...novel];
    },
  },
  "gemini-cli": {
    write: (turns, novel) => [
      { sessionId: "s", projectHash: "h" },
      ...novel,
      ...turns.flatMap((t) => {
        const reply = {
          type: "gemini",
          tokens: { input: t.total, cached: t.cached, output: t.output - 1, thoughts: 1 },
        };
        const result = [
          {
            functionResponse: { id: t.id, response: { [t.fails ? "error" : "output"]: t.result } },
          },
        ];
        return [
          { id: `u${t.n}`, type: "user", content: [{ text: t.prompt }] },
          { id: `a${t.n}`, ...reply },
          { id: `a${t.n}`, ...reply, toolCalls: [{ id: t.id, name: "f", args: t.args, result }] },
          { id: `r${t.n}`, type: "user", content: result },
          { id: `b${t.n}`, ...reply, content: t.reply },
        ];
      }),
    ],
  },
  pi: {
    write: (turns, novel) => [
      { type: "session", id: "s", cwd: "/" },
      ...turns
        .flatMap((t) => {
          const usage = { input: t.input, cacheRead: t.cached, output: t.output };
          return [
            { role: "user", content: t.prompt },
            {
              role: "assistant",
              usage,
              content: [{ type: "toolCall", id: t.id, name: "f", arguments: t.args }],
            },
            { role: "toolResult", toolCallId: t.id, content: text(t.result), isError: t.fails },
            { role: "assistant", usage, content: text(t.reply) },
          ];
        })
        .map((message, n) => ({
          type: "message",
          id: `e${n}`,
          parentId: n ? `e${n - 1}` : null,
          message,
        })),
      ...novel,
    ],
  },
  opencode: {
    write(turns, novel) {
      const messages = turns.flatMap((t) => {
        const tokens = {
          input: t.input,
          output: t.output - 1,
          reasoning: 1,
          cache: { read: t.cached },
        };
        const state = t.fails
          ? { status: "error", error: t.result }
          : { status: "completed", output: t.result };
        const tool = { type: "tool", callID: t.id, tool: "f", state: { ...state, input: t.args } };
        return [
          { info: { role: "user" }, parts: text(t.prompt) },
          { info: { role: "assistant", tokens }, parts: [tool, { type: "step-finish", tokens }] },
          { type: "assistant", tokens, content: text(t.reply) },
        ];
      });
      return [{ info: { id: "ses_1" }, messages: [...messages, ...novel] }];
    },
  },
  "mini-swe-agent": {
    write(turns, novel) {
      const messages = turns.flatMap((t) => {
        const extra = { response: { usage: openAiUsage(t) } };
        return [
          { role: "user", content: t.prompt, extra: t.n ? { interrupt_type: "UserNewTask" } : {} },
          { ...openAiCall(t), extra },
          {
            role: "tool",
            tool_call_id: t.id,
            content: t.result,
            extra: { returncode: Number(t.fails) },
          },
          { role: "assistant", content: t.reply, extra },
        ];
      });
      return [{ trajectory_format: "mini-swe-agent-1.1", messages: [...messages, ...novel] }];
    },
  },
  "swe-agent": {
    lacksFailures: true,
    write(turns, novel) {
      const sum = (key: "total" | "output") => turns.reduce((total, t) => total + 2 * t[key], 0);
      const history = [
        ...turns.map((t) => ({ role: "user", content: t.prompt })),
        ...turns.flatMap((t) => [
          openAiCall(t),
          { role: "tool", tool_call_ids: [t.id], content: t.result },
          { role: "assistant", content: t.reply },
        ]),
        ...novel,
      ];
      const model_stats = { tokens_sent: sum("total"), tokens_received: sum("output") };
      return [
        {
          history,
          trajectory: turns.map((t) => ({ observation: t.result })),
          info: { model_stats },
        },
      ];
    },
  },
};

export const SAMPLE_TURNS = named([
  { input: 10, cached: 90, output: 5, fails: false },
  { input: 20, cached: 0, output: 7, fails: true },
]);
