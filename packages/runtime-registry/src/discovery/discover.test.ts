import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { discoverInterpreters } from "../index.ts";
import { fakeMachine, pythonAt, venvAt } from "../testing/fake-machine.ts";
import { isAlive, PYTHON, scratch, setup, until, venv, write } from "../testing/setup.ts";

test("a planted python3 is listed, and nothing short of enabling runs it", async () => {
  const dir = scratch();
  const trace = join(dir, "ran");
  const script = `#!/bin/sh\ntouch "${trace}"\n`;
  const onPath = write(join(dir, "bin/python3"), script, 0o755);
  const inWorkspace = write(join(dir, ".venv/bin/python"), script, 0o755);
  write(join(dir, ".venv/pyvenv.cfg"), "version = 3.12.0");
  const inConda = write(join(dir, ".conda/bin/python"), script, 0o755);
  write(join(dir, ".conda/conda-meta/python-3.12.0-0.json"), "{}");
  write(join(dir, ".conda/etc/conda/activate.d/a.sh"), script);
  const { registry } = await setup({ machine: { env: { PATH: join(dir, "bin") } } }, dir);
  const session = registry.session("s", { cwd: dir });

  const listed = await registry.list({ workspace: dir, verify: true });
  const refused = { code: "RUNTIME_NOT_ENABLED" };
  for (const envId of [onPath, inWorkspace, inConda]) {
    expect(listed).toContainEqual(
      expect.objectContaining({ envId, enabled: false, verified: false }),
    );
    await registry.register(envId);
    expect(await registry.packages(envId)).toEqual([]);
    await expect(registry.authorize(envId)).rejects.toMatchObject(refused);
    expect(await session.bind("python", envId)).toMatchObject(refused);
    expect(await session.switch("python", envId)).toMatchObject(refused);
    expect(await registry.install(envId, ["x"])).toMatchObject(refused);
    expect(await registry.repair(envId)).toMatchObject(refused);
  }
  expect(await session.run("python", "1")).toMatchObject(refused);
  expect(await session.list()).toEqual([]);
  expect(existsSync(trace)).toBe(false);

  expect(await registry.enable(onPath)).toMatchObject({
    runnable: false,
    detail: expect.stringContaining("did not answer as Python"),
  });
  expect(existsSync(trace)).toBe(true);
});

test("an enabled interpreter that hangs is killed with its children, and listed with the cause", async () => {
  const { registry, dir } = await setup();
  const hung = write(
    join(dir, "bin/python3"),
    `#!/bin/sh\nsleep 600 & echo $! > "${dir}/pid"; wait`,
    0o755,
  );
  const listing = {
    envId: hung,
    runnable: false,
    detail: expect.stringContaining("no answer within 10 s"),
  };
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const enabling = registry.enable(hung);
  const wait = { timeout: 30_000, interval: 1 };
  await vi.waitFor(() => expect(readFileSync(join(dir, "pid"), "utf8")).toMatch(/\d\n/), wait);
  vi.advanceTimersByTime(10_000);
  expect(await enabling).toMatchObject(listing);
  vi.useRealTimers();
  expect(await registry.list()).toContainEqual(expect.objectContaining(listing));
  await until(() => expect(isAlive(Number(readFileSync(join(dir, "pid"), "utf8")))).toBe(false));
});

test("a managed environment with nothing left in it is listed in its own language", async () => {
  const { registry, root } = await setup();
  write(join(root, "envs/half/conda-meta/history"), "");
  write(join(root, "envs/.manifests/erased.json"), '{"language": "r"}');
  expect(
    (await registry.list()).filter(({ provenance }) => provenance !== "user-own"),
  ).toMatchObject([
    { language: "python", condaEnv: "half", runnable: false },
    { language: "r", condaEnv: "erased", runnable: false },
  ]);
  expect([await registry.remove("half"), await registry.remove("erased")]).toMatchObject([
    { ok: true },
    { ok: true },
  ]);
  expect(readdirSync(join(root, "envs"), { recursive: true })).toEqual([".manifests"]);
});

test("real venvs, linked or copied, are found with their base's version", async () => {
  const workspace = scratch();
  execFileSync(PYTHON, ["-m", "venv", "--without-pip", "--copies", join(workspace, "b")]);
  const ids = [venv(join(workspace, "a")), join(workspace, "b/bin/python")];
  const found = await discoverInterpreters({ workspace, paths: [PYTHON] });
  const version = found.find(
    ({ envId }) => envId === PYTHON || envId === PYTHON.replace(/[\d.]+$/, ""),
  )?.version;
  expect(version).toMatch(/^3\.\d+/);
  expect(found.filter(({ envId }) => envId.startsWith(workspace))).toMatchObject(
    ids.map((envId) => ({ envId, version, runnable: true })),
  );
});

test("metadata is read as people save it, and only from regular files", async () => {
  const workspace = scratch();
  write(join(workspace, "a/pyvenv.cfg"), "\ufeffVersion=3.9.1\r\n\r\n PROMPT = café \r\n");
  for (const name of ["fifo", "endless", "loop"]) mkdirSync(join(workspace, name));
  execFileSync("mkfifo", [join(workspace, "fifo/pyvenv.cfg")]);
  symlinkSync("/dev/zero", join(workspace, "endless/pyvenv.cfg"));
  symlinkSync("pyvenv.cfg", join(workspace, "loop/pyvenv.cfg"));
  const problems = [];
  const found = await discoverInterpreters({
    workspace,
    onDiagnostic: ({ source }) => problems.push(source),
  });
  expect(found.filter(({ envId }) => envId.startsWith(workspace))).toMatchObject([
    { label: "Python 3.9.1 (café)" },
  ]);
  expect(problems).not.toContain("workspace");
});

test("a project is searched three folders deep, with bounded work however large it is", async () => {
  const folders = ["a/b/.venv", "a/b/c/.venv", "node_modules/x/.venv", ".git/v", "a/b/.venv/in"];
  const files = Object.assign(pythonAt("/base"), ...folders.map((at) => venvAt(`/w/${at}`)));
  const machine = fakeMachine("linux", { HOME: "/h" }, { ...files, "/w/data/0": "" });
  const crowd = Array.from({ length: 50_000 }, (_, index) => `${index}`);
  let listings = 0;
  const list = async (directory) => {
    listings++;
    return directory === "/w/data" ? crowd : machine.fs.list(directory);
  };
  for (const where of [{ workspace: "/w" }, { projects: ["/w"] }, { paths: ["/w"] }]) {
    const messages = [];
    listings = 0;
    const found = await discoverInterpreters({
      ...where,
      machine: { ...machine, fs: { ...machine.fs, list } },
      sourceTimeoutMs: Infinity,
      onDiagnostic: ({ message }) => messages.push(message),
    });
    expect(found.map(({ envId }) => envId)).toEqual(["/w/a/b/.venv/bin/python"]);
    expect(messages).toEqual([expect.stringContaining("some were not examined")]);
    expect(listings).toBeLessThan(5000);
  }
});

function troubledMachine() {
  const machine = fakeMachine(
    "linux",
    { HOME: "/h", PATH: "/denied:/good/bin", WORKON_HOME: "/hung" },
    { ...pythonAt("/good"), "/h/.condarc": "envs_dirs: [" },
  );
  const list = (directory) => {
    if (directory === "/hung") return new Promise(() => {});
    return directory === "/denied"
      ? Promise.reject(new Error("EACCES"))
      : machine.fs.list(directory);
  };
  return { ...machine, fs: { ...machine.fs, list } };
}

test("a source that hangs or fails becomes a diagnostic, and the rest is streamed", async () => {
  const events = [];
  const found = await discoverInterpreters({
    machine: troubledMachine(),
    sourceTimeoutMs: 1500,
    onFound: ({ envId }) => events.push(envId),
    onDiagnostic: ({ source }) => events.push(source),
  });
  expect(found).toHaveLength(1);
  expect(events.toSorted()).toEqual([".condarc", "/good/bin/python3.12", "PATH", "virtualenvs"]);
  expect(events.indexOf("/good/bin/python3.12")).toBeLessThan(events.indexOf("virtualenvs"));
});

test("a scan can be aborted", async () => {
  const controller = new AbortController();
  const scan = discoverInterpreters({
    machine: troubledMachine(),
    sourceTimeoutMs: Infinity,
    signal: controller.signal,
    onFound: () => controller.abort(),
  });
  await expect(scan).rejects.toMatchObject({ code: "ABORTED" });
});
