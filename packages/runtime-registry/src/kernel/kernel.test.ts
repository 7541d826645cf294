import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  isAlive,
  NEEDS_TOOLS,
  PACKAGE,
  PYTHON,
  R,
  scratch,
  TOOLS,
  textOf,
  until,
  write,
} from "../testing/setup.ts";
import { startKernel } from "./index.ts";

async function start(
  language,
  limits = {},
  interpreterPath = language === "r" ? R : PYTHON,
  cwd = scratch(),
) {
  const env = { PATH: "/usr/bin:/bin", LC_ALL: "C.UTF-8", HOME: process.env.HOME };
  const kernel = await startKernel(
    { language, runtimeId: interpreterPath, interpreterPath, cwd, env },
    limits,
  );
  onTestFinished(() => kernel.stop());
  return kernel;
}

function interruptOnOutput() {
  const controller = new AbortController();
  return { signal: controller.signal, onOutput: () => controller.abort() };
}

const CELLS = {
  python: {
    set: "x = 41",
    get: "print(x + 1)",
    accents: '\ufeffprint(len("é😀"), "é😀")\r\n\r\n',
    warn: "import sys; print('w', file=sys.stderr)",
    fail: "def f():\n  raise ValueError('a \"b\"\\n\\\\')\nf()",
    syntax: "def (",
    shell: "import os; _ = os.system('echo child')",
    sleep: "import time; print('go'); time.sleep(60)",
    spin: "print('go')\nwhile True: pass",
    exit: "import os; os._exit(3)",
    flood: "while True: print('é' * 999)",
    meddle: "import sys, json, io; sys.stdout = io.StringIO(); reply = exec = json.dumps = None",
    busy: "import os, subprocess; print(os.getpid(), subprocess.Popen(['sleep', '60']).pid, end=';'); sum(range(10**12))",
  },
  r: {
    set: "x <- 41",
    get: 'cat(x + 1, "\\n", sep = "")',
    accents: '\ufeffcat(nchar("é😀"), "é😀\\n")\r\n\r\n',
    warn: "message('w')",
    fail: "f <- function() stop('a \"b\"\\n\\\\')\nf()",
    syntax: "1 +* 2",
    shell: "system('echo child')",
    sleep: "cat('go\\n'); Sys.sleep(60)",
    spin: "cat('go\\n'); repeat {}",
    exit: "quit(status = 3)",
    flood: "repeat cat(strrep('é', 999))",
    meddle:
      "closeAllConnections(); sink(tempfile()); cat <- paste0 <- eval <- function(...) stop()",
    busy: "cat(Sys.getpid(), system('sleep 60 >/dev/null & echo $!', intern = TRUE), ';'); repeat {}",
  },
};

describe.for(["python", "r"])("%s", (language) => {
  const cells = CELLS[language];
  const it = (name, body) =>
    test(name, (context) => {
      context.skip(language === "r" && !TOOLS, NEEDS_TOOLS);
      return body();
    });

  it("keeps state, and reports output and errors", async () => {
    const kernel = await start(language);
    expect(await kernel.execute(cells.set)).toMatchObject({ status: "ok", outputs: [] });
    expect(await kernel.execute("")).toMatchObject({ status: "ok", outputs: [] });
    expect(textOf(await kernel.execute(cells.accents))).toBe("2 é😀\n");
    expect(textOf(await kernel.execute(cells.shell))).toBe("child\n");
    expect((await kernel.execute(cells.warn)).outputs).toEqual([
      { type: "stream", name: "stderr", text: "w\n" },
    ]);
    const failed = await kernel.execute(cells.fail);
    expect(failed).toMatchObject({
      status: "error",
      outputs: [{ type: "error", message: 'a "b"\n\\' }],
    });
    expect(failed.outputs[0].traceback.join("\n")).toContain("f()");
    expect(failed.outputs[0].traceback.join("\n")).not.toMatch(/kernel\.py|tryCatch|eval/);
    expect(await kernel.execute(cells.syntax)).toMatchObject({ status: "error" });
    expect(textOf(await kernel.execute(`# ${"long ".repeat(200_000)}\n${cells.get}`))).toBe("42\n");
    await expect(kernel.execute("#".repeat(2 ** 20 + 1))).rejects.toMatchObject({
      code: "CELL_TOO_LARGE",
    });
    expect(await kernel.execute(cells.meddle)).toMatchObject({ status: "ok" });
    expect(await kernel.execute(cells.set)).toMatchObject({ status: "ok" });
  });

  it("keeps state through interrupts and timeouts, however early or late", async () => {
    const kernel = await start(language, { interruptGraceMs: 30_000 });
    await kernel.execute(cells.set);
    for (const code of [cells.sleep, cells.spin]) {
      expect(await kernel.execute(code, interruptOnOutput())).toMatchObject({
        status: "interrupted",
        stateLost: false,
      });
      expect(await kernel.execute(code, { timeoutMs: 0 })).toMatchObject({
        status: "timeout",
        stateLost: false,
      });
    }
    for (let round = 0; round < 30; round++) {
      await kernel.execute(cells.get, interruptOnOutput());
      expect(await kernel.execute(cells.get, { timeoutMs: Infinity })).toMatchObject({
        status: "ok",
        outputs: [{ text: "42\n" }],
      });
    }
  });

  it("cuts a flood at the limit, and the next cell is unharmed", async () => {
    const kernel = await start(language, { maxTextBytes: 1001 });
    await kernel.execute(cells.set);
    const flooded = await kernel.execute(cells.flood, { timeoutMs: 1000 });
    expect(flooded).toMatchObject({ status: "timeout", truncated: true, stateLost: false });
    expect(textOf(flooded)).toBe("é".repeat(500));
    expect(await kernel.execute(cells.get)).toMatchObject({
      truncated: false,
      outputs: [{ text: "42\n" }],
    });
  });

  it("reports its own exit", async () => {
    const kernel = await start(language);
    expect(await kernel.execute(cells.exit)).toMatchObject({
      status: "crashed",
      stateLost: true,
      outputs: [{ message: expect.stringContaining("code 3") }],
    });
    expect(kernel.state).toBe("dead");
  });

  it("dies with its children when the host is killed mid-cell", async () => {
    const launch = {
      language,
      interpreterPath: language === "r" ? R : PYTHON,
      cwd: scratch(),
      env: { PATH: "/usr/bin:/bin" },
    };
    const program = `
      const kernel = await require("./dist/kernel.cjs").startKernel(${JSON.stringify(launch)});
      let text = "";
      await kernel.execute(${JSON.stringify(cells.busy)}, { onOutput: (o) => (text += o.text).includes(";") && console.log(text) });`;
    const host = spawn(process.execPath, ["-e", `(async () => {${program}})()`], { cwd: PACKAGE });
    const [printed] = await once(host.stdout, "data");
    const pids = String(printed).match(/\d+/g).map(Number);
    expect(pids.map(isAlive)).toEqual([true, true]);
    host.kill("SIGKILL");
    await until(() => expect(pids.map(isAlive)).toEqual([false, false]));
  });
});

describe("Python", () => {
  test("shows the last expression, rich forms and displays, in order", async () => {
    const kernel = await start("python", { maxFigures: 2, maxFigureBytes: 50 });
    await kernel.execute(
      "class Svg(str):\n  def _repr_svg_(self): return str(self)\nclass Png:\n  def _repr_png_(self): return b'png'",
    );
    expect(
      (await kernel.execute("print(1); display(Svg('<svg/>')); print(2); display(Png()); 'é'"))
        .outputs,
    ).toEqual([
      { type: "stream", name: "stdout", text: "1\n" },
      { type: "figure", mimeType: "image/svg+xml", data: "<svg/>" },
      { type: "stream", name: "stdout", text: "2\n" },
      { type: "figure", mimeType: "image/png", data: "cG5n" },
      { type: "result", text: "'é'" },
    ]);
    expect((await kernel.execute("'é';")).outputs).toEqual([]);
    expect((await kernel.execute("Svg")).outputs).toEqual([
      { type: "result", text: "<class '__main__.Svg'>" },
    ]);
    expect(await kernel.execute("Svg('x' * 51)")).toMatchObject({ truncated: true, outputs: [] });
    expect(await kernel.execute("display(Png(), Png(), Png())")).toMatchObject({
      truncated: true,
      outputs: [{}, {}],
    });
  });

  test("behaves as a main module in its working directory, whose files cannot shadow the driver's", async () => {
    const cwd = scratch();
    write(join(cwd, "json.py"), "raise SystemExit");
    const kernel = await start("python", {}, PYTHON, cwd);
    write(join(cwd, "helper.py"), "VALUE = 7");
    const code =
      "import helper, pickle\nclass A:\n  n: int\ntype(pickle.loads(pickle.dumps(A()))) is A, A.__annotations__, helper.VALUE";
    expect(textOf(await kernel.execute(code))).toBe("(True, {'n': <class 'int'>}, 7)");
    expect(await kernel.execute("raise SystemExit(2)")).toMatchObject({
      status: "error",
      stateLost: false,
    });
    expect(await kernel.execute("input()")).toMatchObject({ outputs: [{ name: "EOFError" }] });
    expect(await kernel.execute("import os\nif os.fork(): os.wait()")).toMatchObject({
      status: "ok",
    });
    expect(textOf(await kernel.execute("helper.VALUE"))).toBe("7");
  });

  test("is killed when it ignores an interrupt", async () => {
    const kernel = await start("python", { interruptGraceMs: 100 });
    const deaf = "import signal; signal.signal(2, signal.SIG_IGN); print('go'); sum(range(10**12))";
    expect(await kernel.execute(deaf, interruptOnOutput())).toMatchObject({
      status: "interrupted",
      stateLost: true,
    });
  });

  test("says why it could not start", async () => {
    const broken = write(
      join(scratch(), "python"),
      "#!/bin/sh\necho no libpython >&2; exit 127",
      0o755,
    );
    await expect(start("python", {}, broken)).rejects.toThrow("exited with code 127. no libpython");
    await expect(start("python", {}, PYTHON, "/no/such/folder")).rejects.toThrow(
      "/no/such/folder does not exist",
    );
    const hung = write(join(scratch(), "python"), "#!/bin/sh\nsleep 60", 0o755);
    await expect(start("python", { startTimeoutMs: 50 }, hung)).rejects.toThrow(
      "not ready within 50 ms",
    );
  });
});

test("R survives errors that pass its error handlers", async ({ skip }) => {
  skip(!TOOLS, NEEDS_TOOLS);
  const kernel = await start("r");
  for (const [code, message] of [
    ["tryCatch(warning('careful'), warning = function(w) stop(w))", "careful"],
    ["invokeRestart('abort')", "aborted"],
    ["f <- function() f(); f()", "recursion"],
  ]) {
    const { status, outputs } = await kernel.execute(code);
    expect([status, outputs.at(-1).message]).toEqual(["error", expect.stringContaining(message)]);
  }
  expect(await kernel.execute("try(stop('handled')); 1")).toMatchObject({ status: "ok" });
});

test.for([
  ["python", "import matplotlib.pyplot as plt\nplt.plot([1, 2]); plt.show()\nplt.plot([2, 1]);"],
  ["r", "plot(1:3); hist(1:9)"],
])("two %s plots are two whole PNG figures", async ([language, code], { skip }) => {
  skip(!TOOLS, NEEDS_TOOLS);
  const kernel = await start(language, {}, language === "r" ? R : join(TOOLS, "bin/python"));
  const figures = (await kernel.execute(code)).outputs.filter(({ type }) => type === "figure");
  const ends = figures
    .map(({ data }) => Buffer.from(data, "base64").toString("hex"))
    .map((hex) => hex.slice(0, 8) + hex.slice(-16));
  expect(ends).toEqual(Array(2).fill("89504e4749454e44ae426082"));
  expect((await kernel.execute("")).outputs).toEqual([]);
});

test("a figure that cannot be drawn hides no error, and leaks into no later cell", async ({
  skip,
}) => {
  skip(!TOOLS, NEEDS_TOOLS);
  const kernel = await start("python", {}, join(TOOLS, "bin/python"));
  const plots = "import matplotlib.pyplot as plt; plt.title('$^^$'); plt.figure(); plt.plot([1]);";
  for (const [ending, name] of [
    ["", "ValueError"],
    ["1 / 0", "ZeroDivisionError"],
  ]) {
    expect((await kernel.execute(plots + ending)).outputs.at(-1)).toMatchObject({ name });
    expect((await kernel.execute("")).outputs).toEqual([]);
  }
});

test("Python quotes the failing line, and passes over a form that a value declines", async () => {
  const kernel = await start("python");
  const [error] = (await kernel.execute("page = '\f\u2028'\r\n1 / 0")).outputs;
  expect(error.traceback).toContain("    1 / 0");
  const declining = "class A(int):\n  def _repr_png_(self): raise NotImplementedError\nA(7)";
  expect((await kernel.execute(declining)).outputs).toEqual([{ type: "result", text: "7" }]);
});

test("a malformed request is refused, and costs the kernel nothing", async () => {
  const kernel = await start("python");
  for (const request of [[undefined], ["1", { timeoutMs: Number.NaN }], ["1", { timeoutMs: -1 }]]) {
    await expect(kernel.execute(...request)).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });
  }
  expect(kernel.state).toBe("idle");
});
