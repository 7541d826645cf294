/** One scripted reply, in the wire format of each of the three APIs, whole or as stream events. */
export interface Reply {
  text?: string | string[];
  calls?: [name: string, input: object | string][];
  /** Anthropic and Responses only. */
  reasoning?: boolean;
  stop?: "length";
  usage?: false | { input: number; output: number; cached: number };
}

export interface Wire {
  whole: object;
  /** The stream's events up to the end of the content, and those that close it. */
  opening: object[];
  closing: (object | string)[];
}

export const SIGNATURE = "signature-of-the-reasoning";

function normalize(reply: Reply, turn: number) {
  return {
    texts: [reply.text ?? []].flat(),
    calls: (reply.calls ?? []).map(([name, input], index) => ({
      id: `call_${turn}_${index}`,
      name,
      json: typeof input === "string" ? input : JSON.stringify(input),
    })),
    usage: reply.usage ?? { input: 100, output: 10, cached: 40 },
  };
}

export function chat(reply: Reply, turn: number): Wire {
  const { texts, calls, usage: counts } = normalize(reply, turn);
  const finish_reason = reply.stop ?? (calls.length > 0 ? "tool_calls" : "stop");
  const usage = counts
    ? {
        prompt_tokens: counts.input,
        completion_tokens: counts.output,
        prompt_tokens_details: { cached_tokens: counts.cached },
      }
    : undefined;
  const tool_calls = calls.map(({ id, name, json }, index) => ({
    index,
    id,
    type: "function",
    function: { name, arguments: json },
  }));
  const delta = (fields: object) => ({ id: "c", choices: [{ index: 0, delta: fields }] });
  return {
    whole: {
      id: "c",
      choices: [
        {
          index: 0,
          message: { role: "assistant", content: texts.join(""), tool_calls },
          finish_reason,
        },
      ],
      usage,
    },
    opening: [
      ...texts.map((content) => delta({ content })),
      ...tool_calls.map((call) => delta({ tool_calls: [call] })),
    ],
    closing: [{ id: "c", choices: [{ index: 0, delta: {}, finish_reason }], usage }, "[DONE]"],
  };
}

export function anthropic(reply: Reply, turn: number): Wire {
  const { texts, calls, usage: counts } = normalize(reply, turn);
  const { input, output, cached } = counts || { input: 0, output: 0, cached: 0 };
  const usage = {
    input_tokens: input - cached,
    cache_read_input_tokens: cached,
    output_tokens: output,
  };
  const stop_reason = reply.stop ? "max_tokens" : calls.length > 0 ? "tool_use" : "end_turn";
  const thinking = {
    whole: () => ({ type: "thinking", thinking: "Hm.", signature: SIGNATURE }),
    start: { type: "thinking", thinking: "" },
    deltas: [
      { type: "thinking_delta", thinking: "Hm." },
      { type: "signature_delta", signature: SIGNATURE },
    ],
  };
  const blocks = [
    ...(reply.reasoning ? [thinking] : []),
    ...texts.map((text) => ({
      whole: () => ({ type: "text", text }),
      start: { type: "text", text: "" },
      deltas: [{ type: "text_delta", text }],
    })),
    ...calls.map(({ id, name, json }) => ({
      whole: () => ({ type: "tool_use", id, name, input: JSON.parse(json) }),
      start: { type: "tool_use", id, name, input: {} },
      deltas: [{ type: "input_json_delta", partial_json: json }],
    })),
  ];
  const message = {
    type: "message",
    id: `msg_${turn}`,
    role: "assistant",
    model: "scripted",
    usage,
  };
  return {
    get whole() {
      return { ...message, content: blocks.map((block) => block.whole()), stop_reason };
    },
    opening: [
      { type: "message_start", message: { ...message, content: [] } },
      ...blocks.flatMap(({ start, deltas }, index) => [
        { type: "content_block_start", index, content_block: start },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]),
    ],
    closing: [{ type: "message_delta", delta: { stop_reason }, usage }, { type: "message_stop" }],
  };
}

export function responses(reply: Reply, turn: number): Wire {
  const { texts, calls, usage: counts } = normalize(reply, turn);
  const { input, output: output_tokens, cached } = counts || { input: 0, output: 0, cached: 0 };
  const output = [
    ...(reply.reasoning
      ? [{ type: "reasoning", id: `rs_${turn}`, summary: [], encrypted_content: SIGNATURE }]
      : []),
    ...texts.map((text, index) => ({
      type: "message",
      id: `msg_${turn}_${index}`,
      role: "assistant",
      content: [{ type: "output_text", text, annotations: [] }],
    })),
    ...calls.map(({ id, name, json }) => ({
      type: "function_call",
      id: `fc_${id}`,
      call_id: id,
      name,
      arguments: json,
      status: "completed",
    })),
  ];
  const response = {
    id: `resp_${turn}`,
    created_at: 1,
    model: "scripted",
    output,
    incomplete_details: reply.stop ? { reason: "max_output_tokens" } : null,
    usage: { input_tokens: input, output_tokens, input_tokens_details: { cached_tokens: cached } },
  };
  return {
    whole: response,
    opening: [
      { type: "response.created", response },
      ...output.flatMap((item, output_index) => [
        { type: "response.output_item.added", output_index, item },
        ...("content" in item ? item.content : []).map(({ text }) => ({
          type: "response.output_text.delta",
          item_id: item.id,
          delta: text,
        })),
        { type: "response.output_item.done", output_index, item },
      ]),
    ],
    closing: [{ type: reply.stop ? "response.incomplete" : "response.completed", response }],
  };
}
