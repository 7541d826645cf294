import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export { needsSandbox } from "../../../../packages/notebook-session/src/testing/setup.ts";

export async function serve(answer) {
  const server = createServer(answer);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/v1`;
}

/**
 * A Chat Completions server that plays the replies in order: a text, a list of calls, a
 * message, or a function that answers.
 */
export async function scriptedLlm(...replies) {
  const requests = [];
  const baseURL = await serve(async (request, response) => {
    const body = await json(request);
    const reply = replies[Math.min(requests.push(body), replies.length) - 1];
    if (typeof reply === "function") return reply(response);
    const toCall = ([name, input = {}, id], index) => ({
      index,
      id: id ?? `call-${index}`,
      type: "function",
      function: { name, arguments: typeof input === "string" ? input : JSON.stringify(input) },
    });
    const said =
      typeof reply === "string"
        ? { content: reply }
        : Array.isArray(reply)
          ? { calls: reply }
          : reply;
    const { calls } = said;
    const message = { ...said, calls: undefined, tool_calls: calls?.map(toCall) };
    const choice = {
      index: 0,
      message,
      delta: message,
      finish_reason: calls ? "tool_calls" : "stop",
    };
    const text = JSON.stringify({
      choices: [choice],
      usage: { prompt_tokens: 100, completion_tokens: 10 },
    });
    response.end(body.stream ? `data: ${text}\n\n` : text);
  });
  return { name: "scripted", model: { baseURL, id: "scripted" }, requests };
}

export const cell = (code) => ["run_cell", { code }];
