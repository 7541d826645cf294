import { chmodSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseEnvName } from "../discovery/managed-names.ts";
import { managedSetup } from "../testing/managed.ts";
import { serveIndex } from "../testing/package-index.ts";
import { wheel } from "../testing/repositories.ts";
import { boundSession, output, scratch, setup, textOf, write } from "../testing/setup.ts";

test("a named environment is created, installed into, guarded and removed", async (context) => {
  const { registry, root, dir } = await managedSetup(context);
  const session = registry.session("s");
  const agent = session.agent();
  const prefix = join(root, "envs/lab");
  const runtimeId = join(prefix, "bin/python");
  expect(await agent.create({ name: " lab ", language: "python" })).toMatchObject({
    ok: true,
    runtimeId,
  });
  expect(await session.bindings()).toEqual({});
  expect(await agent.create({ name: "LAB", language: "python" })).toMatchObject({
    code: "ENV_EXISTS",
  });
  expect(await agent.bind("python", "lab")).toMatchObject({
    bound: { provenance: "agent-created", source: "managed" },
  });

  expect(await agent.install("python", ["tiny"])).toMatchObject({
    ok: true,
    method: "conda",
    fallbackUsed: false,
    changes: [{ name: "tiny", after: "1.0" }],
    target: { environmentName: "lab", prefix },
  });
  const listed = JSON.parse(
    output("micromamba", "list", "--no-rc", "--no-pip", "--json", "-p", prefix),
  );
  expect(await registry.packages("lab")).toMatchObject(
    (listed.packages ?? listed).map(({ name, version, build_string }) => ({
      name,
      version,
      build: build_string,
    })),
  );
  expect(await agent.install("python", ["tiny"])).toMatchObject({ ok: true, changes: [] });
  expect(await agent.install("python", ["only-pip"])).toMatchObject({
    ok: true,
    method: "pip",
    fallbackUsed: true,
    changes: [{ name: "only_pip" }],
  });
  expect(textOf(await session.run("python", "import os, only_pip; os.environ['TINY']"))).toBe(
    "'activated'",
  );
  expect(await agent.install("python", ["python=3.0"])).toMatchObject({
    code: "PROTECTED_PACKAGE",
    changes: [],
  });

  for (const name of ["Python", "pip", "core"])
    expect(await session.uninstall("python", [name])).toMatchObject({
      code: "UNINSTALL_NOT_ALLOWED",
    });
  expect(await session.uninstall("python", ["tiny", "only-pip"])).toMatchObject({
    ok: true,
    needsRestart: true,
    changes: [{ before: "1.0" }, { before: "1.0" }],
  });

  await session.restart();
  expect(await agent.remove("lab")).toMatchObject({ code: "ENV_IN_USE" });
  await session.close();
  expect(await registry.remove("lab")).toMatchObject({ ok: true });
  expect(await registry.remove("lab")).toMatchObject({ code: "RUNTIME_NOT_FOUND" });
  expect([existsSync(prefix), existsSync(join(dir, "home/.conda"))]).toEqual([false, false]);
});

test("an install succeeds only if Python can import what was asked for", async (context) => {
  const { registry } = await managedSetup(context);
  await registry.create({ name: "lab", language: "python" });
  expect(await registry.install("lab", ["xxhash"])).toMatchObject({ ok: true, method: "conda" });
  expect(await registry.install("lab", ["clib"])).toMatchObject({
    ok: true,
    method: "pip",
    fallbackUsed: true,
  });
  const session = registry.session("s");
  await session.bind("python", "lab");
  expect(await session.run("python", "import xxhash, clib")).toMatchObject({ status: "ok" });
  expect(await registry.install("lab", ["nomkl"])).toMatchObject({
    code: "INSTALL_FAILED",
    error: expect.stringContaining("nomkl holds no Python package"),
  });
  expect(await registry.uninstall("lab", ["xxhash"])).toMatchObject({
    changes: [{ name: "python-xxhash" }],
  });
});

test("an uninstall takes what depends on a package only if that is named too", async (context) => {
  const { registry } = await managedSetup(context);
  await registry.create({ name: "lab", language: "python", packages: ["needs-tiny"] });
  expect(await registry.uninstall("lab", ["tiny"])).toMatchObject({
    code: "UNINSTALL_NOT_ALLOWED",
    dependents: ["needs-tiny"],
    changes: [],
  });
  expect(await registry.uninstall("lab", ["tiny", "needs-tiny"])).toMatchObject({
    changes: [{ name: "needs-tiny" }, { name: "tiny" }],
  });
});

test("a new environment takes from the given index what conda lacks", async (context) => {
  const { registry, root } = await managedSetup(context);
  const create = (name) => registry.create({ name: "lab", language: "python", packages: [name] });
  expect(await create("nowhere")).toMatchObject({ code: "INSTALL_FAILED" });
  expect(existsSync(join(root, "envs/lab"))).toBe(false);
  expect(await create("only-pip")).toMatchObject({ ok: true });
  expect(await registry.packages("lab")).toContainEqual({ name: "only_pip", version: "1.0" });
});

test("a new environment's packages keep to the index in the user's settings", async (context) => {
  const { dir, sources } = await managedSetup(context);
  const { url } = await serveIndex(wheel(join(dir, "mirror"), "tiny", "7.0"));
  write(join(dir, "home/.config/pip/pip.conf"), `[global]\nindex-url = ${url}`);
  // Stands in for conda-forge, which also has a `tiny`.
  const script = `#!/bin/sh\nverb=$1; shift\nexec micromamba $verb --override-channels -c ${sources.condaChannels[0]} "$@"`;
  const micromamba = write(join(dir, "mamba"), script);
  chmodSync(micromamba, 0o755);
  const { registry } = await setup({ defaultPackages: sources.defaultPackages, micromamba }, dir);
  const created = await registry.create({ name: "lab", language: "python", packages: ["tiny"] });
  expect(created).toMatchObject({ ok: true });
  expect(await registry.packages("lab")).toContainEqual({ name: "tiny", version: "7.0" });
});

test("a name is free again once its disabled environment is removed", async (context) => {
  const { registry } = await managedSetup(context);
  await registry.create({ name: "lab", language: "python" });
  await registry.disable("lab");
  expect(await registry.remove("lab")).toMatchObject({ ok: true });
  expect(await registry.create({ name: "lab", language: "python" })).toMatchObject({ ok: true });
});

test("the default is built on first need only if the host opted in, and not while disabled", async (context) => {
  const { registry, dir, sources } = await managedSetup(context, { buildDefaults: true });
  const cautious = await setup({ ...sources, buildDefaults: false }, dir);
  const unresolved = { code: "RUNTIME_NOT_ENABLED", target: { selection: "unresolved" } };
  expect(await cautious.registry.session("s").run("python", "1")).toMatchObject(unresolved);
  const session = registry.session("s");
  const { runtimeId } = await registry.disable("default-python");
  expect(await session.run("python", "1")).toMatchObject(unresolved);
  expect(existsSync(runtimeId)).toBe(false);

  await registry.enable("default-python");
  const results = await Promise.all([session.run("python", "x = 1"), session.run("python", "x")]);
  expect(results).toMatchObject(
    Array(2).fill({ status: "ok", target: { selection: "implicit-default", runtimeId } }),
  );
  expect([await session.bindings(), registry.usage(runtimeId).idle]).toEqual([{}, 1]);
  expect(await registry.remove("default-python")).toMatchObject({ code: "ENV_NOT_REMOVABLE" });
  await (await registry.disable(runtimeId)).drained;
  expect(registry.usage(runtimeId).idle).toBe(0);
  expect(await session.run("python", "1")).toMatchObject(unresolved);
});

test("an install that changes the interpreter blocks everything until a repair", async (context) => {
  const { registry } = await managedSetup(context);
  await registry.create({ name: "lab", language: "python" });
  await registry.install("lab", ["only-pip"]);
  const good = await registry.packages("lab");
  const session = registry.session("s");
  await session.bind("python", "lab");
  await session.run("python", "1");
  const blocked = { code: "RUNTIME_REPAIR_REQUIRED" };
  expect(await session.install("python", ["vandal"])).toMatchObject(blocked);
  expect(await session.install("python", ["tiny"])).toMatchObject({ ...blocked, log: "" });
  expect(await session.run("python", "1")).toMatchObject(blocked);
  expect(await registry.repair("lab")).toMatchObject({ ok: true });
  expect(await registry.packages("lab")).toEqual(good);
  expect(await session.run("python", "import only_pip")).toMatchObject({
    status: "ok",
    freshKernel: true,
  });
});

test("an environment deleted by hand can be created anew", async (context) => {
  const { registry, root } = await managedSetup(context);
  await registry.createDefault("python");
  write(join(root, "envs/.manifests/default-python.json"), "{");
  expect(await registry.install("default-python", ["tiny"])).toMatchObject({
    code: "STATE_UNREADABLE",
    changes: [],
  });
  rmSync(join(root, "envs/default-python"), { recursive: true });
  expect(await registry.createDefault("python")).toMatchObject({ ok: true });
  expect(await registry.install("default-python", ["tiny"])).toMatchObject({ ok: true });
});

test("a build that fails leaves nothing behind", async (context) => {
  const { registry, root } = await managedSetup(context);
  expect(
    await registry.create({ name: "lab", language: "python", packages: ["absent"] }),
  ).toMatchObject({ code: "INSTALL_FAILED", error: expect.stringContaining("absent") });
  expect(existsSync(join(root, "envs/lab"))).toBe(false);
});

test("R is refused a root with a space before anything is downloaded", async () => {
  const { registry } = await setup({ machine: { env: { PATH: "" } } });
  expect(await registry.createDefault("r")).toMatchObject({
    code: "INVALID_ARGUMENT",
    error: expect.stringContaining("space"),
  });
});

test("without micromamba only managed environments are unavailable", async () => {
  const { registry, session, python, root } = await boundSession({
    machine: { env: { PATH: "" } },
  });
  expect(await registry.createDefault("python")).toMatchObject({
    code: "INSTALLER_UNAVAILABLE",
    error: expect.stringContaining("Only managed environments"),
  });
  expect(await session.run("python", "1")).toMatchObject({ status: "ok" });
  expect(await registry.remove(python)).toMatchObject({ code: "ENV_NOT_REMOVABLE" });
  const data = write(join(root, "envs/taken/data.txt"), "mine");
  expect(await registry.create({ name: "taken", language: "r" })).toMatchObject({
    code: "ENV_EXISTS",
  });
  expect(existsSync(data)).toBe(true);
});

test.for([
  "",
  "../x",
  "a/b",
  "a..b",
  "a.",
  "-a",
  ".a",
  "é",
  "a".repeat(65),
  "R",
  "Python",
  "DEFAULT-R",
  "default-python-3.13",
  "nul",
  "COM1.txt",
])("the name %j is refused", (name) =>
  expect(() => parseEnvName(name)).toThrow(expect.objectContaining({ code: "INVALID_ENV_NAME" })),
);

test.for([
  ["python", "import matplotlib.pyplot as plt; plt.plot([1]);"],
  ["r", "plot(1)"],
])(
  "the real default for %s builds from conda-forge and draws",
  { timeout: 900_000 },
  async ([language, code], { skip }) => {
    skip(
      !process.env.BENCHWORK_CONDA_FORGE,
      "opt-in: set BENCHWORK_CONDA_FORGE to download the default environments",
    );
    const { registry } = await setup({}, scratch("rr-"));
    expect(await registry.createDefault(language)).toMatchObject({ ok: true });
    const { outputs } = await registry.session("s").run(language, code);
    expect(outputs.at(-1)).toMatchObject({ type: "figure" });
  },
);
