import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import WebSocket from "ws";
import { JupyterServer } from "../../discovery/remote/jupyter-server.ts";
import { createTools } from "../../surfaces/tools/index.ts";
import { startJupyter, startProxy } from "../../testing/jupyter-server.ts";
import { kernelSuite } from "../../testing/kernel-suite.ts";
import { launchOf } from "../../testing/kernels.ts";
import {
  afterUse,
  heldCell,
  NEEDS_TOOLS,
  scratch,
  setup,
  shared,
  TOOLS,
  textOf,
  until,
  write,
} from "../../testing/setup.ts";
import { startKernel } from "../index.ts";
import { limitsOf } from "../limits.ts";
import { startRemoteKernel } from "./start-remote.ts";

const KERNELSPECS = { python: "python3", r: "ir" };
let jupyter: Awaited<ReturnType<typeof startJupyter>>;

beforeAll(async () => {
  if (TOOLS) jupyter = await startJupyter(TOOLS, { base: "/user/NAME" });
}, 60_000);
afterAll(() => jupyter?.stop(), 60_000);

describe.for(["python", "r"])("%s on a server", (language) => {
  kernelSuite({
    language,
    skip: !TOOLS && NEEDS_TOOLS,
    start(limits) {
      const server = new JupyterServer(jupyter.address, () => jupyter.token);
      return startRemoteKernel(
        { server, kernelspec: KERNELSPECS[language], language },
        limitsOf(limits),
      );
    },
  });
});

/** A session that reaches the server through a proxy, and has no kernel yet. */
async function dormantSession({ language = "python", ...limits } = {}) {
  const proxy = await startProxy(jupyter.port);
  afterUse(proxy.stop);
  const made = await setup({
    startKernel: (launch) => startKernel(launch, limits),
    machine: { env: { JUPYTER_TOKEN: jupyter.token } },
  });
  const address = `${proxy.address}/user/NAME`;
  const id = `${address}/kernelspecs/${KERNELSPECS[language]}`;
  await made.registry.register(address);
  const session = made.registry.session("s", { cwd: join(made.dir, "work") });
  expect(await session.bind(language, id)).toMatchObject({ code: "RUNTIME_NOT_ENABLED" });
  await made.registry.enable(id);
  expect(await session.bind(language, address)).toMatchObject({ ok: true });
  const run = (code, options) => session.run(language, code, options);
  return { ...made, proxy, address, id, session, run };
}

async function startedSession(options) {
  const made = await dormantSession(options);
  const first = await made.run("x = 1");
  expect(first).toMatchObject({ ok: true, target: { runtimeId: made.id } });
  const [kernelId] = /(?<=kernels\/)[\w-]+(?=\/channels)/.exec(made.proxy.sent);
  const isRunning = async () => (await jupyter.kernelIds()).includes(kernelId);
  return { ...made, first, kernelId, isRunning };
}

/** A session of the test's own, which has set `x` to 1. */
function proxiedSession({ skip }, options = {}) {
  skip(!TOOLS, NEEDS_TOOLS);
  return startedSession(options);
}

const kept = {
  python: shared(() => startedSession({ reconnectMs: 3000 })),
  r: shared(() => startedSession({ language: "r" })),
};

/** The same for a test that leaves the kernel alive, and so can hand it on. */
async function keptSession({ skip }, language = "python") {
  skip(!TOOLS, NEEDS_TOOLS);
  const made = await kept[language]();
  Object.assign(made.proxy, { refuses: false, swallows: undefined, intercepts: undefined });
  expect(await made.run("x = 1")).toMatchObject({ ok: true });
  return made;
}

const errorOf = ({ jupyterOutputs }) => jupyterOutputs.at(-1).evalue;

test("a session runs there, refuses what needs this machine, and keeps no token", async (context) => {
  const others = await jupyter?.kernelIds();
  const { registry, session, root, id, run, first, isRunning } = await proxiedSession(context);
  expect(await run("len?")).toMatchObject({ pages: [{ "text/plain": expect.any(String) }] });
  expect(await run("input()")).toMatchObject({ status: "error" });
  expect(await run("print('x' * 4_000_000, flush=True); 1 / 0")).toMatchObject({
    truncated: true,
    outputs: [{ text: expect.stringContaining("rate exceeded") }, { name: "ZeroDivisionError" }],
  });

  const unsupported = { code: "REMOTE_UNSUPPORTED" };
  expect(await session.install("python", ["six"])).toMatchObject(unsupported);
  expect(await registry.repair(id)).toMatchObject(unsupported);
  for (const method of ["authorize", "packages", "packageSources"])
    await expect(registry[method](id)).rejects.toMatchObject(unsupported);
  expect(await session.snapshot()).toMatchObject({ code: "SNAPSHOT_UNSUPPORTED" });

  const state = join(root, "state");
  const stored = readdirSync(state).map((name) => readFileSync(join(state, name), "utf8"));
  expect(JSON.stringify([stored, first, await registry.list()])).not.toContain(jupyter.token);

  expect(await isRunning()).toBe(true);
  await session.confine({ memoryMiB: 512 });
  expect(await isRunning()).toBe(false);
  expect(await run("x")).toMatchObject({ code: "SANDBOX_UNAVAILABLE" });
  await session.confine({ memoryMiB: Infinity });
  const { content } = await createTools(session, { sandbox: false }).run_cell.execute({
    code: "6 * 7",
  });
  expect(content[0].text).toMatch(/^42\n.*in a copy of the workspace/s);
  await session.close();
  expect(await jupyter.kernelIds()).toEqual(others);
});

test("a host's own kernel is not passed off as the remote one", async ({ skip }) => {
  skip(!TOOLS, NEEDS_TOOLS);
  const { registry } = await setup({
    startKernel: () => startKernel(launchOf("bare Python")),
    jupyterToken: () => jupyter.token,
  });
  await registry.register(jupyter.address);
  const { envId } = await registry.enable(`${jupyter.address}/kernelspecs/python3`);
  await registry.session("s", { cwd: scratch() }).bind("python", envId);
  expect(await registry.session("s").run("python", "1")).toMatchObject({
    code: "KERNEL_UNAVAILABLE",
  });
});

test("a cut connection never runs a cell twice, and the result says what is known", async (context) => {
  const { proxy, run, kernelId } = await keptSession(context);
  const dir = scratch();
  const held = heldCell(dir);
  const running = run(`x += 1\n${held.code}`, held);
  await held.begun;
  proxy.sent = "";
  proxy.cut();
  await until(() => expect(proxy.sent).toContain("/channels"));
  held.release();
  const resumed = await running;
  expect(resumed).toMatchObject({ status: "ok", truncated: true, stateLost: false });
  expect(textOf(resumed)).toMatch(/^begun\nfinished\n.*may be missing/);

  proxy.swallows = "answers";
  const mark = join(dir, "ran");
  const unanswered = run(`x += 1; open(${JSON.stringify(mark)}, "w").close()`);
  await until(() => expect(existsSync(mark)).toBe(true));
  await until(async () =>
    expect(await (await jupyter.call("GET", `kernels/${kernelId}`)).text()).not.toContain("busy"),
  );
  proxy.cut();
  expect(await unanswered).toMatchObject({
    status: "interrupted",
    outcomeUnknown: true,
    stateLost: false,
  });

  Object.assign(proxy, { swallows: "requests", swallowed: 0 });
  const undelivered = run("x += 100");
  // The frame is masked, so only its size tells it from a pong.
  await until(() => expect(proxy.swallowed).toBeGreaterThan(150));
  proxy.cut();
  expect(errorOf(await undelivered)).toContain("Whether the cell ran is not known");

  proxy.refuses = true;
  proxy.cut();
  await new Promise((resolve) => setTimeout(resolve, 100));
  expect(await run("x += 100")).toMatchObject({ status: "refused", code: "KERNEL_UNAVAILABLE" });
  proxy.refuses = false;
  expect(textOf(await run("x"))).toBe("3");
});

test("a kernel that stays out of reach is given up, and ended once it can be", async (context) => {
  const { proxy, run, dir, isRunning } = await proxiedSession(context, { reconnectMs: 0 });
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const held = heldCell(dir);
  const running = run(held.code, held);
  await held.begun;
  proxy.refuses = true;
  proxy.cut();
  const result = await running;
  expect(result).toMatchObject({ status: "crashed", outcomeUnknown: true, stateLost: true });
  expect(errorOf(result)).toMatch(/The cell began.*may still be running/);
  expect(warn).toHaveBeenCalledOnce();
  proxy.refuses = false;
  await until(async () => expect(await isRunning()).toBe(false));
});

test.for([
  ["python", "cut"],
  ["r", "cut"],
  ["r", "open"],
])(
  "a %s kernel's restart is noticed, with the connection %s",
  async ([language, link], context) => {
    const { proxy, run, kernelId } = await proxiedSession(context, { language });
    if (link === "cut") proxy.cut();
    await jupyter.call("POST", `kernels/${kernelId}/restart`);
    const result = await run("x");
    expect(result).toMatchObject({ status: "crashed", stateLost: true });
    expect(errorOf(result)).toMatch(/was restarted.*The cell was not run/);
  },
);

test("a kernel that is deleted on the server ends its cell", async (context) => {
  const { run, kernelId } = await proxiedSession(context, { language: "r" });
  await jupyter.call("DELETE", `kernels/${kernelId}`);
  expect(await run("x")).toMatchObject({ status: "crashed", stateLost: true });
});

test("a restarted server ends the cell, and the next cell gets a new kernel", async (context) => {
  const { proxy, run, dir, kernelId, registry, address } = await proxiedSession(context);
  const next = await startJupyter(TOOLS, { token: jupyter.token, base: "/user/NAME" });
  onTestFinished(next.stop);
  const held = heldCell(dir);
  const running = run(held.code, held);
  await held.begun;
  proxy.port = next.port;
  proxy.cut();
  const result = await running;
  expect(result).toMatchObject({ status: "crashed", outcomeUnknown: true, stateLost: true });
  expect(errorOf(result)).toContain("the server was restarted");
  await jupyter.call("DELETE", `kernels/${kernelId}`);
  expect(await run("1")).toMatchObject({ ok: true, freshKernel: true });

  await registry.unregister(address);
  await until(async () => expect(await next.kernelIds()).toEqual([]));
  expect(await run("1")).toMatchObject({ code: "RUNTIME_BINDING_UNAVAILABLE" });
});

test("a cell that finished unheard is not said to have timed out", async (context) => {
  const { proxy, run } = await keptSession(context);
  proxy.swallows = "answers";
  // Cleared before the new connection's handshake can be swallowed too.
  proxy.intercepts = (request) => {
    if (request.includes("/channels")) proxy.swallows = undefined;
  };
  expect(await run("x += 1", { timeoutMs: 500 })).toMatchObject({
    status: "interrupted",
    outcomeUnknown: true,
    stateLost: false,
  });

  proxy.intercepts = (request) => (request.includes("/interrupt") ? "502 Bad Gateway" : undefined);
  const late = await run("import time; time.sleep(0.3); x", { timeoutMs: 0 });
  expect([late.status, textOf(late)]).toEqual(["ok", "2"]);
});

test("a kernel that comes after its start was given up is deleted", async (context) => {
  context.skip(!TOOLS, NEEDS_TOOLS);
  const proxy = await startProxy(jupyter.port);
  onTestFinished(proxy.stop);
  let release = () => {};
  proxy.holdsStarts = new Promise((resolve) => {
    release = resolve;
  });
  const server = new JupyterServer(`${proxy.address}/user/NAME`, () => jupyter.token);
  const launch = { server, kernelspec: "python3", language: "python" };
  const before = await jupyter.kernelIds();
  await expect(startRemoteKernel(launch, limitsOf({ startTimeoutMs: 100 }))).rejects.toThrow(
    "no answer within 100 ms",
  );
  await until(async () => expect(await jupyter.kernelIds()).toHaveLength(before.length + 1));
  const env = { KERNEL_USERNAME: userInfo().username, KERNEL_LAUNCH_TIMEOUT: "1" };
  expect(proxy.sent).toContain(JSON.stringify({ env }).slice(1));
  release();
  await until(async () => expect(await jupyter.kernelIds()).toEqual(before));
});

test("a refused token is not tried again, and the kernel is kept", async (context) => {
  const { proxy, run } = await keptSession(context);
  Object.assign(proxy, { intercepts: () => "401 Unauthorized", sent: "" });
  proxy.cut();
  await new Promise((resolve) => setTimeout(resolve, 100));
  expect((await run("x")).error).toContain("refused the token (HTTP 401)");
  expect(proxy.sent.match(/\/channels/g)).toHaveLength(1);
  proxy.intercepts = undefined;
  expect(textOf(await run("x"))).toBe("1");
});

test("a cell that the kernel drops after another client's failure is said not to have run", async (context) => {
  const { run, kernelId, proxy } = await keptSession(context);
  const url = `ws://127.0.0.1:${jupyter.port}/user/NAME/api/kernels/${kernelId}/channels`;
  const other = new WebSocket(url, { headers: { authorization: `token ${jupyter.token}` } });
  onTestFinished(() => other.terminate());
  await once(other, "open");
  const held = heldCell(scratch());
  other.on("message", (data) => `${data}`.includes('"stream"') && held.onOutput());
  const header = { msg_id: "1", msg_type: "execute_request", session: "other", version: "5.3" };
  const content = { code: `${held.code}\n1 / 0`, silent: false };
  other.send(
    JSON.stringify({ channel: "shell", header, parent_header: {}, metadata: {}, content }),
  );
  await held.begun;
  proxy.sent = "";
  const dropped = run(`x += 1 # ${"-".repeat(5000)}`);
  await until(() => expect(proxy.sent.length).toBeGreaterThan(3000));
  held.release();
  expect(await dropped).toMatchObject({
    status: "refused",
    error: expect.stringContaining("not run"),
  });
  expect(textOf(await run("x"))).toBe("1");
});

test("R and Python share the copy of the workspace", async (context) => {
  const { run, session, registry, address } = await keptSession(context, "r");
  write(join(session.cwd, "données.csv"), "n\n2\n5\n");
  const result = await run(
    `writeLines(format(sum(read.csv("données.csv")$n)), "total"); file.symlink("..", "é"); stop("late")`,
    { trackFiles: true },
  );
  expect(result).toMatchObject({
    status: "error",
    files: { created: ["total"] },
    unsynced: [{ name: "é", reason: "not fetched, since it is a link" }],
  });
  await session.bind("python", (await registry.enable(`${address}/kernelspecs/python3`)).envId);
  expect(textOf(await session.run("python", `print(open("total").read())`))).toMatch(/^7\n/);
});

test.for([
  ["python", `open("data/7.csv", "w").write("b")`],
  ["r", `cat("b", file = "data/7.csv")`],
])(
  "a %s cell costs no listing of a folder that has not changed",
  async ([language, change], context) => {
    const { run, session, proxy } = await keptSession(context, language);
    for (let n = 0; n < 20; n++) write(join(session.cwd, `data/${n}.csv`), "a");
    await run("1");
    proxy.sent = "";
    await run("1");
    expect(proxy.sent).not.toContain("/contents/");
    expect((await run(change, { trackFiles: true })).files.changed).toEqual(["data/7.csv"]);
  },
);

test.for([
  ["has no contents API", /contents/, "404 Not Found"],
  ["starts its kernels elsewhere", /^PUT \S+contents/, "201 Created"],
])(
  "a server that %s runs cells, and says that nothing is copied",
  async ([, path, status], context) => {
    context.skip(!TOOLS, NEEDS_TOOLS);
    const { run, session, proxy } = await dormantSession();
    write(join(session.cwd, "input.csv"), "private");
    proxy.intercepts = (request) => (path.test(request) ? status : undefined);
    expect(await run("1")).toMatchObject({
      ok: true,
      outputs: [{ text: "1" }, { text: expect.stringContaining("nothing is copied") }],
    });
    expect(await run("1")).toMatchObject({ outputs: [{ text: "1" }], unsynced: [{ name: "." }] });
    expect(proxy.sent).not.toContain("input.csv");
  },
);
