import { expect, test } from "vitest";
import { boundSession } from "../testing/setup.ts";

test("a kernel that gives only `outputs` gets Jupyter's derived from them", async () => {
  const outputs = [
    { type: "stream", name: "stdout", text: "a" },
    { type: "figure", mimeType: "image/png", data: "cG5n" },
    { type: "result", text: "1" },
  ];
  const kernel = {
    state: "idle",
    exited: new Promise(() => {}),
    stop: async () => {},
    async execute() {
      return { status: "ok", outputs, truncated: false, stateLost: false, durationMs: 0 };
    },
  };
  const { session } = await boundSession({ startKernel: async () => kernel });
  const seen = [];
  const result = await session.run("python", "", {
    executionCount: 4,
    onJupyterOutputs: (list) => seen.push(list),
  });
  expect(result).toMatchObject({ ok: true, outputs });
  expect(result.jupyterOutputs).toEqual([
    { output_type: "stream", name: "stdout", text: "a" },
    { output_type: "display_data", data: { "image/png": "cG5n" }, metadata: {} },
    {
      output_type: "execute_result",
      execution_count: 4,
      data: { "text/plain": "1" },
      metadata: {},
    },
  ]);
  expect(seen).toEqual([result.jupyterOutputs]);
  expect(await session.run("r", "")).toMatchObject({ ok: false, jupyterOutputs: [] });
});
