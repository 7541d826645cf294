import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { generateText, stepCountIs } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { expect, onTestFinished, test } from "vitest";
import { NO_SANDBOX, workspaceSession } from "../testing/sessions.ts";
import { heldCell, PACKAGE, scratch, setup, textOf, until, venv, write } from "../testing/setup.ts";
import { createAiSdkTools } from "./ai.ts";
import { createTools } from "./tools/index.ts";

const CSV = "\ufeffcity,sales\r\nZürich,10\r\nOslo,5\r\nZürich,2.5\r\n";
const READ = "import csv\nrows = list(csv.DictReader(open('sales.csv', encoding='utf-8-sig')))";
const TOTAL =
  "total = sum(float(r['sales']) for r in rows); open('total.txt', 'w').write(str(total)); total";
const FIGURE = "display({'image/png': 'cG5n'}, raw=True)";
const textIn = ({ content }) => content[0].text;

async function unbound() {
  const made = await setup();
  const cwd = scratch();
  write(join(cwd, "sales.csv"), CSV);
  const python = venv(join(made.dir, "a"));
  await made.registry.enable(python);
  return { ...made, cwd, python, session: made.registry.session("s", { cwd }) };
}

test("an AI SDK loop analyses a CSV, in the sandbox by default", async ({ skip }) => {
  skip(NO_SANDBOX !== false, NO_SANDBOX);
  const { session, python } = await unbound();
  const script = [[READ, "rows[0]['price']"], [TOTAL], [FIGURE], []];
  const model = new MockLanguageModelV3({
    async doGenerate() {
      const calls = script.shift().map((code) => ({
        type: "tool-call",
        toolCallId: code,
        toolName: "run_cell",
        input: JSON.stringify({ code }),
      }));
      return {
        content: calls.length > 0 ? calls : [{ type: "text", text: "Done." }],
        finishReason: { unified: calls.length > 0 ? "tool-calls" : "stop" },
        usage: { inputTokens: {}, outputTokens: {} },
        warnings: [],
      };
    },
  });
  const { steps } = await generateText({
    model,
    tools: createAiSdkTools(session),
    prompt: "Total?",
    stopWhen: stepCountIs(9),
  });
  const shown = model.doGenerateCalls.at(-1).prompt.filter(({ role }) => role === "tool");
  expect(shown.flatMap(({ content }) => content.map(({ output }) => output))).toMatchObject([
    { type: "text", value: expect.stringContaining("new kernel") },
    { type: "error-text", value: expect.stringContaining("KeyError: 'price'") },
    { type: "text", value: "17.5\nFiles created: total.txt" },
    { type: "content", value: [{ text: "[Figure 1]" }, { data: "cG5n", mediaType: "image/png" }] },
  ]);
  expect(steps[1].toolResults[0].output.details.target).toMatchObject({
    runtimeId: python,
    confinement: { sandbox: true },
  });
});

test.for([[["--no-sandbox"]], [[]], [["--sandbox", "--memory", "512"]]])(
  "the official MCP client analyses a CSV, with %j",
  async ([flags], context) => {
    const sandbox = flags[0] !== "--no-sandbox";
    context.skip(sandbox && NO_SANDBOX !== false, NO_SANDBOX);
    const { root, cwd } = await unbound();
    const client = new Client({ name: "test", version: "1" });
    const args = [join(PACKAGE, "bin.js"), "mcp", "--root", root, "--workspace", cwd, ...flags];
    await client.connect(new StdioClientTransport({ command: process.execPath, args }));
    onTestFinished(() => client.close());
    const call = (name, input, options?) => client.callTool({ name, arguments: input }, options);
    const { tools } = await client.listTools();
    expect(tools.find(({ name }) => name === "run_cell").inputSchema.required).toEqual(["code"]);

    await call("run_cell", { code: READ });
    const [id] = textIn(await call("snapshot", {})).match(/[0-9a-f]{16}/);
    expect(await call("run_cell", { code: `${FIGURE}\n${TOTAL}` })).toMatchObject({
      isError: false,
      content: [{ text: "[Figure 1]\n17.5\nFiles created: total.txt" }, { type: "image" }],
      _meta: { "benchwork/receipt": { confinement: { sandbox } } },
    });
    expect(readFileSync(join(cwd, "total.txt"), "utf8")).toBe("17.5");
    expect(textIn(await call("restore", { id }))).toContain("Restored the variables and files.");
    expect(await call("run_cell", { code: "total" })).toMatchObject({ isError: true });
    expect(readdirSync(cwd)).toEqual(["sales.csv"]);

    const cancel = new AbortController();
    const slow = call(
      "run_cell",
      { code: "open('begun', 'w')\nwhile True: pass" },
      { signal: cancel.signal },
    );
    await until(() => expect(existsSync(join(cwd, "begun"))).toBe(true));
    cancel.abort();
    await expect(slow).rejects.toThrow();
    expect(textIn(await call("run_cell", { code: "len(rows)" }))).toBe("3");
    await client.close();
    expect(readdirSync(join(root, "snapshots"))).toHaveLength(1);
  },
);

test("the server does not start without a sandbox, and names the flag", () => {
  const args = [join(PACKAGE, "bin.js"), "mcp", "--root", scratch()];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    env: { PATH: "" },
    encoding: "utf8",
  });
  expect([status, stdout, stderr]).toEqual([
    1,
    "",
    expect.stringMatching(/SANDBOX_UNAVAILABLE.*--no-sandbox/),
  ]);
});

test("no tool chooses among several runtimes, enables one or grants an install", async () => {
  const { session, registry, dir, python } = await unbound();
  const [second, off] = [venv(join(dir, "b")), venv(join(dir, "c"))];
  await registry.enable(second);
  const seen = [];
  const tools = createTools(session, { sandbox: false, onResult: ({ name }) => seen.push(name) });
  const refused = async (name, input, text) => {
    const result = await tools[name].execute(input);
    expect([result.ok, textIn(result)]).toEqual([false, expect.stringContaining(text)]);
  };
  await refused("run_cell", { code: "1" }, second);
  await refused("run_cell", { code: "1", language: "r" }, "Ask the user to enable");
  await refused("run_cell", { source: "1" }, "INVALID_ARGUMENT");
  await refused("use_runtime", { runtime: off }, "The user must enable");
  await tools.use_runtime.execute({ runtime: python });
  await refused(
    "install_packages",
    { packages: ["six"] },
    `runtime-registry authorize '${python}'`,
  );
  await refused("restore", { id: "../x" }, "SNAPSHOT_NOT_FOUND");
  await tools.run_cell.execute({ code: "x = 1; rows = (n for n in [1])" });
  const saved = await tools.snapshot.execute({});
  const report = /rows: .*cannot be saved: a generator\n.*un the code that made these again/;
  expect(textIn(saved)).toMatch(report);
  await tools.restart_kernel.execute({});
  expect(textIn(await tools.restore.execute({ id: saved.details.id }))).toMatch(report);
  await tools.use_runtime.execute({ runtime: python });
  expect(textIn(await tools.run_cell.execute({ code: "x" }))).toBe("1");
  await tools.restart_kernel.execute({});
  await refused("run_cell", { code: "x" }, "NameError");
  await refused("run_cell", { code: "while True: pass", timeoutSeconds: 0.1 }, "time limit");
  expect(textIn(await tools.list_runtimes.execute({}))).toMatch(/\/a\/bin.*in use/);
  expect(textIn(await tools.list_packages.execute({ filter: "absent" }))).toBe(
    "No packages found.",
  );
  expect(seen).toHaveLength(18);
});

test.for([
  [
    "IPython",
    "python",
    "print('first', '\\x1b[31mé' * 10**5, 'last')\n",
    "'value' * 10**5 + '!'",
    "raise ValueError('the cause')",
  ],
  [
    "R with repr",
    "r",
    "cat('first', strrep('\\033[31mé', 1e5), 'last')\n",
    "paste0(strrep('value', 1e5), '!')",
    "stop('the cause')",
  ],
])(
  "%s: a flood is cut, and its ending kept",
  async ([driver, language, flood, value, failure], context) => {
    const { session } = await workspaceSession(driver, {}, {}, context);
    for (const [ending, kept] of [
      [value, "value!"],
      [failure, "the cause"],
    ]) {
      const text = textIn(
        await createTools(session, { sandbox: false }).run_cell.execute({
          code: flood + ending,
          language,
        }),
      );
      expect(text.length).toBeLessThan(8_500);
      for (const part of ["first é", "left out", "é last", kept]) expect(text).toContain(part);
      for (const part of ["\x1b", "\ufffd"]) expect(text).not.toContain(part);
    }
  },
);

test("the AI SDK sends a failed cell's figures, or says that it sends none", async () => {
  const { session } = await workspaceSession("bare Python");
  const { execute, toModelOutput } = createAiSdkTools(session, { sandbox: false }).run_cell;
  const output = await execute(
    { code: "class F: _repr_png_ = lambda _: b'x'\ndisplay(F()); 1 / 0" },
    {},
  );
  expect(toModelOutput({ output }).value).toMatchObject([
    { text: expect.stringMatching(/^\[Figure 1].*The cell failed/s) },
    { type: "image-data" },
  ]);
  expect(createAiSdkTools(session, { images: false }).run_cell.toModelOutput({ output })).toEqual({
    type: "error-text",
    value: expect.stringMatching(/^\[Figure 1].*figures were not sent/s),
  });
});

test("a host wraps any call, replaces the session's methods, and refuses in its own words", async () => {
  const { session, python } = await unbound();
  const busy = Object.assign(new Error("Wait for the person."), { code: "busy" });
  const refusal = { ok: false, code: "busy", error: busy.message };
  const seen = [];
  const tools = createTools(session, {
    async around({ name, input }, proceed) {
      seen.push([name, input.language]);
      if (name === "install_packages") throw busy;
      return proceed({ switch: () => Promise.reject(busy) });
    },
  });
  for (const result of [
    await tools.install_packages.execute({ packages: ["six"] }),
    await tools.use_runtime.execute({ runtime: python }),
  ]) {
    expect([textIn(result), result.details]).toEqual(["busy: Wait for the person.", refusal]);
  }
  expect(await session.bindings()).toEqual({});

  const forOneCall = async (around, signal?) =>
    textIn(await tools.restart_kernel.execute({}, { around, signal }));
  expect(await forOneCall(() => readFileSync(join(session.cwd, "absent")))).toMatch(
    /^SYSTEM_ERROR/,
  );
  const cancel = new AbortController();
  const cancelledInQueue = (_, proceed) => {
    cancel.abort();
    return proceed();
  };
  expect(await forOneCall(cancelledInQueue, cancel.signal)).toMatch(/^ABORTED/);
  expect(seen).toEqual([
    ["install_packages", "python"],
    ["use_runtime", "python"],
  ]);
});

test("a call that outlasts the wait goes on, and its end is never lost", async () => {
  const { session, cwd } = await workspaceSession("bare Python");
  await session.run("python", "kept = 1");
  const tools = createTools(session, { sandbox: false, waitMs: 300 });
  const call = async (name, input = {}) => textIn(await tools[name].execute(input));
  const { code, release } = heldCell(cwd);
  await call("run_cell", { code });
  await until(async () => expect(await call("wait_for_cell")).toMatch(/^begun\nStill running/));
  expect(await call("run_cell", { code: "kept = 2" })).toMatch(/^Not done yet/);
  release();
  await session.run("python", "pass");
  expect(await call("list_runtimes")).toMatch(/ended:\nbegun\nfinished.*This call:\npython/s);

  await call("run_cell", { code: "while True: pass" });
  await until(async () => expect(await call("interrupt")).toContain("was interrupted"));
  expect(await call("wait_for_cell")).toBe("Nothing is running.");
  expect(textOf(await session.run("python", "kept"))).toBe("1");
});

test("a key in a result is masked, even where the text is cut", async () => {
  const { session } = await workspaceSession("bare Python");
  const code = "print(('ghp_' + 'a1B2c3D4e5F6' * 3 + ' ') * 1000)";
  const run = (options) =>
    createTools(session, { sandbox: false, ...options }).run_cell.execute({ code });
  const masked = await run();
  expect([masked.masked, textIn(masked).includes("a1B2")]).toEqual([1000, false]);
  expect(textIn(await run({ mask: false }))).toContain("ghp_a1B2");
});

test.for([
  ["IPython", "import pandas as pd\npd.DataFrame({'a': [1]})['b']", "KeyError: 'b'"],
  ["bare Python", "import json\njson.loads('{')", "JSONDecodeError: Expecting"],
])(
  "%s: a traceback keeps the cell's frames and the error",
  async ([driver, code, error], context) => {
    const { session } = await workspaceSession(driver, {}, {}, context);
    const text = textIn(await createTools(session, { sandbox: false }).run_cell.execute({ code }));
    for (const part of [code.split("\n")[1], error]) expect(text).toContain(part);
    expect(text.length).toBeLessThan(400);
  },
);

test("the first cell of an agent costs the session no variable", async ({ skip }) => {
  skip(NO_SANDBOX !== false, NO_SANDBOX);
  const { session, run, dir } = await workspaceSession("bare Python");
  const ask = async (code) => textIn(await createTools(session).run_cell.execute({ code }));
  write(join(dir, "outside/mine.py"), "class Thing: pass");
  await run("n = 41; lazy = (each for each in [1])");
  expect(await ask("n")).toMatch(/^SANDBOX_LOSES_STATE.*lazy/);
  await run(
    `next(lazy); del lazy; import sys; sys.path.append('${dir}/outside'); from mine import Thing`,
  );
  expect(await ask("n")).toMatch(/^SANDBOX_LOSES_STATE.*Thing/);
  expect((await run("del Thing; sys.path.pop()")).status).toBe("ok");
  expect([await ask("n"), session.confinement.sandbox]).toEqual(["41", true]);
  expect(await session.snapshots()).toEqual([]);
});
