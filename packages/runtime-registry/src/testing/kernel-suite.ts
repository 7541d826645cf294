import { expect, test } from "vitest";
import type { Kernel, NotebookLanguage } from "../index.ts";
import type { StartKernelOptions } from "../kernels/index.ts";
import { jupyterOutputSchema } from "../shapes/index.ts";
import { afterUse, shared, textOf } from "./setup.ts";

export interface KernelUnderTest {
  language: NotebookLanguage;
  start(limits: StartKernelOptions): Promise<Kernel>;
  /** Why it cannot be tested on this machine. */
  skip?: string | false;
}

export function interruptOnOutput() {
  const controller = new AbortController();
  return { signal: controller.signal, onOutput: () => controller.abort() };
}

const CELLS = {
  python: {
    set: "x = 41",
    get: "print(x + 1)",
    accents: 'print(len("é😀"), "é😀")\r\n\r\n',
    alternate:
      "import sys\nfor n in range(20):\n  print(n, flush=True); print(n, file=sys.stderr, flush=True)",
    fail: "def f():\n  raise ValueError('a \"b\"\\n\\\\')\nf()",
    syntax: "def (",
    sleep: "import time; print('go', flush=True); time.sleep(60)",
    spin: "print('go', flush=True)\nwhile True: pass",
    exit: "import os; os._exit(3)",
    flood: "print('é' * 9999, flush=True)\n",
    displays: "for _ in range(50): display('')\n",
    longError: "raise ValueError('x' * 200_000)",
  },
  r: {
    set: "x <- 41",
    get: 'cat(x + 1, "\\n", sep = "")',
    accents: 'cat(nchar("é😀"), "é😀\\n")\r\n\r\n',
    alternate: "for (n in 1:20) { print(n); message(n) }",
    fail: "f <- function() stop('a \"b\"\\n\\\\')\nf()",
    syntax: "1 +* 2",
    sleep: "cat('go\\n'); Sys.sleep(60)",
    spin: "cat('go\\n'); repeat {}",
    exit: "tools::pskill(Sys.getpid(), 9)",
    flood: "cat(strrep('é', 9999))\n",
    displays: "0\n".repeat(50),
    longError: "stop(simpleError(strrep('x', 200000)))",
  },
};

/** What every `Kernel` must do. Call it inside a `describe`. Tests share a kernel until one ends it. */
export function kernelSuite({ language, start, skip = false }: KernelUnderTest) {
  const cells = CELLS[language];
  const kernelWith = (limits: StartKernelOptions) =>
    shared(
      async () => {
        const kernel = await start(limits);
        afterUse(() => kernel.stop());
        return kernel;
      },
      (kernel) => kernel.state === "idle",
    );
  const usual = kernelWith({ interruptGraceMs: 30_000 });
  const tight = kernelWith({ maxTextBytes: 1001, maxOutputs: 10 });
  const it = (name: string, get: typeof usual, body: (kernel: Kernel) => Promise<void>) =>
    test(name, async (context) => {
      context.skip(skip !== false, String(skip));
      const kernel = await get();
      await kernel.execute(cells.set);
      await body(kernel);
    });

  it("keeps state, and reports output and errors", usual, async (kernel) => {
    expect(await kernel.execute("")).toMatchObject({ status: "ok", jupyterOutputs: [] });
    expect(textOf(await kernel.execute(cells.accents))).toBe("2 é😀\n");
    const failed = await kernel.execute(cells.fail);
    expect(failed).toMatchObject({
      status: "error",
      outputs: [{ type: "error", message: expect.stringContaining('a "b"\n\\') }],
    });
    expect(JSON.stringify(failed.outputs)).toContain("f()");
    expect(await kernel.execute(cells.syntax)).toMatchObject({ status: "error" });
    expect(textOf(await kernel.execute(`# ${"long ".repeat(200_000)}\n${cells.get}`))).toBe("42\n");
  });

  it("gives nbformat's outputs in order, live and at the end", usual, async (kernel) => {
    const seen: unknown[] = [];
    const { jupyterOutputs = [] } = await kernel.execute(`${cells.alternate}\nx`, {
      onJupyterOutputs: (outputs) => seen.push(outputs),
    });
    expect(jupyterOutputSchema.array().parse(jupyterOutputs)).toEqual(jupyterOutputs);
    expect(jupyterOutputs.map((each) => ("name" in each ? each.name : "value"))).toEqual([
      ...Array(20).fill(["stdout", "stderr"]).flat(),
      "value",
    ]);
    expect([seen[0], seen.at(-1)]).toEqual([[expect.anything()], jupyterOutputs]);
  });

  it("keeps state through interrupts and timeouts", usual, async (kernel) => {
    for (const code of [cells.sleep, cells.spin]) {
      const kept = { stateLost: false };
      expect(await kernel.execute(code, interruptOnOutput())).toMatchObject({
        status: "interrupted",
        ...kept,
      });
      expect(await kernel.execute(code, { timeoutMs: 0 })).toMatchObject({
        status: "timeout",
        ...kept,
      });
    }
    // An interrupt that comes as a cell ends must not reach the next one.
    for (let round = 0; round < 15; round++) {
      await kernel.execute(cells.get, interruptOnOutput());
      expect(await kernel.execute(cells.get, { timeoutMs: Infinity })).toMatchObject({
        status: "ok",
        outputs: [{ text: "42\n" }],
      });
    }
  });

  it("cuts a flood in place, and keeps the value or error after it", tight, async (kernel) => {
    for (const flood of [cells.flood, cells.displays]) {
      for (const [ending, last] of [
        ["x", { data: { "text/plain": expect.stringContaining("41") } }],
        [cells.fail, { output_type: "error" }],
      ] as const) {
        const { truncated, jupyterOutputs = [] } = await kernel.execute(flood + ending);
        expect(truncated).toBe(true);
        expect(jupyterOutputs.length).toBeLessThanOrEqual(12);
        expect(jupyterOutputs.slice(-2)).toMatchObject([
          { data: { "text/plain": expect.stringContaining("truncated") } },
          last,
        ]);
      }
    }
    expect(textOf(await kernel.execute(cells.flood))).toBe("é".repeat(500));
    expect(await kernel.execute(cells.longError)).toMatchObject({
      truncated: true,
      jupyterOutputs: [{ evalue: expect.stringMatching(/x \[truncated]$/) }],
    });
    expect(await kernel.execute(cells.get)).toMatchObject({ truncated: false });
  });

  it("refuses a bad request at no cost", usual, async (kernel) => {
    await expect(kernel.execute("#".repeat(2 ** 20 + 1))).rejects.toMatchObject({
      code: "CELL_TOO_LARGE",
    });
    const requests = [{ timeoutMs: Number.NaN }, { timeoutMs: -1 }, { executionCount: 1.5 }];
    for (const run of [
      () => kernel.execute(undefined as never),
      ...requests.map((options) => () => kernel.execute("1", options)),
    ])
      await expect(run()).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });
    expect(textOf(await kernel.execute(cells.get))).toBe("42\n");
  });

  it("reports its own exit", usual, async (kernel) => {
    expect(await kernel.execute(cells.exit)).toMatchObject({ status: "crashed", stateLost: true });
    await kernel.exited;
    expect(kernel.state).toBe("dead");
  });

  it("cancels the running cell when it is stopped", tight, async (kernel) => {
    const result = await kernel.execute(cells.sleep, { onOutput: () => void kernel.stop() });
    expect(result).toMatchObject({ status: "cancelled", stateLost: true });
    await kernel.stop();
    expect(kernel.state).toBe("dead");
  });
}
