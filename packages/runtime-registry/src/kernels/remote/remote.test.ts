import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { JupyterServer } from "../../discovery/remote/jupyter-server.ts";
import { createTools } from "../../surfaces/tools/index.ts";
import { startJupyter, startProxy } from "../../testing/jupyter-server.ts";
import { kernelSuite } from "../../testing/kernel-suite.ts";
import { launchOf } from "../../testing/kernels.ts";
import { heldCell, NEEDS_TOOLS, setup, TOOLS, textOf, until } from "../../testing/setup.ts";
import { startKernel } from "../index.ts";
import { limitsOf } from "../limits.ts";
import { startRemoteKernel } from "./remote-kernel.ts";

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

/** A session that reaches the server through a proxy, and has set `x` to 1. */
async function proxiedSession({ skip }, { language = "python", ...limits } = {}) {
  skip(!TOOLS, NEEDS_TOOLS);
  const proxy = await startProxy(jupyter.port);
  onTestFinished(proxy.stop);
  const made = await setup({
    startKernel: (launch) => startKernel(launch, limits),
    machine: { env: { JUPYTER_TOKEN: jupyter.token } },
  });
  const address = `${proxy.address}/user/NAME`;
  const id = `${address}/kernelspecs/${KERNELSPECS[language]}`;
  await made.registry.register(address);
  const session = made.registry.session("s", { cwd: made.dir });
  expect(await session.bind(language, id)).toMatchObject({ code: "RUNTIME_NOT_ENABLED" });
  await made.registry.enable(id);
  expect(await session.bind(language, address)).toMatchObject({ ok: true });
  const run = (code, options) => session.run(language, code, options);
  const first = await run("x = 1");
  expect(first).toMatchObject({ ok: true, target: { runtimeId: id } });
  const [kernelId] = /(?<=kernels\/)[\w-]+(?=\/channels)/.exec(proxy.sent);
  const isRunning = async () => (await jupyter.kernelIds()).includes(kernelId);
  return { ...made, proxy, address, id, session, run, first, kernelId, isRunning };
}

const errorOf = ({ jupyterOutputs }) => jupyterOutputs.at(-1).evalue;

test("a session runs there, refuses what needs this machine, and keeps no token", async (context) => {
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
  const files = await session.snapshot({ variables: false, files: true });
  expect(files.skipped).toContainEqual(expect.objectContaining({ name: "the server's files" }));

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
  expect(content[0].text).toMatch(/^42\n.*local files are not there/s);
  await session.close();
  expect(await jupyter.kernelIds()).toEqual([]);
});

test("a host's own kernel is not passed off as the remote one", async ({ skip }) => {
  skip(!TOOLS, NEEDS_TOOLS);
  const { registry } = await setup({
    startKernel: () => startKernel(launchOf("bare Python")),
    jupyterToken: () => jupyter.token,
  });
  await registry.register(jupyter.address);
  const { envId } = await registry.enable(`${jupyter.address}/kernelspecs/python3`);
  await registry.session("s").bind("python", envId);
  expect(await registry.session("s").run("python", "1")).toMatchObject({
    code: "KERNEL_UNAVAILABLE",
  });
});

test("a cut connection never runs a cell twice, and the result says what is known", async (context) => {
  const { proxy, run, dir } = await proxiedSession(context, { reconnectMs: 3000 });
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
    expect(await (await jupyter.call("GET", "kernels")).text()).not.toContain("busy"),
  );
  proxy.cut();
  expect(await unanswered).toMatchObject({
    status: "interrupted",
    outcomeUnknown: true,
    stateLost: false,
  });

  Object.assign(proxy, { swallows: "requests", sent: "" });
  const undelivered = run("x += 100");
  // The frame is masked, so only its size tells it from a pong.
  await until(() => expect(proxy.sent.length).toBeGreaterThan(150));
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
