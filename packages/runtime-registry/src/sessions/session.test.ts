import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createMemoryStore } from "../index.ts";
import {
  notebookRuntimeListingSchema,
  runtimeBindingOperationResultSchema,
} from "../shapes/index.ts";
import {
  boundSession,
  heldCell,
  isAlive,
  NEEDS_TOOLS,
  R,
  setup,
  TOOLS,
  textOf,
  venv,
  write,
} from "../testing/setup.ts";

const WHERE = "import sys; print(sys.executable, end='')";

test("a cell runs in the bound venv and the session's folder, with a receipt", async () => {
  const { session, registry, python, dir } = await boundSession();
  expect(registry.session("s")).toBe(session);
  expect(() => registry.session("s", { cwd: "/" })).toThrow("is open in");
  const first = await session.run("python", WHERE);
  expect(textOf(first)).toBe(python);
  expect(first.target).toEqual({
    language: "python",
    selection: "explicit-binding",
    runtimeSource: "external",
    runtimeId: python,
    label: expect.stringMatching(/^Python 3.* \(a\)$/),
    prefix: join(dir, "a"),
    confinement: { sandbox: false, network: true },
  });
  const second = await session.run("python", "import os; print(os.getcwd(), end='')");
  expect([first.freshKernel, second.freshKernel, second.kernelId, textOf(second)]).toEqual([
    true,
    false,
    first.kernelId,
    dir,
  ]);
});

test("with no binding and no default, a cell is refused and nothing is guessed", async () => {
  const { registry } = await setup();
  const result = await registry.session("s").run("r", "1");
  expect(result).toMatchObject({ status: "refused", code: "RUNTIME_NOT_ENABLED" });
  expect(result.target).toEqual({ language: "r", selection: "unresolved" });
});

test("a language that is misspelt is refused, and never passed over", async () => {
  const session = (await setup()).registry.session("s");
  const invalid = { code: "INVALID_ARGUMENT" };
  expect(await session.run("julia", "1")).toMatchObject(invalid);
  for (const method of ["restart", "interrupt", "variables"])
    await expect(async () => session[method]("Python"), method).rejects.toMatchObject(invalid);
});

test("kernels get the runtime's own PATH, and none of the host's secrets or Python settings", async () => {
  const env = {
    API_KEY: "secret",
    PYTHONHOME: "/foreign",
    HTTPS_PROXY: "secret",
    LANG: "C",
    LC_ALL: "",
  };
  const { session, dir } = await boundSession({ machine: { env }, childEnv: { GIVEN: "yes" } });
  const seen = JSON.parse(
    textOf(await session.run("python", "import os, json; print(json.dumps(dict(os.environ)))")),
  );
  expect(Object.values(seen)).not.toContain("secret");
  expect(seen).toMatchObject({
    GIVEN: "yes",
    VIRTUAL_ENV: join(dir, "a"),
    LC_ALL: expect.stringContaining("UTF-8"),
  });
  expect(seen.PATH.split(":")[0]).toBe(join(dir, "a/bin"));
});

test("cells of a language run in order, and a crash or restart costs only that kernel", async () => {
  const { session, registry, python } = await boundSession();
  const other = registry.session("other");
  await other.bind("python", python);
  await other.run("python", "x = 'kept'");
  const results = await Promise.all(
    ["x = 1", "x + 1", "import os; os._exit(1)", "'x' in dir()"].map((code) =>
      session.run("python", code),
    ),
  );
  expect(results.map((each) => [each.status, textOf(each), each.freshKernel])).toEqual([
    ["ok", "", true],
    ["ok", "2", false],
    ["crashed", "", false],
    ["ok", "False", true],
  ]);
  await session.restart();
  expect(registry.usage(python)).toEqual({ running: 0, idle: 1, dormant: 1 });
  expect((await session.run("python", "1")).kernelId).not.toBe(results[3].kernelId);
  expect(textOf(await other.run("python", "x"))).toBe("'kept'");
});

test("interrupt stops the running cell, and close stops the kernel and the queue", async () => {
  const { session, dir } = await boundSession();
  const pid = Number(textOf(await session.run("python", "import os; os.getpid()")));
  const interrupted = await session.run("python", heldCell(dir).code, {
    onOutput: () => session.interrupt(),
  });
  expect(interrupted).toMatchObject({ status: "interrupted", stateLost: false });

  const cell = heldCell(dir);
  const results = Promise.all([session.run("python", cell.code, cell), session.run("python", "1")]);
  await cell.begun;
  await session.close();
  expect(await results).toMatchObject([
    { status: "cancelled", stateLost: true },
    { code: "RUNTIME_SESSION_UNAVAILABLE" },
  ]);
  expect(isAlive(pid)).toBe(false);
});

describe("bind and switch", () => {
  test("only a valid switch replaces the kernel", async () => {
    const { session, registry, python, dir } = await boundSession();
    const other = venv(join(dir, "b"));
    const { kernelId } = await session.run("python", "1");
    const refusals = [
      await session.bind("python", other),
      await session.switch("python", other),
      await session.switch("python", "nowhere"),
    ];
    expect(refusals.map((each) => runtimeBindingOperationResultSchema.parse(each))).toMatchObject(
      ["RUNTIME_ALREADY_BOUND", "RUNTIME_NOT_ENABLED", "RUNTIME_NOT_FOUND"].map((code) => ({
        ok: false,
        code,
        bindingChanged: false,
        target: { runtimeId: python },
      })),
    );
    expect(await session.bind("python", "a")).toHaveProperty("ok", true);
    expect(await session.run("python", "1")).toMatchObject({ kernelId });

    await registry.enable(other);
    expect(await session.switch("python", other)).toMatchObject({ bound: { runtimeId: other } });
    expect(textOf(await session.run("python", WHERE))).toBe(other);
    expect(
      (await session.agent().list()).map((each) => notebookRuntimeListingSchema.parse(each)),
    ).toMatchObject([
      { runtimeId: python, bound: false },
      { runtimeId: other, bound: true, status: "active" },
    ]);
    expect(Object.keys(session.agent()).sort()).toEqual([
      "bind",
      "create",
      "install",
      "list",
      "remove",
      "switch",
    ]);
  });

  test("a queued cell is refused rather than moved by a switch", async () => {
    const { session, registry, python, dir } = await boundSession();
    const { envId } = await registry.enable(venv(join(dir, "b")));
    const cell = heldCell(dir);
    const results = Promise.all([
      session.run("python", cell.code, cell),
      session.run("python", WHERE),
    ]);
    await cell.begun;
    await session.switch("python", envId);
    expect(await results).toMatchObject([
      { status: "cancelled" },
      { code: "RUNTIME_TARGET_CHANGED", target: { runtimeId: python } },
    ]);
  });

  test("a save that fails says that the binding changed all the same", async () => {
    const store = createMemoryStore();
    const { session, registry, dir } = await boundSession({ store });
    const { envId } = await registry.enable(venv(join(dir, "b")));
    store.update = () => Promise.reject(new Error("disk full"));
    expect(await session.switch("python", envId)).toMatchObject({
      code: "STATE_UNWRITABLE",
      bindingChanged: true,
      target: { runtimeId: envId },
    });
  });

  test("R is untouched by a Python switch, and ignores the workspace's profile", async ({
    skip,
  }) => {
    skip(!TOOLS, NEEDS_TOOLS);
    const { session, registry, python, dir } = await boundSession();
    write(join(dir, ".Rprofile"), "file.create('ran')\n");
    write(join(dir, "home/.Rprofile"), "cat('a banner\\n'); mine <- 40\n");
    await registry.enable(join(TOOLS, "bin/Rscript"));
    expect(await session.bind("r", TOOLS)).toMatchObject({ bound: { runtimeId: R } });
    await session.run("r", "x <- mine + 2");
    await session.switch("python", python);
    expect(textOf(await session.run("r", "x"))).toBe("[1] 42\n");
    expect(textOf(await session.run("r", "Sys.getenv('CC')"))).toContain("conda");
    expect(existsSync(join(dir, "ran"))).toBe(false);
  });
});
