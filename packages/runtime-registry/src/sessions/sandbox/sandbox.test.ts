import { once } from "node:events";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { startKernel } from "../../kernels/index.ts";
import { interruptOnOutput, kernelSuite } from "../../testing/kernel-suite.ts";
import { DRIVERS } from "../../testing/kernels.ts";
import { NO_SANDBOX, workspaceSession } from "../../testing/sessions.ts";
import { scratch, textOf, write } from "../../testing/setup.ts";

describe.for(["bare Python", "IPython", "R with repr"])("%s in the sandbox", (driver) => {
  const { language, skip } = DRIVERS[driver];
  async function start(limits) {
    let kernel;
    const registry = {
      startKernel: async (launch) => (kernel = await startKernel(launch, limits)),
    };
    const { run } = await workspaceSession(driver, { sandbox: true, memoryMiB: 1024 }, registry);
    expect(await run("")).toMatchObject({ ok: true });
    return kernel;
  }
  kernelSuite({ language, skip: skip || NO_SANDBOX, start });
});

test.for([
  ["IPython", "import matplotlib.pyplot as plt; plt.plot([1, 2]);"],
  ["R with repr", "plot(1:2)"],
])("%s draws in the sandbox, under a cap", async ([driver, code], context) => {
  const { run } = await workspaceSession(driver, { sandbox: true, memoryMiB: 256 }, {}, context);
  expect((await run(code)).outputs.at(-1)).toMatchObject({ type: "figure" });
});

test("a cell changes the workspace and the host's folders, and nothing else", async (context) => {
  const [shown, shared] = [scratch(), scratch()];
  const sandbox = { readable: [shown], writable: [shared] };
  const made = await workspaceSession("bare Python", { sandbox }, {}, context);
  const { run, dir, cwd, root, interpreter } = made;
  const can = async (mode, path) =>
    (await run(`open(${JSON.stringify(path)}, "${mode}").close()`)).ok;
  const files = {
    workspace: [write(join(cwd, "data.csv"), ""), true, true],
    shared: [write(join(shared, "a"), ""), true, true],
    shown: [write(join(shown, "a"), ""), true, false],
    git: [write(join(cwd, ".git/config"), ""), true, false],
    runtime: [join(interpreter, "../../pyvenv.cfg"), true, false],
    home: [write(join(dir, "home/notes"), ""), false, false],
    state: [join(root, "state/settings.json"), false, false],
    neighbour: [write(join(dir, "other"), ""), false, false],
  };
  for (const [name, [path, ...expected]] of Object.entries(files))
    expect([await can("r", path), await can("r+", path)], name).toEqual(expected);
  expect((await run("1")).target.confinement).toEqual({ sandbox: true, network: false });
});

test("a root inside the workspace stays hidden and in place", async (context) => {
  const cwd = scratch();
  const root = join(cwd, "app/data/root");
  const { run } = await workspaceSession("bare Python", { cwd, sandbox: true }, { root }, context);
  expect(textOf(await run("import os; os.listdir('app/data/root')"))).toBe("[]");
  for (const folder of ["app", "app/data", "app/data/root"])
    expect(await run(`os.rename('${folder}', 'moved')`)).toMatchObject({ status: "error" });
  expect(await run("open('app/note', 'w').close()")).toMatchObject({ ok: true });
});

test("a link named .git opens nothing", async (context) => {
  const { run, cwd, dir } = await workspaceSession("bare Python", { sandbox: true }, {}, context);
  write(join(dir, "private/notes"), "");
  symlinkSync(join(dir, "private"), join(cwd, ".git"));
  expect(textOf(await run("import os; os.path.exists('.git/notes')"))).toMatch(/^False/);
});

test("an open session can be confined, and given the network", async (context) => {
  context.skip(NO_SANDBOX !== false, NO_SANDBOX);
  const server = createServer((socket) => socket.end()).listen(0, "127.0.0.1");
  onTestFinished(() => server.close());
  await once(server, "listening");
  const connect = `import socket; socket.create_connection(("127.0.0.1", ${server.address().port})).close()`;
  const { run, session, registry } = await workspaceSession("bare Python");
  expect(await run(connect)).toMatchObject({
    ok: true,
    target: { confinement: { sandbox: false } },
  });
  expect(() => registry.session("s", { sandbox: true })).toThrow("confine");
  expect(await session.confine({ sandbox: true })).toMatchObject({ ok: true });
  expect(await run(connect)).toMatchObject({ status: "error", freshKernel: true });
  await session.confine({ sandbox: true });
  expect(await run("socket")).toMatchObject({ ok: true });
  await session.confine({ sandbox: { network: true } });
  expect(await run(connect)).toMatchObject({
    ok: true,
    target: { confinement: { network: true } },
  });
});

test("where there is no sandbox, nothing runs, and the refusal has advice", async () => {
  const [broken, docker, cwd] = [scratch(), scratch(), scratch()];
  const noProc = "bwrap: Can't mount proc on /newroot/proc: Operation not permitted";
  write(join(docker, "bwrap"), `#!/bin/sh\necho "${noProc}" >&2; exit 1`, 0o755);
  write(join(broken, "bwrap"), "#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1", 0o755);
  write(join(cwd, "bwrap"), `#!/bin/sh\n: > '${cwd}/ran'`, 0o755);
  for (const [machine, advice] of [
    [{ env: { PATH: broken } }, "AppArmor"],
    [{ env: { PATH: docker } }, "systempaths=unconfined"],
    [{ env: { PATH: cwd } }, "install bubblewrap"],
    [{ platform: "darwin" }, "needs Linux"],
  ]) {
    const { run, session, registry } = await workspaceSession(
      "bare Python",
      { cwd, sandbox: true },
      { machine },
    );
    const refusal = { code: "SANDBOX_UNAVAILABLE", error: expect.stringContaining(advice) };
    expect(await run("open('ran', 'w')")).toMatchObject(refusal);
    expect(await session.confine({ sandbox: true })).toMatchObject(refusal);
    if (machine.env?.PATH !== cwd) expect(await registry.checkSandbox()).toMatchObject(refusal);
  }
  expect(existsSync(join(cwd, "ran"))).toBe(false);
});

test("the home as workspace, and a kernel that ignores the sandbox, are refused", async (context) => {
  const cwd = scratch();
  mkdirSync(join(cwd, "me"));
  for (const registry of [
    { machine: { env: { HOME: join(cwd, "me") } } },
    { startKernel: (launch) => startKernel({ ...launch, sandbox: undefined }) },
  ]) {
    const { run } = await workspaceSession(
      "bare Python",
      { cwd, sandbox: true },
      registry,
      context,
    );
    expect(await run("1")).toMatchObject({ code: "SANDBOX_UNAVAILABLE" });
  }
});

describe.for([false, true])("a memory cap, with sandbox %s", (sandbox) => {
  const named = expect.stringContaining("200 MiB");

  test.for([
    ["bare Python", "x = 1", "bytearray(2**32)"],
    ["R with repr", "x <- 1", "numeric(2^30)"],
  ])(
    "%s keeps its variables when one allocation is too large",
    async ([driver, set, huge], context) => {
      const { run } = await workspaceSession(driver, { sandbox, memoryMiB: 200 }, {}, context);
      await run(set);
      expect(await run(huge)).toMatchObject({ status: "error", outputs: [{ message: named }] });
      expect(await run("x")).toMatchObject({
        ok: true,
        target: { confinement: { memoryMiB: 200 } },
      });
    },
  );

  test("counts child processes together, and shared pages once", async (context) => {
    const { run } = await workspaceSession("bare Python", { sandbox, memoryMiB: 200 }, {}, context);
    const workers = (work) =>
      `for _ in range(3):\n  if not os.fork(): ${work}; os._exit(0)\nfor _ in range(3): os.wait()`;
    await run("import os, time; held = b'x' * 90 * 2**20");
    expect(await run(workers("time.sleep(0.4)"))).toMatchObject({ ok: true });
    expect(await run(workers("own = held + b'y'; time.sleep(30)"))).toMatchObject({
      status: "crashed",
      outputs: [{ name: "MemoryCapExceeded", message: named }],
    });
    expect(await run("1")).toMatchObject({ ok: true, freshKernel: true });
  });
});

test("a memory cap counts what the temporary folders hold together", async (context) => {
  const options = { sandbox: true, memoryMiB: 200 };
  const { run } = await workspaceSession("bare Python", options, {}, context);
  const fill = (folder) =>
    `import os\nwith open(os.path.expanduser('${folder}/x'), 'wb') as f:\n  for _ in range(70): f.write(bytes(2**20))`;
  for (const folder of ["/var/tmp", "/dev/shm"])
    expect(await run(fill(folder))).toMatchObject({ ok: true });
  expect(await run(fill("~/.cache"))).toMatchObject({ outputs: [{ name: "MemoryCapExceeded" }] });
});

test("an interrupted cell's traceback has no frame of the driver's", async (context) => {
  const { session } = await workspaceSession("IPython", {}, {}, context);
  const code = "import time; print('go'); time.sleep(60)";
  const { outputs } = await session.run("python", code, interruptOnOutput());
  expect(outputs.at(-1).traceback.join("\n")).toContain("time.sleep(60)");
  expect(outputs.at(-1).traceback.join("\n")).not.toContain("interrupts.py");
});
