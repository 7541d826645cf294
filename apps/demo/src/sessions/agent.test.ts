import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { validateTrajectory } from "@benchwork/atif-export";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, onTestFinished, test, vi } from "vitest";
import { startServer } from "../server/start.ts";
import { cell, needsSandbox, scriptedLlm, serve } from "../testing/model.ts";
import {
  bareVenv,
  pythonSession,
  sessionOf,
  shownBy,
  spawnDemo,
  tempDir,
  until,
} from "../testing/setup.ts";

const CSV = "harbour,range\nSaltmere,6\nEastquay,2\n";
const MEAN =
  "import csv\nrows = list(csv.DictReader(open('t.csv')))\nsum(int(r['range']) for r in rows) / len(rows)";
const HANG = "import time\nprint('up', flush=True)\ntime.sleep(100)";

async function agentSession(context, ...replies) {
  return sessionWith(context, await scriptedLlm(...replies));
}

async function sessionWith(context, llm) {
  needsSandbox(context);
  const app = await pythonSession({ llm });
  const { session, notebook } = app;
  await session.workspace.save("t.csv", Buffer.from(CSV));
  const start = (budget) => session.agent.start("Go.", { maxSteps: 20, maxTokens: 1e6, ...budget });
  const ended = () =>
    until(async () => {
      const { task } = await session.agent.view();
      return task.state !== "running" && task;
    });
  return { ...app, llm, start, ended, trajectory: () => notebook.trajectory() };
}

const LONG_ANSWER = `t.csv:2 ${"and more ".repeat(7000)}`;
const ANALYSIS = [
  [cell(MEAN), ["checkpoint"], cell("mine += 1\nopen('out.txt', 'w').write('x')")],
  [
    ["revert", { checkpoint: "k2" }],
    ["fork", { checkpoint: "k2" }],
    cell("mine"),
    ["no_such_tool"],
    ["run_cell"],
  ],
  [["ask", { text: "Where?" }]],
  [["read", { path: "t.csv" }]],
  LONG_ANSWER,
  [["add_note", { text: "A note" }], ["read_notebook"], cell("print('x' * 200_000)")],
  { content: "The mean is **4**.", reasoning_content: "Six and two." },
];

test("the agent analyses a file in the sandbox, and all of it is on record", async (context) => {
  const { run, start, ended, llm, trajectory, exported } = await agentSession(context, ...ANALYSIS);
  await run("mine = 41");
  await start();
  expect(await ended()).toMatchObject({
    state: "done",
    // Two of the seven replies were the sub-agent's.
    report: expect.stringContaining("5 steps and 770 tokens"),
  });
  const results = llm.requests
    .at(-1)
    .messages.filter(({ role }) => role === "tool")
    .map(({ content }) => content);
  expect([results[0], results[2], results[5]]).toEqual([
    expect.stringMatching(/\n4\.0$/),
    expect.stringContaining("out.txt"),
    expect.stringMatching(/\n41$/),
  ]);
  expect(await exported("markdown")).toMatch(/mine = 41.*4\.0.*A note.*The mean is \*\*4/s);

  const record = await trajectory();
  expect(validateTrajectory(record, { strict: true }).findings).toEqual([]);
  const steps = record.steps.filter((step) => step.model_name === "scripted");
  expect(steps.map((step) => [step.tool_calls?.length, step.metrics.prompt_tokens])).toEqual(
    [3, 5, 1, 3, undefined].map((calls) => [calls, 100]),
  );
  expect(record.final_metrics.total_prompt_tokens).toBe(700);
  expect(steps.at(-1).reasoning_content).toBe("Six and two.");
  const [first, second, asked] = steps.map((step) => step.observation?.results);
  expect(first[0].extra.runtime.confinement).toEqual({ sandbox: true, network: false });
  expect(second.slice(3).map(({ content }) => content)).toEqual([
    expect.stringContaining("no_such_tool"),
    expect.stringContaining("code"),
  ]);
  const [child] = record.subagent_trajectories;
  expect(asked[0].subagent_trajectory_ref).toEqual([{ trajectory_id: child.trajectory_id }]);
  expect(child.steps.at(-1).message).toBe(LONG_ANSWER);

  const python = process.env.BENCHWORK_HARBOR_PYTHON;
  context.skip(!python, "needs Harbor: set BENCHWORK_HARBOR_PYTHON");
  const file = join(tempDir(), "trajectory.json");
  writeFileSync(file, JSON.stringify(record));
  execFileSync(python, ["-m", "harbor.utils.trajectory_validator", file]);
});

test("a stopped turn is taken back whole, from whatever branch it reached", async (context) => {
  const replies = [
    [cell("mine = 0\nopen('t.csv', 'w').close()"), ["checkpoint"], ["fork", { checkpoint: "k2" }]],
    [cell(HANG), cell("1")],
  ];
  const { run, view, start, ended, session, trajectory } = await agentSession(context, ...replies);
  await run("mine = 41");
  await start();
  await until(() => session.notebook.progress.cell?.outputs[0]?.text === "up\n");
  await session.agent.stop();
  expect((await ended()).state).toBe("stopped");
  expect((await trajectory()).steps.slice(-2)).toMatchObject([
    { metrics: { prompt_tokens: 100 }, tool_calls: [{}, {}] },
    { extra: { turn_status: "aborted" } },
  ]);
  await session.agent.takeBack();
  expect(await view()).toMatchObject({ branchId: session.id, numbers: [1] });
  expect(shownBy(await run("mine, len(open('t.csv').read())"))).toBe(`(41, ${CSV.length})`);
});

test.for([
  [{ maxSteps: 2 }, "2 steps"],
  [{ maxTokens: 200 }, "200 tokens"],
])("the budget %j ends an endless agent", async ([budget, named], context) => {
  const { start, ended, llm } = await agentSession(context, [["read_notebook"]]);
  await start(budget);
  expect(await ended()).toMatchObject({
    state: "budget",
    report: expect.stringContaining(`of ${named}`),
  });
  expect(llm.requests).toHaveLength(2);
});

async function connect(url, id) {
  const { origin, hash } = new URL(url);
  const requestInit = { headers: { Authorization: hash.replace("#token=", "Bearer ") } };
  const client = new Client({ name: "test", version: "1" });
  const address = new URL(`${origin}/api/sessions/${id}/mcp?name=Mine`);
  await client.connect(new StreamableHTTPClientTransport(address, { requestInit }));
  onTestFinished(() => client.close());
  const call = (name, input = {}, options = {}) =>
    client.callTool({ name, arguments: input }, options);
  return { client, call };
}

test("the official MCP client drives a session, behind the token", async (context) => {
  const { demo, session, trajectory } = await agentSession(context, "");
  const { url, server } = await startServer(demo, 0, tempDir());
  onTestFinished(() => server.close().closeAllConnections());
  await expect(connect(`${url}0`, session.id)).rejects.toThrow();
  const { call } = await connect(url, session.id);
  expect(await call("run_cell", { code: MEAN })).toMatchObject({
    content: [{ text: expect.stringMatching(/\n4\.0/) }],
    isError: false,
  });
  expect((await call("run_cell", { code: "1 / 0" })).isError).toBe(true);
  expect((await call("revert", { checkpoint: "k9" })).isError).toBe(true);

  const abort = new AbortController();
  const hanging = call("run_cell", { code: HANG }, { signal: abort.signal }).catch(() => {});
  await until(() => session.notebook.progress.cell?.outputs.length);
  abort.abort();
  await hanging;
  expect((await call("run_cell", { code: "len(rows)" })).content[0].text).toMatch(/\n2$/);
  const { steps } = await trajectory();
  expect(steps.map((step) => step.extra.agent ?? step.extra)).toEqual(Array(5).fill("Mine"));
}, 60_000);

test("without a sandbox, an agent's cell waits for the person's word", async () => {
  const { url, call } = await spawnDemo([], { PATH: tempDir() });
  await call("POST", "/runtimes/enable", { runtime: bareVenv() });
  const { id, run } = await sessionOf({ call });
  const mcp = await connect(url, id);
  const marker = join(tempDir(), "ran");
  const input = { code: `open('${marker}', 'w').close()` };
  expect((await mcp.call("run_cell", input)).content[0].text).toMatch(
    /^SANDBOX_UNAVAILABLE: There is no sandbox/,
  );
  expect(existsSync(marker)).toBe(false);
  await run("mine = 1");
  expect((await mcp.call("replay")).isError).toBe(true);
  expect((await call("GET", `/sessions/${id}/notebook`)).variablesLost).toBeUndefined();
  await call("PUT", `/sessions/${id}/agent/trust`, { trustsAgents: true });
  await mcp.call("run_cell", input);
  expect(existsSync(marker)).toBe(true);
});

test("finished calls survive kill -9", async (context) => {
  needsSandbox(context);
  const { model } = await scriptedLlm([cell("6 * 7"), cell(HANG)]);
  const data = tempDir();
  const flags = [
    "--db",
    join(data, "s.db"),
    "--data",
    data,
    "--model",
    "m",
    "--base-url",
    model.baseURL,
  ];
  const first = await spawnDemo(flags);
  await first.call("POST", "/runtimes/enable", { runtime: bareVenv() });
  const path = `/sessions/${(await first.call("POST", "/sessions")).id}`;
  await first.call("POST", `${path}/agent/task`, { text: "Go." });
  await until(async () => (await first.call("GET", `${path}/progress`)).cell?.outputs[0]?.text);
  await first.stop("SIGKILL");

  const { call } = await spawnDemo(flags);
  expect((await call("GET", `${path}/agent`)).task.state).toBe("cut-off");
  const { steps } = await call("GET", `${path}/downloads/trajectory`);
  expect(steps.flatMap((step) => step.observation?.results ?? [])).toMatchObject([
    { content: expect.stringContaining("42") },
    { extra: { status: "interrupted" } },
  ]);
  expect(steps.at(-1).extra.turn_status).toBe("aborted");
  expect((await call("GET", `${path}/notebook`)).isSandboxed).toBe(true);
});

test("an answer that rests on no call is marked as one", async (context) => {
  const { start, ended, llm } = await agentSession(context, "The mean is 0.062.");
  await start({ maxTokens: 500 });
  expect((await ended()).report).toContain("without running a cell");
  expect(llm.requests[0].max_tokens).toBe(500);
});

test("calls that share an id keep their own results", async (context) => {
  const calls = ["1 + 1", "2 + 2"].map((code) => [...cell(code), "same"]);
  const { start, ended, trajectory } = await agentSession(context, calls, "Done.");
  await start().then(ended);
  const { results } = (await trajectory()).steps.find((step) => step.tool_calls).observation;
  expect(results.map(({ content }) => content.split("\n")[1])).toEqual(["2", "4"]);
});

test("the sub-agent stops at the task's budget", async (context) => {
  const { start, ended, llm } = await agentSession(context, [["ask", { text: "?" }]], [["ls"]]);
  await start({ maxTokens: 300 });
  expect(await ended()).toMatchObject({ state: "budget" });
  // The agent's request, three of the sub-agent's, and the one that tells it to wrap up.
  expect(llm.requests).toHaveLength(5);
});

const KEY = "gsk_0123+4567";
test.for([
  ["--base-url", (baseURL) => ({ baseURL, id: "m", apiKey: KEY })],
  ["ANTHROPIC_API_KEY", () => "anthropic/m"],
  ["OPENAI_API_KEY", () => "openai/m"],
])("a key from %s is not stored when an error quotes it", async ([source, modelAt], context) => {
  const url = await serve((_, response) => {
    const error = { type: "authentication_error", message: `${KEY} is wrong` };
    response.writeHead(401).end(JSON.stringify({ type: "error", error }));
  });
  onTestFinished(() => vi.unstubAllEnvs());
  for (const name of ["ANTHROPIC_BASE_URL", "OPENAI_BASE_URL"]) vi.stubEnv(name, url);
  if (source.endsWith("_KEY")) vi.stubEnv(source, KEY);
  const llm = { name: "m", model: modelAt(url) };
  const { start, ended, session, trajectory } = await sessionWith(context, llm);
  await session.questions.ask("?");
  expect((await start().then(ended)).report).toContain("[redacted]");
  expect(JSON.stringify([await trajectory(), session.questions.list()])).not.toContain(KEY);
});

test("a model that does not answer is stopped at once, and half a reply is no note", async (context) => {
  const half = (response) =>
    response.write(`data: {"choices":[{"delta":{"content":"It is"}}]}\n\n`);
  const { session, start, ended, exported, trajectory } = await agentSession(context, half);
  await start();
  await until(() => session.agent.work.draft);
  await session.agent.stop();
  expect((await ended()).state).toBe("stopped");
  expect(await exported("markdown")).not.toContain("It is");
  expect((await trajectory()).steps.at(-1).extra.unfinished_reply).toBe("It is");
});
