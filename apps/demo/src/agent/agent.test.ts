import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { validateTrajectory } from "@benchwork/atif-export";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, onTestFinished, test, vi } from "vitest";
import { startServer } from "../server/start.ts";
import { cell, needsSandbox, scriptedLlm, serve } from "../testing/model.ts";
import { PYTHON, pythonSession, shownBy, spawnDemo, tempDir } from "../testing/setup.ts";

const CSV = "harbour,range\nSaltmere,6\nEastquay,2\n";
const MEAN =
  "import csv\nrows = list(csv.DictReader(open('t.csv')))\nsum(int(r['range']) for r in rows) / len(rows)";
const HANG = "import time\nprint('up', flush=True)\ntime.sleep(100)";
const until = (check) => vi.waitUntil(check, { timeout: 60_000, interval: 50 });

async function agentSession(context, ...replies) {
  return sessionWith(context, await scriptedLlm(...replies));
}

async function sessionWith(context, llm) {
  needsSandbox(context);
  const app = await pythonSession({ llm }, PYTHON);
  const { demo, session } = app;
  await session.workspace.save("t.csv", Buffer.from(CSV));
  const start = (budget) =>
    demo.tasks.start(session.id, { text: "Go.", maxSteps: 20, maxTokens: 1e6, ...budget });
  const ended = () =>
    until(async () => {
      const { task } = await demo.tasks.view(session.id);
      return task.state !== "running" && task;
    });
  return { ...app, llm, start, ended };
}

const LONG_ANSWER = `t.csv:2 ${"and more ".repeat(7000)}`;
const ANALYSIS = [
  [cell(MEAN), ["checkpoint"], cell("mine += 1\nopen('out.txt', 'w').write('x')")],
  [
    ["revert", { checkpointId: "k2" }],
    ["fork", { checkpointId: "k2" }],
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
    "4.0",
    expect.stringContaining("out.txt"),
    "41",
  ]);
  expect(await exported("markdown")).toMatch(/mine = 41.*4\.0.*A note.*The mean is \*\*4/s);
  expect(await exported("r")).toContain("The mean is");

  const record = await trajectory();
  expect(validateTrajectory(record, { strict: true }).findings).toEqual([]);
  const steps = record.steps.filter((step) => step.model_name === "scripted");
  expect(steps.map((step) => [step.tool_calls?.length, step.metrics.prompt_tokens])).toEqual(
    [3, 5, 1, 3, undefined].map((calls) => [calls, 100]),
  );
  expect(record.final_metrics.total_prompt_tokens).toBe(700);
  expect(steps.at(-1).reasoning_content).toBe("Six and two.");
  const [first, second, asked, last] = steps.map((step) => step.observation?.results);
  expect(first[0].extra.runtime.confinement).toEqual({ sandbox: true, network: false });
  expect(second.slice(3).map(({ content }) => content)).toEqual([
    expect.stringContaining("no_such_tool"),
    expect.stringContaining("code"),
  ]);
  expect(JSON.parse(last[2].content).stdout).toHaveLength(200_001);
  const [child] = record.subagent_trajectories;
  expect(asked[0].subagent_trajectory_ref).toEqual([{ trajectory_id: child.trajectory_id }]);
  expect(child.steps.at(-1).message).toBe(LONG_ANSWER);
});

test("Harbor accepts an agent's trajectory", async (context) => {
  const python = process.env.BENCHWORK_HARBOR_PYTHON;
  context.skip(!python, "needs Harbor: set BENCHWORK_HARBOR_PYTHON");
  const { run, start, ended, trajectory } = await agentSession(context, ...ANALYSIS);
  await run("mine = 41");
  await start().then(ended);
  const file = join(tempDir(), "trajectory.json");
  writeFileSync(file, JSON.stringify(await trajectory()));
  expect(`${execFileSync(python, ["-m", "harbor.utils.trajectory_validator", file])}`).toContain(
    "is valid",
  );
});

test("a stopped turn is taken back whole, from whatever branch it reached", async (context) => {
  const replies = [
    [
      cell("mine = 0\nopen('t.csv', 'w').close()"),
      ["checkpoint"],
      ["fork", { checkpointId: "k2" }],
    ],
    [cell(HANG), cell("1")],
  ];
  const { run, view, start, ended, demo, session } = await agentSession(context, ...replies);
  await run("mine = 41");
  await start();
  await until(() => session.queue.progress.cell?.outputs[0]?.text === "up\n");
  await demo.tasks.stop(session.id);
  expect((await ended()).state).toBe("stopped");
  await demo.tasks.takeBack(session.id);
  expect(await view()).toMatchObject({ branchId: session.id, revisions: [1] });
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

test("an agent's code never runs outside the sandbox, even in a replay or a restore", async (context) => {
  const secret = join(tempDir(), "secret");
  writeFileSync(secret, "");
  const { act, run, start, ended, view } = await agentSession(
    context,
    [cell(`import os\nsees = os.path.exists('${secret}')`)],
    "Done.",
  );
  await start().then(ended);
  await act("leaveSandbox");
  expect(await view()).toMatchObject({ isSandboxed: false, variablesLost: "sandbox" });
  await act("replay");
  expect(shownBy(await run("sees"))).toBe("False");
  const inside = await act("checkpoint");
  await act("leaveSandbox");
  expect((await act("revert", inside)).restored.variables).toBe(true);
  expect((await view()).isSandboxed).toBe(true);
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
    content: [{ text: expect.stringMatching(/^4\.0/) }],
    isError: false,
  });
  expect((await call("run_cell", { code: "1 / 0" })).isError).toBe(true);
  expect((await call("revert", { checkpointId: "k9" })).isError).toBe(true);

  const abort = new AbortController();
  const hanging = call("run_cell", { code: HANG }, { signal: abort.signal }).catch(() => {});
  await until(() => session.queue.progress.cell?.outputs.length);
  abort.abort();
  await hanging;
  expect((await call("run_cell", { code: "len(rows)" })).content[0].text).toBe("2");
  const { steps } = await trajectory();
  expect(steps.map((step) => step.extra.agent ?? step.extra)).toEqual(Array(5).fill("Mine"));
}, 60_000);

test("without a sandbox, an agent's cell waits for the person's word", async () => {
  const { url, call } = await spawnDemo([], { PATH: tempDir() });
  await call("POST", "/runtimes/enable", { runtime: PYTHON });
  const { id } = await call("POST", "/sessions");
  const mcp = await connect(url, id);
  const marker = join(tempDir(), "ran");
  const input = { code: `open('${marker}', 'w').close()` };
  expect((await mcp.call("run_cell", input)).content[0].text).toMatch(
    /^needs_consent: There is no sandbox.*must first agree/,
  );
  expect(existsSync(marker)).toBe(false);
  await call("POST", `/sessions/${id}/cells`, { language: "python", code: "mine = 1" });
  expect((await mcp.call("replay")).isError).toBe(true);
  expect((await call("GET", `/sessions/${id}/notebook`)).variablesLost).toBeNull();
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
  await first.call("POST", "/runtimes/enable", { runtime: PYTHON });
  const path = `/sessions/${(await first.call("POST", "/sessions")).id}`;
  await first.call("POST", `${path}/agent/task`, { text: "Go." });
  await until(async () => (await first.call("GET", `${path}/activity`))?.output);
  await first.stop("SIGKILL");

  const { call } = await spawnDemo(flags);
  expect((await call("GET", `${path}/agent`)).task.state).toBe("cut-off");
  const step = (await call("GET", `${path}/downloads/trajectory`)).steps.at(-1);
  expect(step.metrics.prompt_tokens).toBe(100);
  expect(step.observation.results.map(({ content }) => JSON.parse(content))).toMatchObject([
    { stdout: "42\n" },
    { outcome: "interrupted" },
  ]);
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
  expect(results.map(({ content }) => JSON.parse(content).stdout.trim())).toEqual(["2", "4"]);
});

test("what does not follow into the sandbox is named, and kept if it can be", async (context) => {
  const { act, run, view, trajectory } = await agentSession(context, "");
  const outside = tempDir();
  writeFileSync(join(outside, "mine.py"), "class Thing: pass");
  await run(`import sys; sys.path.append('${outside}')\nfrom mine import Thing`);
  const agent = { actor: { name: "A", step: 0 } };
  for (const code of ["1", "2"]) await act("addCell", { language: "python", code }, agent);
  expect((await view()).recovery.restore.missing).toMatchObject([{ name: "Thing" }]);
  expect(JSON.stringify(await trajectory())).toContain("Not restored: Thing");
  await act("leaveSandbox");
  await act("revert", { checkpointId: "k1" });
  expect(shownBy(await run("Thing.__name__"))).toBe("'Thing'");
});

test("the sub-agent stops at the task's budget", async (context) => {
  const { start, ended, llm } = await agentSession(context, [["ask", { text: "?" }]], [["ls"]]);
  await start({ maxTokens: 300 });
  expect(await ended()).toMatchObject({ state: "budget" });
  // The agent's request, two of the sub-agent's, and the one that tells it to wrap up.
  expect(llm.requests).toHaveLength(4);
});

const KEY = "gsk_0123+4567";
test.for([
  ["--base-url", (baseURL) => ({ baseURL, id: "m", apiKey: KEY })],
  ["a URL", (url) => ({ baseURL: url.replace("//", `//me:${KEY}@`), id: "m" })],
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
  const { act, start, ended, session, trajectory } = await sessionWith(context, llm);
  await act("ask", { text: "?" });
  expect((await start().then(ended)).report).toContain("[redacted]");
  expect(JSON.stringify([await trajectory(), await session.questions.list()])).not.toContain(KEY);
});

test("an agent changes the session through its commands alone", async (context) => {
  const calls = [
    ["use_runtime", { runtime: PYTHON }],
    ["install_packages", { packages: ["tiny"] }],
    ["restart_kernel"],
  ];
  const { start, ended, demo, llm } = await agentSession(context, calls, "Done.");
  const execute = vi.spyOn(demo.sessions, "execute");
  await start().then(ended);
  const given = execute.mock.calls.filter((call) => call[3].actor);
  expect(given.map(([, name]) => name)).toEqual(["useRuntime", "install", "restart", "addCell"]);
  expect(llm.requests[1].messages.slice(-3, -1).map(({ content }) => content)).toEqual([
    expect.stringMatching(/^Cells now run in Python/),
    expect.stringMatching(/^INSTALL_NOT_AUTHORIZED/),
  ]);
});
