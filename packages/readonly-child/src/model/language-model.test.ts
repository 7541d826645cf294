import { jsonSchema, stepCountIs, streamText, tool } from "ai";
import { expect, test, vi } from "vitest";
import { createLanguageModel } from "../ai.ts";
import { runReadOnlyChild } from "../index.ts";
import { writeTree } from "../testing/tree.ts";
import { SIGNATURE } from "../testing/wire.ts";
import { API_KEY, createWorld } from "../testing/world.ts";

const { cwd, newFolder, play } = await createWorld();
const CLAUDE = "anthropic/claude-sonnet-5-6";
const DONE = { text: "Done." };
const draw = (side = 600) => ({ reasoning: true, calls: [["draw", { side }]] });

function serve(script) {
  const served = play(script);
  for (const name of ["ANTHROPIC", "OPENAI"]) {
    vi.stubEnv(`${name}_BASE_URL`, served.baseURL).stubEnv(`${name}_API_KEY`, API_KEY);
  }
  return served;
}

function pngHeader(side) {
  const bytes = Buffer.from(`89504e470d0a1a0a0000000d49484452${"0".repeat(26)}`, "hex");
  bytes.writeUInt32BE(side, 16);
  bytes.writeUInt32BE(400, 20);
  return bytes.toString("base64");
}

async function converse(name, script, options) {
  const { baseURL, requests } = serve(script);
  const errors = [];
  await streamText({
    model: await createLanguageModel(name ?? { baseURL, id: "local" }, options),
    system: "Analyse.",
    prompt: "Draw.",
    stopWhen: stepCountIs(50),
    onError: ({ error }) => errors.push(error),
    tools: {
      draw: tool({
        inputSchema: jsonSchema({ type: "object", properties: { side: { type: "number" } } }),
        execute: ({ side }) => pngHeader(side),
        toModelOutput: ({ output: data }) => ({
          type: "content",
          value: [
            { type: "text", text: "Drawn." },
            { type: "image-data", mediaType: "image/png", data },
          ],
        }),
      }),
    },
  }).consumeStream();
  return { requests, errors };
}

/** The turns whose request does not start with all of the one before. */
function changesOfPrefix(requests) {
  const texts = requests.map(({ body: { tools, system, messages } }) =>
    JSON.stringify([tools, system, ...messages], (key, value) =>
      key === "cache_control" ? undefined : value,
    ).slice(0, -1),
  );
  return [...texts.keys()].filter((at) => at > 0 && !texts[at].startsWith(texts[at - 1]));
}

test.each([
  ["an agent", () => converse(CLAUDE, [...Array(19).fill(draw()), DONE])],
  [
    "the child",
    async () => {
      const read = { reasoning: true, calls: [["read", { path: "src/a.ts" }]] };
      const served = serve([...Array(19).fill(read), DONE]);
      await runReadOnlyChild({ cwd, task: "?", model: CLAUDE });
      return served;
    },
  ],
])("20 turns of %s send a prefix that never changes, marked for caching", async (_, run) => {
  const { requests } = await run();
  expect(requests).toHaveLength(20);
  expect(changesOfPrefix(requests)).toEqual([]);
  for (const [turn, { body }] of requests.entries()) {
    const marked = [...body.messages.keys()].filter(
      (at) => body.messages[at].content.at(-1).cache_control,
    );
    expect(marked).toEqual(turn === 0 ? [0] : [2 * turn - 2, 2 * turn]);
    expect(body.system[0].cache_control).toEqual({ type: "ephemeral" });
  }
});

test("old images go in batches, and with them the thinking that saw them", async () => {
  const { requests } = await converse(CLAUDE, [...Array(25).fill(draw()), DONE]);
  const count = (text) => requests.map(({ raw }) => raw.split(text).length - 1);
  expect(count('"type":"image"').slice(19)).toEqual([19, 20, 10, 11, 12, 13, 14]);
  expect(count(SIGNATURE).slice(19)).toEqual([19, 20, 0, 1, 2, 3, 4]);
  expect(changesOfPrefix(requests)).toEqual([21]);
});

test("the child drops the thinking that follows a shortened result", async () => {
  const root = writeTree(newFolder(), { "big.txt": "some words on a line\n".repeat(3000) });
  const read = { reasoning: true, calls: [["read", { path: "big.txt" }]] };
  const { requests } = serve(({ raw, results }) => ({
    ...(results < 4 ? read : DONE),
    usage: { input: Math.ceil(raw.length / 3), output: 9, cached: 0 },
  }));
  await runReadOnlyChild({ cwd: root, task: "?", model: CLAUDE, contextWindow: 8192 });
  const changes = changesOfPrefix(requests);
  expect(changes.length).toBeGreaterThan(0);
  for (const turn of changes) {
    const [before, after] = [turn - 1, turn].map((at) => requests[at].body.messages);
    const text = (message) => JSON.stringify(message?.content.at(-1).content);
    const edited = before.findIndex((message, at) => text(message) !== text(after[at]));
    expect(JSON.stringify(after.slice(edited))).not.toContain(SIGNATURE);
    expect(JSON.stringify(after[1])).toContain(SIGNATURE);
  }
});

test("an image that Anthropic would refuse is described", async () => {
  const { requests } = await converse(CLAUDE, [draw(8000), draw(8001), DONE]);
  expect(requests[2].raw).toContain(pngHeader(8000));
  expect(requests[2].raw).not.toContain(pngHeader(8001));
  expect(requests[2].raw).toContain("8001 by 400 pixels");
});

test("Chat Completions gets a figure from the user, or word of it, and never its base64 as text", async () => {
  const seeing = (await converse(undefined, [draw(), DONE], { images: true })).requests[1].body;
  expect(seeing.messages.slice(-2)).toMatchObject([
    { role: "tool", content: "Drawn.\n[An image follows in the next message.]" },
    {
      role: "user",
      content: [{}, { image_url: { url: `data:image/png;base64,${pngHeader(600)}` } }],
    },
  ]);
  const blind = (await converse(undefined, [draw(), DONE])).requests[1].body;
  expect(blind.messages.at(-1).content).toMatch(/^Drawn\.\n\[There is an image here.*\]$/);
});

test("Responses is told that tools are not strict, and to store nothing", async () => {
  const { requests } = await converse("openai/gpt-6.1-sol", [draw(), DONE]);
  expect(requests[1].body).toMatchObject({ store: false, tools: [{ strict: false }] });
  expect(requests[1].raw).toContain(SIGNATURE);
});

test("no redirect is followed, and an error does not hold the key", async () => {
  const elsewhere = play([DONE]);
  const headers = { location: `${elsewhere.baseURL}/messages` };
  const { errors } = await converse(CLAUDE, [{ status: 307, headers }]);
  expect(elsewhere.requests).toEqual([]);
  expect(errors).toMatchObject([{ statusCode: 307, message: "Refused the key [redacted]" }]);
});
