/** A model on loopback that says what a script tells it to, in Anthropic's, OpenAI's and Google's streams. */
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readAll } from "node:stream/consumers";

export interface ScriptedCall {
  name: string;
  /** Text stands for the input of one of Codex's free-form tools, such as `exec`. */
  input: object | string;
  /** Codex groups some tools, those of an MCP server among them. */
  namespace?: string;
}

export interface Reply {
  text?: string;
  calls?: ScriptedCall[];
}

/** `prompt` includes `cached`. */
export interface Usage {
  prompt: number;
  cached: number;
  completion: number;
}

/** Gets each request's body as JSON text. A promise that never settles keeps the client waiting. */
export type Script = (request: string) => Reply | Promise<Reply>;

type Event = { type?: string } & Record<string, unknown>;
type Writer = (reply: Required<Reply>, usage: Usage, id: string, model: unknown) => Event[];

const anthropic: Writer = ({ text, calls }, { prompt, cached, completion }, id, model) => {
  const usage = {
    input_tokens: prompt - cached,
    cache_read_input_tokens: cached,
    output_tokens: 1,
  };
  const blocks = [
    ...(text
      ? [
          [
            { type: "text", text: "" },
            { type: "text_delta", text },
          ],
        ]
      : []),
    ...calls.map(({ name, input }, index) => [
      { type: "tool_use", id: `toolu_${id}_${index}`, name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(input) },
    ]),
  ];
  const message = {
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model,
    content: [],
    usage,
  };
  return [
    { type: "message_start", message },
    ...blocks.flatMap(([content_block, delta], index) => [
      { type: "content_block_start", index, content_block },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    {
      type: "message_delta",
      delta: { stop_reason: calls.length > 0 ? "tool_use" : "end_turn" },
      usage: { output_tokens: completion },
    },
    { type: "message_stop" },
  ];
};

const responses: Writer = ({ text, calls }, { prompt, cached, completion }, id) => {
  const content = [{ type: "output_text", text }];
  const items = [
    ...(text ? [{ type: "message", id: `msg_${id}`, role: "assistant", content }] : []),
    ...calls.map(({ input, ...tool }, index) => ({
      ...tool,
      call_id: `call_${id}_${index}`,
      ...(typeof input === "string"
        ? { type: "custom_tool_call", input }
        : { type: "function_call", arguments: JSON.stringify(input) }),
    })),
  ];
  const usage = {
    input_tokens: prompt,
    input_tokens_details: { cached_tokens: cached },
    output_tokens: completion,
    total_tokens: prompt + completion,
  };
  return [
    { type: "response.created", response: { id: `resp_${id}` } },
    ...items.map((item) => ({ type: "response.output_item.done", item })),
    { type: "response.completed", response: { id: `resp_${id}`, usage } },
  ];
};

const gemini: Writer = ({ text, calls }, { prompt, cached, completion }) => {
  const parts = [
    ...(text ? [{ text }] : []),
    ...calls.map(({ name, input }) => ({ functionCall: { name, args: input } })),
  ];
  const usageMetadata = {
    promptTokenCount: prompt,
    cachedContentTokenCount: cached,
    candidatesTokenCount: completion,
    totalTokenCount: prompt + completion,
  };
  return [
    { candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }], usageMetadata },
  ];
};

const ROUTES: [RegExp, Writer][] = [
  [/\/messages(?:\?|$)/, anthropic],
  [/\/responses$/, responses],
  [/:streamGenerateContent/, gemini],
];

export interface ScriptedModel {
  url: string;
  /** Each reply that was sent, with the tokens that it claimed. */
  served: (Required<Reply> & Usage)[];
  close(): void;
}

export async function startScriptedModel(script: Script): Promise<ScriptedModel> {
  const served: ScriptedModel["served"] = [];
  const server = createServer(async (request, response) => {
    const body = await readAll(request).catch(() => "");
    const write = ROUTES.find(([path]) => path.test(request.url ?? ""))?.[1];
    if (!write || !body) return void response.writeHead(404).end("{}");
    const { text = "", calls = [] } = await script(body);
    // No two replies have the same figures, so one that is lost or counted twice shows.
    const number = served.length + 1;
    const usage = { prompt: 1000 + 100 * number, cached: 30 * number, completion: 10 + number };
    served.push({ text, calls, ...usage });
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of write({ text, calls }, usage, `${number}`, JSON.parse(body).model)) {
      response.write(
        `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
      );
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    served,
    close: () => server.close().closeAllConnections(),
  };
}
