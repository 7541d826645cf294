// Runs 50 children at once in a process of their own, and prints what they left behind.
import { getEventListeners } from "node:events";
import { readFullAnswer, runReadOnlyChild } from "../../dist/index.js";

const [cwd, baseURL, scratchDir] = process.argv.slice(2);
const { signal } = new AbortController();
const model = { baseURL, id: "local" };

const handoffs = await Promise.all(
  Array.from({ length: 50 }, (_, index) =>
    runReadOnlyChild({ cwd, task: `task ${index}`, model, runId: "shared", scratchDir, signal }),
  ),
);
await new Promise((resolve) => setImmediate(resolve));
await new Promise((resolve) => setImmediate(resolve));
const left = process.getActiveResourcesInfo().filter((kind) => /Process|Timeout/.test(kind));
const answers = await Promise.all(handoffs.map(({ structured }) => readFullAnswer(structured)));
console.log(
  JSON.stringify({ answers, left, listeners: getEventListeners(signal, "abort").length }),
);
