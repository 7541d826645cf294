import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { downloaded, openPage } from "../../testing/browser.ts";
import { needsSandbox, scriptedLlm } from "../../testing/model.ts";
import { bareVenv, demoFile, tempDir, until } from "../../testing/setup.ts";

const lines = (records) => records.map((record) => JSON.stringify(record)).join("\n");
const choose = (page, files) =>
  page.getByLabel(/choose ATIF files/).setInputFiles(
    Object.entries(files).map(([name, text]) => ({
      name,
      mimeType: "text/plain",
      buffer: Buffer.from(text),
    })),
  );

async function openTrajectory(context) {
  const app = await openPage(context);
  await app.press("Trajectory");
  return app;
}

test("shows the session, ATIF files and logs as a timeline, and Harbor accepts its download", async (context) => {
  const { page, call, press, see, review } = await openPage(context);
  await press("Trajectory");
  await see("No session yet");
  await review("trajectory-empty");
  await call("POST", "/sample", { runtime: bareVenv() });
  await see("keyword searcher (not an LLM)");
  await see("This session reads as valid ATIF-v1.8, and passes the stricter checks.");
  await see("Forked medians from k1.");
  await see("1 failure");
  await review("trajectory");

  const drop = (name, text) => choose(page, { [name]: text });
  const { bytes } = await downloaded(page, () => press("Download ATIF"));
  const document = JSON.parse(bytes);
  expect(document.steps).toHaveLength(21);
  const metrics = { prompt_tokens: 1200, completion_tokens: 34, cost_usd: 0.25 };
  const steps = [{ step_id: 1, source: "agent", message: "<b>priced</b>", metrics }];
  await drop(
    "priced.json",
    `\ufeff${JSON.stringify({ ...document, steps, final_metrics: null }, null, 2)}`,
  );
  await see("1,234 tokens · $0.2500");
  await see("<b>priced</b>");
  const final_metrics = { total_prompt_tokens: 9000, total_completion_tokens: 34 };
  await drop("totals.json", JSON.stringify({ ...document, steps, final_metrics }));
  await see("The steps do not add up");
  expect(await page.locator(".figures").innerText()).toMatch(/1,200\s+stated: 9,000\D+34\s+Cost/);
  await review("trajectory-totals");

  await drop("many.json", JSON.stringify({ ...document, steps: Array(300).fill(steps[0]) }));
  await see("Only the first 200 are listed.");
  await drop("broken.json", JSON.stringify({ ...document, steps: document.steps.slice(1, 3) }));
  await see("This is not valid ATIF");
  await see("In step 1, step_id: expected 1, got 2.");
  await review("trajectory-invalid");

  const log = [
    { role: "user", content: "What is the time?" },
    {
      role: "assistant",
      tool_calls: [{ id: "a", type: "function", function: { name: "clock", arguments: "{}" } }],
    },
    { role: "tool", tool_call_id: "a", content: "noon" },
  ];
  await drop(
    "chat.jsonl",
    log
      .map((record) => JSON.stringify(record))
      .join("\r\n")
      .concat('\r\n{"role":'),
  );
  await see("This openai log reads as valid");
  await see("Line 4:");
  await page.locator("summary", { hasText: "clock" }).press("Enter");
  await see("noon");

  await drop("notes.txt", "just some notes");
  await page.getByRole("alert").waitFor();
  await review("trajectory-unreadable");
  await choose(page, {
    "cut.json": '{"steps": [',
    "draft.jsonl": '{"type":"meta"}\n{"type":"step"}',
    "lacking.json": JSON.stringify({ steps }),
    "settings.json": "{}",
    "wrong.json": JSON.stringify({ ...document, steps: [{ ...steps[0], tool_calls: [3] }] }),
  });
  await see(/^cut.json: .*ends too early.*\ndraft.jsonl: .*v2.0.*\nsettings.json: .*no log/);
  await see("In agent: the field is required.");
  await page.getByLabel("Run", { exact: true }).selectOption("wrong.json (not valid)");
  await see("In step 1, tool call 1: expected an object, got 3.");
  await review("trajectory-several-invalid");
  await press("Close the files");
  await see("Forked medians from k1.");

  const python = process.env.BENCHWORK_HARBOR_PYTHON;
  context.skip(!python, "needs a Python with Harbor: set BENCHWORK_HARBOR_PYTHON");
  const file = join(tempDir(), "trajectory.json");
  writeFileSync(file, bytes);
  const script = demoFile("../../packages/atif-export/src/testing/harbor_verdicts.py");
  expect(JSON.parse(execFileSync(python, [script, file]))).toEqual({ [file]: [] });
});

test("a task that failed, was stopped or was taken back is marked as one", async (context) => {
  needsSandbox(context);
  const refuse = (response) => response.writeHead(400).end('{"error":{"message":"No credit"}}');
  const llm = await scriptedLlm(refuse, () => {}, "An answer.");
  const { page, demo, press, see, review } = await openPage(context, { llm });
  const { agent, notebook } = await demo.sessions.create();
  const budget = { maxSteps: 5, maxTokens: 1000 };
  await notebook.edit((await notebook.note("A tpyo")).number, "A note");
  await agent.start("Fail", budget);
  await until(() => !agent.work);
  await agent.start("Hang", budget);
  await until(() => llm.requests.length === 2);
  await agent.stop();
  await agent.start("Answer", budget);
  await until(() => !agent.work);
  await agent.takeBack();

  await press("Trajectory");
  await see("since edited or removed");
  await review("trajectory-tasks");
  const marked = {
    Failures: [/No credit/],
    Aborted: [/was stopped/],
    Undone: [/Answer/, /An answer/],
  };
  for (const [filter, steps] of Object.entries(marked)) {
    await page.getByLabel("Show", { exact: true }).selectOption(filter);
    await expect
      .poll(() => page.locator(".timeline > li").allInnerTexts(), { timeout: 30_000 })
      .toEqual(steps.map((step) => expect.stringMatching(step)));
  }
});

test("a long integer in a call's arguments keeps its digits", async (context) => {
  const long = "12345678901234567891";
  const llm = await scriptedLlm([["ls", `{"limit": ${long}}`]], "Done.");
  const { page, demo, press, see } = await openPage(context, { llm });
  await (await demo.sessions.create()).questions.ask("?");
  await press("Trajectory");
  await see(long);
  const { bytes } = await downloaded(page, () => press("Download ATIF"));
  expect(`${bytes}`).toContain(long);
});

test("finds the failures in a run of 2,000 steps", async (context) => {
  const { page, press, see, review } = await openTrajectory(context);
  const steps = Array.from({ length: 2000 }, (_, at) => ({
    step_id: at + 1,
    source: "agent",
    message: `Step number ${at + 1}.`,
  }));
  steps[3].is_copied_context = true;
  steps[4].extra = { rolled_back: true };
  steps[5].extra = { interrupted: true };
  steps[1899].extra = { is_error: true, error: "Overloaded" };
  Object.assign(steps[1499], {
    tool_calls: [{ tool_call_id: "a", function_name: "shell", arguments: { order: "LONG" } }],
    observation: {
      results: [
        {
          source_call_id: "a",
          content: '{"output":"first\\nNo such \\"file\\" (C++)","id":98765432109876543210}',
          extra: { is_error: true, exit_code: 2 },
        },
      ],
    },
  });
  const final_metrics = { total_prompt_tokens: 52_861, total_cost_usd: 1.5 };
  const text = JSON.stringify({ agent: { name: "a", version: "1" }, steps, final_metrics });
  await choose(page, { "run.json": text.replace('"LONG"', "12345678901234567891") });
  for (const each of ["52,861", "$1.50", "2 failures"]) await see(each);
  const list = page.locator(".timeline");
  for (const mark of ["copied context", "undone", "aborted"]) await see(mark, list);

  const current = page.locator("[aria-current=step]");
  const isInView = () =>
    current.evaluate((item) => {
      const { top } = item.getBoundingClientRect();
      return top > 0 && top < innerHeight;
    });
  await press("Next failure");
  await see("exit 2", current);
  await see("order: 12345678901234567891", current);
  await see('output: first No such "file" (C++) id: 98765432109876543210', current);
  await expect.poll(isInView, { timeout: 30_000 }).toBe(true);
  await review("trajectory-failure");
  await press("Next failure");
  await see("Overloaded", current);
  await page.getByRole("button", { name: "Previous failure" }).dblclick();
  await see("failure 2 of 2");

  await page.getByLabel("Search the steps").fill('such "FILE" (c++');
  await see("1 step found");
  await see('such "file" (C++', page.locator("mark"));
  await press("Show in context");
  await see("Step number 1501.");
  await expect.poll(isInView, { timeout: 30_000 }).toBe(true);
  await page.getByRole("button", { name: "Show earlier steps" }).click();
  await see("Step number 1400.");

  await page.getByLabel("Show", { exact: true }).selectOption("Undone");
  await see("Step number 5.");
  expect(await list.getByRole("listitem").count()).toBe(1);
  await page.getByLabel("Tool").selectOption("shell");
  await see("No step matches");
});

test("takes a folder, and opens a subagent from its call", async (context) => {
  const { page, press, see, review } = await openTrajectory(context);
  const line = (type, block, more) => ({
    type,
    sessionId: "s",
    message: { content: [block] },
    ...more,
  });
  const use = (id, name) => ({ type: "tool_use", id, name, input: {} });
  const result = (id, is_error) => ({
    type: "tool_result",
    tool_use_id: id,
    content: "",
    is_error,
  });
  const inChild = { isSidechain: true, agentId: "k1" };
  const files = {
    "s.jsonl": lines([
      line("assistant", use("t1", "Task")),
      line("user", result("t1"), { toolUseResult: { agentId: "k1" } }),
    ]),
    "s/subagents/agent-k1.jsonl": lines([
      line("assistant", use("t2", "Grep"), inChild),
      line("user", result("t2", true), inChild),
    ]),
    "settings.json": "{}",
    "two.jsonl": lines([{ role: "user", content: "Another run" }]),
  };
  const folder = tempDir();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  await page.getByLabel("Choose a folder").setInputFiles(folder);
  await see("1 could not be read");
  const grep = page.locator("summary", { hasText: "Grep" });
  const toggle = page.getByRole("button", { name: "Subagent k1: 1 step, 1 failure" });
  await toggle.press("Enter");
  await grep.waitFor();
  await review("trajectory-subagent");
  await toggle.press("Enter");
  await grep.waitFor({ state: "detached" });
  await press("Next failure");
  await see("Grep", page.locator("[aria-current=step]"));
  await page.getByLabel("Run", { exact: true }).selectOption({ index: 1 });
  await see("Another run");
});

test("finds a Codex thread, or an ATIF file that a call names, among several files", async (context) => {
  const { page, see } = await openTrajectory(context);
  const item = (payload) => ({ type: "response_item", payload });
  await choose(page, {
    "a-child.jsonl": lines([
      { type: "session_meta", payload: { id: "child-1", parent_thread_id: "main" } },
      item({ role: "assistant", content: "Looked around." }),
    ]),
    "main.jsonl": lines([
      { type: "session_meta", payload: { id: "main" } },
      item({ type: "function_call", call_id: "c", name: "spawn_agent", arguments: "{}" }),
      item({ type: "function_call_output", call_id: "c", output: '{"agent_id":"child-1"}' }),
    ]),
  });
  await page.getByRole("button", { name: /^\W*Subagent child-1/ }).click();
  await see("Looked around.");

  const document = (session_id, step) =>
    JSON.stringify({
      session_id,
      agent: { name: "a", version: "1" },
      steps: [{ step_id: 1, source: "system", message: `In ${session_id}.`, ...step }],
    });
  const results = [{ subagent_trajectory_ref: [{ trajectory_path: "runs/b.json" }] }];
  await choose(page, {
    "a.json": document("first", { observation: { results } }),
    "b.json": document("second"),
  });
  await page.getByRole("button", { name: "Subagent second" }).click();
  await see("In second.");
});
