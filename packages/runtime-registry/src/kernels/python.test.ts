import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { interruptOnOutput } from "../testing/kernel-suite.ts";
import { DRIVERS, launchOf, start } from "../testing/kernels.ts";
import { NEEDS_TOOLS, scratch, shared, TOOLS, textOf, write } from "../testing/setup.ts";
import { startKernel } from "./index.ts";

const typesOf = ({ outputs }) => outputs.map(({ type }) => type);

async function startWith(driver, { env = {}, ...changes }) {
  const launch = launchOf(driver);
  const kernel = await startKernel({ ...launch, ...changes, env: { ...launch.env, ...env } });
  onTestFinished(() => kernel.stop());
  return kernel;
}

function withBrokenIPython() {
  const PYTHONPATH = scratch();
  write(join(PYTHONPATH, "IPython.py"), "raise RuntimeError('half installed')");
  return startWith("IPython", { env: { PYTHONPATH } });
}

describe.for(["bare Python", "IPython"])("%s", (driver) => {
  const limits = { maxFigures: 2, maxFigureBytes: 50, interruptGraceMs: 30_000 };
  const common = shared(() => start(driver, limits));
  const it = (name, body) =>
    test(name, (context) => {
      context.skip(DRIVERS[driver].skip !== false, NEEDS_TOOLS);
      return body();
    });

  it("shows the last expression, rich forms and displays, in order", async () => {
    const kernel = await common();
    await kernel.execute(`
class Svg(str):
  def _repr_svg_(self): return str(self)
class Png:
  def _repr_png_(self): return b'png'
class Rich(int):
  def _repr_png_(self): raise NotImplementedError
  def _repr_html_(self): 1 / 0
  def _repr_latex_(self): return '$7$'
  def _repr_mimebundle_(self, **_): return {'application/json': {'n': float('nan')}}`);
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
    const data = { "text/plain": "7", "text/latex": "$7$", "application/json": { n: null } };
    expect(await kernel.execute("Rich(7)", { executionCount: 12 })).toMatchObject({
      ok: true,
      jupyterOutputs: [{ ename: "ZeroDivisionError" }, { execution_count: 12, data }],
    });
    expect(await kernel.execute("Svg('x' * 51)")).toMatchObject({ truncated: true, outputs: [] });
    expect(await kernel.execute("display(Png(), Png(), Png())")).toMatchObject({
      truncated: true,
      outputs: [{}, {}],
    });
  });

  it("updates displays in its own cell, and reports updates for earlier ones", async () => {
    const kernel = await common();
    expect(
      await kernel.execute("print(); h = display(1, display_id='d'); h.update(2)"),
    ).toMatchObject({
      jupyterOutputs: [{}, { data: { "text/plain": "2" } }],
      displayIds: { d: [1] },
    });
    expect(await kernel.execute("h.update(3); h.update(4)")).toMatchObject({
      jupyterOutputs: [],
      displayUpdates: [{ displayId: "d", data: { "text/plain": "4" }, metadata: {} }],
    });
  });

  it("names cells in tracebacks by the numbers it is given", async () => {
    const kernel = await common();
    // IPython itself takes these characters for line ends.
    const odd = driver === "IPython" ? "" : "\f\u2028";
    await kernel.execute(`def f():\n  page = '${odd}'\r\n  1 / 0`, { executionCount: 40 });
    const [error] = (await kernel.execute("f()", { executionCount: 7 })).outputs;
    const text = error.traceback.join("\n");
    expect(text).toMatch(/(In\[|cell )7\b.*line 1.*(In\[|cell )40\b.*line 3.*1 \/ 0/s);
    const [syntax] = (await kernel.execute("def (")).outputs;
    expect(text + syntax.traceback).not.toMatch(/registry_kernel|ast\.py/);
  });

  it("awaits, keeps tasks between cells, and still allows asyncio.run", async () => {
    const kernel = await common();
    const run = async (code) => textOf(await kernel.execute(code));
    expect(await run("import asyncio\nasyncio.run(asyncio.sleep(0, 1))")).toBe("1");
    expect(await run("task = asyncio.create_task(asyncio.sleep(0.01, 2))")).toBe("");
    expect(await run("await task")).toBe("2");
    for (const wait of ["await gate.wait()", "while True: pass"]) {
      const code = `gate = asyncio.Event(); await asyncio.sleep(0); n = 1; print('go')\n${wait}\nn = 2`;
      expect(await kernel.execute(code, interruptOnOutput())).toMatchObject({
        status: "interrupted",
        stateLost: false,
      });
      expect(await run("gate.set(); await asyncio.sleep(0.01); n")).toBe("1");
    }
  });

  it("is a main module in its folder, whose files cannot shadow the driver's", async () => {
    const cwd = scratch();
    for (const name of ["json", "random"]) write(join(cwd, `${name}.py`), "raise SystemExit");
    const kernel = await start(driver, {}, cwd);
    write(join(cwd, "helper.py"), "VALUE = 7");
    const code =
      "import helper, pickle\nclass A:\n  n: int\nprint(type(pickle.loads(pickle.dumps(A()))) is A, A.__annotations__)";
    expect(textOf(await kernel.execute(code))).toBe("True {'n': <class 'int'>}\n");
    for (const leaving of ["raise SystemExit(2)", "exit()", "input()"])
      expect(await kernel.execute(leaving)).toMatchObject({ status: "error", stateLost: false });
    expect(await kernel.execute("import os\nif os.fork(): os.wait()")).toMatchObject({ ok: true });
    expect(textOf(await kernel.execute("helper.VALUE"))).toBe("7");
  });

  it("shows what a forked child displays, in order", async () => {
    const kernel = await common();
    const code =
      "import os\nif not os.fork(): print('a'); display(1); print('b'); os._exit(0)\nos.wait(); print('c')";
    expect(await kernel.execute(code)).toMatchObject({
      jupyterOutputs: [{ text: "a\n" }, { data: { "text/plain": "1" } }, { text: "b\nc\n" }],
    });
  });

  it("is killed when it ignores an interrupt", async () => {
    const kernel = await start(driver, { interruptGraceMs: 100 });
    const deaf = "import signal; signal.signal(2, signal.SIG_IGN); print('go'); sum(range(10**12))";
    expect(await kernel.execute(deaf, interruptOnOutput())).toMatchObject({
      status: "interrupted",
      stateLost: true,
    });
  });
});

test("without IPython, ignores %matplotlib inline and says what other magics need", async () => {
  const kernel = await start("bare Python");
  const code = "%matplotlib inline\ntext = '''\n%matplotlib inline'''\ntext";
  expect(textOf(await kernel.execute(code))).toBe("'\\n%matplotlib inline'");
  for (const magic of ["%time 1", "x = !ls", "len?"]) {
    const [error] = (await kernel.execute(magic)).outputs;
    expect(error.message).toContain('Install the package "ipython"');
  }
});

const ipython = shared(() => start("IPython"));

test("IPython's help is a page, and its installers are off", async ({ skip }) => {
  skip(!TOOLS, NEEDS_TOOLS);
  const kernel = await ipython();
  expect(await kernel.execute("len?")).toMatchObject({
    jupyterOutputs: [],
    pages: [{ "text/plain": expect.stringContaining("number of items") }],
  });
  for (const code of ["%pip install --no-index x", "pip install --no-index x"]) {
    const result = await kernel.execute(code);
    expect([result.status, textOf(result)]).toEqual(["error", expect.stringContaining("consent")]);
  }
  await kernel.execute("open('wanted.txt', 'w').write('\\ufeffNumPy>=1 # why\\r\\n\\r\\npandas')");
  for (const [line, ok, text] of [
    ["pip install numpy 'pandas>=1'", true, /satisfied: numpy.*satisfied: pandas>=1/s],
    ["pip install -q -r wanted.txt", true, /^$/],
    ["pip install -qU scikit_learn", true, /not upgraded/],
    ["conda install -y -c conda-forge r-base=4", true, /satisfied/],
    ["uv pip install numpy", true, /satisfied/],
    ["pip install 'numpy<1'", false, /which is not numpy<1.*authorize/],
    ["pip install numpy absent", false, /absent is not installed/],
    ["pip install 'pandas[spss]'", false, /pyreadstat is not installed/],
    ["pip install --force-reinstall numpy", false, /consent/],
    ["pip uninstall -y numpy", false, /consent/],
  ]) {
    const result = await kernel.execute(`%${line}`);
    expect([result.ok, textOf(result)], line).toEqual([ok, expect.stringMatching(text)]);
  }
});

test("a clear inside an Output widget takes only what that captured", async ({ skip }) => {
  skip(!TOOLS, NEEDS_TOOLS);
  const kernel = await ipython();
  const code = `import ipywidgets
from IPython.display import clear_output
get_ipython().set_parent(get_ipython().get_parent())
one, other = ipywidgets.Output(), ipywidgets.Output()
print('a')
with one: print('gone')
with other: print('b')
one.clear_output(wait=True)
print('c')
with one: print('d')`;
  expect(textOf(await kernel.execute(code))).toBe("a\nb\nc\nd\n");
  const live = `from rich.live import Live
print('before')
with Live('first', auto_refresh=False) as live: live.update('last', refresh=True)`;
  expect(textOf(await kernel.execute(live))).toMatch(/^before\n(?!.*first).*last/s);
});

test.for(["IPython", "a broken IPython"])("pyplot's figures with %s", async (driver, { skip }) => {
  skip(!TOOLS, NEEDS_TOOLS);
  const kernel = await (driver === "IPython" ? ipython() : withBrokenIPython());
  const two = "import matplotlib.pyplot as plt\nplt.plot([1]); plt.show()\nplt.plot([2]);";
  expect(typesOf(await kernel.execute(two))).toEqual(["figure", "figure"]);
  const undrawable = "plt.title('$^^$'); plt.figure(); plt.plot([1]);";
  for (const [ending, name] of [
    ["", "ValueError"],
    ["1 / 0", "ZeroDivisionError"],
  ]) {
    const { outputs } = await kernel.execute(undrawable + ending);
    expect(outputs.find(({ type }) => type === "error")).toMatchObject({ name });
    expect((await kernel.execute("pass")).outputs).toEqual([]);
  }
  const agg = await kernel.execute("import matplotlib; matplotlib.use('Agg'); plt.plot([1]);");
  expect(typesOf(agg)).toEqual(["figure"]);
});

test("a pool's workers see a cell's functions on the newest Python", async ({ skip }) => {
  const interpreterPath = process.env.BENCHWORK_NEWEST_PYTHON;
  skip(!interpreterPath, "needs the newest Python: set BENCHWORK_NEWEST_PYTHON");
  const kernel = await startWith("bare Python", { interpreterPath });
  const code =
    "import multiprocessing\ndef f(n): return n * n\nwith multiprocessing.Pool(2) as p: r = p.map(f, [2, 3])\nr";
  expect(textOf(await kernel.execute(code))).toBe("[4, 9]");
});
