import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** A stand-in model that searches once, then repeats what the search found. */
async function reply(request, response) {
  const last = (await json(request)).messages.at(-1);
  const call = { index: 0, id: "1", function: { name: "grep", arguments: '{"pattern":"needle"}' } };
  const choice =
    last.role === "tool"
      ? { delta: { content: last.content }, finish_reason: "stop" }
      : { delta: { tool_calls: [call] }, finish_reason: "tool_calls" };
  response.writeHead(200, { "content-type": "text/event-stream", connection: "close" });
  response.end(`data: ${JSON.stringify({ choices: [choice] })}\n\ndata: [DONE]\n\n`);
}

export default async ({ load, bin }) => {
  const { readFullAnswer, runReadOnlyChild } = await load();
  mkdirSync("root", { recursive: true });
  writeFileSync("root/notes.txt", "hay\nneedle\n");
  writeFileSync("root/.env", "needle=secret\n");

  const server = createServer(reply).listen(0, "127.0.0.1");
  await once(server, "listening");
  const model = { baseURL: `http://127.0.0.1:${server.address().port}/v1`, id: "local" };
  try {
    const { prose, structured } = await runReadOnlyChild({
      cwd: "root",
      task: "Find the needle.",
      model,
      scratchDir: "scratch",
    });
    assert.equal(prose, "notes.txt:2: needle");
    assert.equal(await readFullAnswer(structured), prose);

    const { createPiTool } = await load("pi");
    const tool = createPiTool({ model, scratchDir: "scratch" });
    const result = await tool.execute("1", { task: "Find it." }, undefined, undefined, {
      cwd: "root",
    });
    assert.equal(result.content[0].text, prose);
  } finally {
    server.close();
  }
  assert.match(await bin(["--help"]), /--base-url/);
};
