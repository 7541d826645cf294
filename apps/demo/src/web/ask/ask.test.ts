import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { openPage } from "../../testing/browser.ts";
import { spawnDemo } from "../../testing/setup.ts";

/** An OpenAI-compatible server that lists the files, then does what the question says. */
async function scriptedModel() {
  const server = createServer(async (request, response) => {
    const { messages, tools } = await json(request);
    const question = JSON.stringify(messages[1].content);
    const reply = (delta, finish_reason) => {
      const usage = { prompt_tokens: 100, completion_tokens: 10 };
      const chunk = JSON.stringify({ choices: [{ index: 0, delta, finish_reason }], usage });
      response
        .setHeader("content-type", "text/event-stream")
        .end(`data: ${chunk}\n\ndata: [DONE]\n\n`);
    };
    const call = { index: 0, id: "c", type: "function", function: { name: "ls", arguments: "{}" } };
    const read = { ...call, function: { name: "read", arguments: '{"path":"a.txt","limit":2}' } };
    if (question.includes("Fail")) response.writeHead(401).end('{"error":{"message":"bad key"}}');
    else if (question.includes("Wait"))
      response.writeHead(429, { "retry-after": "50" }).end("Slow down");
    else if (question.includes("Refuse")) reply({ refusal: "Not allowed." }, "stop");
    else if (question.includes("Break")) reply({ content: "It is in" }, null);
    else if (question.includes("Cite")) {
      const content = `a.txt:2 and a.txt:30-31 ${"and so on ".repeat(300)}`;
      if (tools) reply({ tool_calls: [read] }, "tool_calls");
      else reply({ content }, "stop");
    } else if (messages.length === 2) reply({ tool_calls: [call] }, "tool_calls");
    else if (!question.includes("Hang")) reply({ content: "<b>Nothing</b> is there." }, "stop");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/v1`;
}

async function ask(page, question) {
  await page.getByRole("button", { name: "Ask", disabled: false }).waitFor();
  await page.getByLabel("Question").fill(question);
  await page.getByLabel("Question").press("Enter");
}

test("the keyword searcher gives a capped answer, then the full one", async (context) => {
  const { page, demo, press, see, review } = await openPage(context);
  await press("Ask");
  await see("No session yet");
  const { workspace } = await demo.sessions.create();
  const lines = Array.from(
    { length: 30 },
    (_, at) => `heron ${"wading ".repeat(9)}number ${at + 1}`,
  );
  await workspace.save("birds.txt", Buffer.from(lines.join("\n")));
  await see("No questions yet");
  await see("It is not an LLM");
  await review("ask-empty");

  await ask(page, "Where is the heron?");
  await see("Output truncated");
  expect(await page.getByRole("article").innerText()).not.toContain("number 30");
  await review("ask");
  await press("Show the full answer");
  await page.getByText("Output truncated").waitFor({ state: "detached" });
  expect(await page.getByRole("article").innerText()).toContain("number 30");
});

test("a model chosen by flags shows its calls live, and can fail or be cancelled", async (context) => {
  const { page, press, see, review, visit } = await openPage(context);
  const { url, call } = await spawnDemo([
    "--model",
    "scripted",
    "--base-url",
    await scriptedModel(),
  ]);
  await call("POST", "/sessions");
  await visit(url);
  await press("Ask");

  await ask(page, "Hang on");
  await see("done", page.locator(".tool-call"));
  await see("Reading the workspace");
  await review("ask-running");
  await press("Cancel");
  await see("Cancelled.");
  await ask(page, "Fail now");
  await see("bad key");
  await ask(page, "What is there?");
  await see("<b>Nothing</b> is there.");
  await review("ask-model");

  await press("Trajectory");
  await see(/scripted · branch \w+ · 220 tokens/);
  await see("passes the stricter checks");
});

test("citations open, and each kind of trouble is explained", async (context) => {
  const llm = { name: "scripted", model: { baseURL: await scriptedModel(), id: "scripted" } };
  const { page, demo, press, see, review } = await openPage(context, { llm });
  const { workspace } = await demo.sessions.create();
  await workspace.save(
    "a.txt",
    Buffer.from(Array.from({ length: 40 }, (_, at) => `row ${at + 1}`).join("\n")),
  );
  await press("Ask");

  await ask(page, "Wait");
  await see(/Waiting 50 s.*429: Slow down/);
  await press("Cancel");
  await ask(page, "Refuse");
  await see("The model refused: Not allowed.");
  await ask(page, "Break");
  await see(/No answer.*(broke off|ended before)/);

  await ask(page, "Cite");
  await press("Show the full answer");
  await page.getByText("Output truncated").waitFor({ state: "detached" });
  await see("Limit reached (maxSteps)");
  const citations = page.getByRole("list", { name: "Citations" }).getByRole("listitem");
  expect(await citations.allTextContents()).toEqual(["a.txt:2", "a.txt:30-31Unverified"]);
  await press("a.txt:30-31");
  await see("row 36");
  expect(await page.locator("mark").allTextContents()).toEqual(["30\trow 30", "31\trow 31"]);
  await review("ask-citation");
});
