import * as fc from "fast-check";
import { expect, test } from "vitest";
import { jupyterOutputSchema } from "../shapes/index.ts";
import { limitsOf } from "./limits.ts";
import { outputMessageSchema } from "./messages.ts";
import { OutputArea } from "./output-area.ts";

function collect(messages, limits = {}, cell = {}) {
  const area = new OutputArea("python", limitsOf(limits), cell);
  for (const message of messages) area.receive(outputMessageSchema.parse(message));
  return area.collect();
}

const print = (text) => ({ type: "stream", name: "stdout", text });
const clear = (wait) => ({ type: "clear_output", wait });
const figure = { type: "display_data", data: { "image/png": "cG5n" } };

test("a clear frees the limits, and one that waits needs a next output", () => {
  const frames = Array(50)
    .fill([clear(true), figure])
    .flat();
  expect(collect([...frames, clear(true)], { maxFigures: 1 })).toMatchObject({
    truncated: false,
    jupyterOutputs: [{ data: figure.data }],
  });
  expect(collect([print("a"), clear(false)]).jupyterOutputs).toEqual([]);
});

test("a form that does not fit is dropped whole, and the text form stays", () => {
  const data = { "text/plain": "table", "text/html": "<p>".repeat(99) };
  expect(collect([{ type: "execute_result", data }], { maxTextBytes: 99 })).toMatchObject({
    truncated: true,
    outputs: [{ type: "result", text: "table" }],
    jupyterOutputs: [{}, { metadata: { truncated_by: "maxTextBytes" } }],
  });
});

const text = fc.string({ unit: "grapheme", maxLength: 30 });
const data = fc.dictionary(
  fc.constantFrom("text/plain", "text/html", "image/svg+xml", "application/json"),
  fc.oneof(text, fc.jsonValue({ maxDepth: 1 })),
);
const transient = fc.option(fc.record({ display_id: fc.constantFrom("a", "b", "__proto__") }));
const message = fc.oneof(
  fc.record({ type: fc.constant("stream"), name: fc.constantFrom("stdout", "stderr"), text }),
  fc.record({
    type: fc.constantFrom("display_data", "update_display_data", "execute_result", "page"),
    data,
    transient,
  }),
  fc.record({ type: fc.constant("error"), ename: text, evalue: text, traceback: fc.array(text) }),
);

test("any flood stays bounded and valid, is followed live, and keeps the final value", () => {
  const limits = { maxTextBytes: 200, maxOutputs: 5, maxFigures: 2, maxTotalFigureBytes: 200 };
  const final = { type: "execute_result", data: { "text/plain": "final" } };
  const property = fc.property(fc.array(message, { minLength: 1, maxLength: 12 }), (round) => {
    let live: unknown;
    const { jupyterOutputs, truncated } = collect(
      [...Array(60).fill(round).flat(), final],
      limits,
      {
        onJupyterOutputs: (outputs) => {
          live = outputs;
        },
      },
    );
    jupyterOutputSchema.array().parse(jupyterOutputs);
    expect(live).toEqual(jupyterOutputs);
    expect(jupyterOutputs.length).toBeLessThan(40);
    expect(jupyterOutputs.at(-1)).toMatchObject({ data: final.data });
    expect(JSON.stringify(jupyterOutputs).includes("truncated")).toBe(truncated);
  });
  fc.assert(property, { seed: 13, numRuns: 150 });
});
