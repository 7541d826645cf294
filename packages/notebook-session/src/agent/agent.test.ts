import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { validateTrajectory } from "@benchwork/atif-export";
import { generateText, stepCountIs, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { expect, test } from "vitest";
import * as z from "zod";
import { exported, needsSandbox, open, scratch, testNotebook, until } from "../testing/setup.ts";
import { conversation, notebookTools } from "./ai.ts";
import { createNotebookTools } from "./tools.ts";

const cell = (code) => ["run_cell", { code }];
const FIGURE = "class F: _repr_png_ = lambda _: b'figure-bytes'\nF()";

/** Each reply is a text, and then its calls. */
function modelOf(...replies) {
  return new MockLanguageModelV3({
    modelId: "scripted",
    async doGenerate() {
      const [text, ...calls] = replies.shift();
      const toCall = ([toolName, input = {}], at) => ({
        type: "tool-call",
        toolCallId: `c${at}`,
        toolName,
        input: JSON.stringify(input),
      });
      return {
        content: [{ type: "text", text }, ...calls.map(toCall)],
        finishReason: { unified: calls.length > 0 ? "tool-calls" : "stop" },
        usage: { inputTokens: { total: 100, cacheRead: 60 }, outputTokens: { total: 10 } },
        warnings: [],
      };
    },
  });
}

async function turn(notebook, prompt, model) {
  const tools = {
    ...notebookTools(notebook),
    clock: tool({ inputSchema: z.object({}), execute: () => "noon" }),
  };
  const messages = [...conversation(notebook), { role: "user", content: prompt }];
  await notebook.record(await generateText({ model, tools, messages, stopWhen: stepCountIs(20) }), {
    prompt,
  });
}

async function twoTurns() {
  const { notebook, where } = await testNotebook();
  await turn(
    notebook,
    "Find x.",
    modelOf(
      ["First, x.", cell("x = 1"), ["checkpoint", { label: "one" }]],
      ["A wrong turn.", cell("x = 99"), cell("y")],
      [
        "",
        ["revert", { checkpoint: "one" }],
        ["clock"],
        ["run_cell"],
        cell("print(x)"),
        cell(FIGURE),
      ],
      ["x is 1."],
    ),
  );
  await notebook.close();
  const again = await open(where);
  const model = modelOf(["", cell("print(x + 1)")], ["Now 2."]);
  await turn(again, "And one more?", model);
  return { notebook: again, model };
}

test("two turns of an agent that goes back give a right notebook and a trajectory that Harbor accepts", async (context) => {
  needsSandbox(context);
  const { notebook, model } = await twoTurns();
  expect((await notebook.cells()).map(({ code }) => code)).toEqual([
    ...["Find x.", "First, x.", "x = 1", "print(x)", FIGURE, "x is 1."],
    ...["And one more?", "print(x + 1)", "Now 2."],
  ]);
  expect(await exported(notebook, "markdown")).not.toMatch(/99|no longer/);
  expect(JSON.stringify(model.doGenerateCalls[0].prompt)).toMatch(
    /Find x.*x = 99.*noon.*x is 1.*And one more/,
  );

  const trajectory = await notebook.trajectory();
  expect(validateTrajectory(trajectory, { strict: true }).findings).toEqual([]);
  expect(trajectory.steps.map(({ source, message }) => `${source}: ${message}`)).toEqual([
    ...[
      "user: Find x.",
      "agent: First, x.",
      "system: Checkpoint k1.",
      "agent: A wrong turn.",
      "agent: ",
    ],
    ...[
      "system: Reverted s to k1.",
      "agent: x is 1.",
      "user: And one more?",
      "agent: ",
      "agent: Now 2.",
    ],
  ]);
  expect(trajectory.final_metrics).toMatchObject({
    total_prompt_tokens: 600,
    total_cached_tokens: 360,
  });
  const [wrong, back] = trajectory.steps.slice(3);
  expect([wrong.extra.rolled_back, back.extra.rolled_back]).toEqual([true, undefined]);
  expect(wrong.observation.results.map(({ extra }) => extra.is_error)).toEqual([undefined, true]);
  expect(back.tool_calls).toHaveLength(5);
  expect(wrong.observation.results[0].extra.runtime.confinement.sandbox).toBe(true);
  expect(JSON.stringify(trajectory).split(btoa("figure-bytes"))).toHaveLength(2);

  const python = process.env.BENCHWORK_HARBOR_PYTHON;
  context.skip(!python, "needs Harbor: set BENCHWORK_HARBOR_PYTHON");
  const file = join(scratch(), "trajectory.json");
  writeFileSync(file, JSON.stringify(trajectory));
  expect(`${execFileSync(python, ["-m", "harbor.utils.trajectory_validator", file])}`).toContain(
    "is valid",
  );
});

test("an agent is told what a checkpoint and a revert lack, and how to get it back", async () => {
  const { call } = await withTools({});
  await call("run_cell", {
    code: "class Lossy:\n  def __getstate__(self): return {}\nlossy = Lossy(); lossy.a = 1; rows = (n for n in [1])",
  });
  expect(await call("checkpoint", { label: "one" })).toMatch(/rows .*generator.*\n.*call replay/);
  await call("run_cell", { code: "lossy = None" });
  expect(await call("revert", { checkpoint: "one" })).toMatch(
    /lossy \(it came back changed.* Cell 1 set it.\nCall replay/,
  );
  await call("replay", {});
  expect(await call("run_cell", { code: "lossy.a, next(rows)" })).toContain("(1, 1)");
});

async function withTools(options) {
  const made = await testNotebook({ sandbox: false });
  const tools = createNotebookTools(made.notebook, options);
  return {
    ...made,
    tools,
    call: async (name, input) => (await tools[name].execute(input)).content[0].text,
  };
}

test("results are short, name their cell, and give the way to the rest", async () => {
  const { call, tools, root } = await withTools();
  expect(Object.keys(tools)).not.toContain("restore");
  const flood = await call("run_cell", { code: "rows = list(range(9000)); print(*rows)" });
  expect(flood).toMatch(/^\[Cell 1\]\n0 1 2.*8999.*read_notebook with cell 1/s);
  expect(flood.length).toBeLessThan(8500);
  expect(await call("read_notebook", { cell: 1, offset: 16_000 })).toMatch(/ 4500 .*offset 32000/s);
  expect(await call("list_variables")).toBe("rows: list [9000]");
  expect(await call("add_note", { text: "Up to 8,999, and 12.25% more." })).toMatch(
    /^Added note 2.*numbers: 12.25\./,
  );
  expect(await call("edit_cell", { cell: 2, code: "Up to 8,999." })).toBe("Added note 3.");
  expect(await call("read_notebook", { from: 2 })).toMatch(
    /2 cells and notes.\n--- note 3\nUp to 8,999.$/,
  );
  expect(await call("revert", { checkpoint: "k1" })).toMatch(/^unknown_checkpoint/);
  expect(await call("run_cell", { code: "1", language: "r" })).toContain(
    `enable PATH --root '${root}'`,
  );
  expect(await call("install_packages", { packages: ["six"] })).toMatch(
    /runtime-registry authorize .* --root/,
  );
});

test("a long cell goes on past its answer, and is recorded whole", async () => {
  const { call, notebook, workspace } = await withTools({ waitMs: 200 });
  await notebook.run("import os, time");
  await call("run_cell", {
    code: "print('begun')\nwhile not os.path.exists('go'): time.sleep(0.01)\nprint('ended')",
  });
  await until(async () =>
    expect(await call("wait_for_cell")).toMatch(/^\[Cell 2\]\nbegun\nStill running/),
  );
  writeFileSync(join(workspace, "go"), "");
  await until(async () =>
    expect(await call("wait_for_cell", { cell: 2 })).toContain("begun\nended"),
  );
  const [result] = (await notebook.trajectory()).steps[2].observation.results;
  expect(result.extra).toMatchObject({
    status: "ok",
    jupyter_outputs: [{ text: "begun\nended\n" }],
  });
});

test("hand_over tells an agent what to mend, and writes through no link", async (context) => {
  needsSandbox(context);
  const { call, workspace } = await withTools();
  const elsewhere = scratch();
  symlinkSync(elsewhere, join(workspace, "hand-over"));
  await call("run_cell", { code: "import random\nprint(random.random())" });
  await call("add_note", { text: "It is 7.5." });
  expect(await call("hand_over")).toMatch(
    /differs.*Cell 1 gave other output.*no seed.*Recorded: 0.*Now: 0.*7\.5/s,
  );
  await call("edit_cell", {
    cell: 1,
    code: "import random\nrandom.seed(1)\nprint(random.random())",
  });
  expect(await call("hand_over")).toMatch(
    /^Verdict: reproduced. Kept cells: 3\..*hand-over-3\/report.html/s,
  );
  expect([readdirSync(elsewhere), existsSync(join(workspace, "hand-over-3/bundle.zip"))]).toEqual([
    [],
    true,
  ]);
});
