// One measurement in a fresh process: measure.ts text|images CELLS FORMAT buffered|streamed [FILE]
import { writeFileSync } from "node:fs";
import { exportHistory, streamHistory } from "@benchwork/notebook-export";
import { benchmarkHistory, illustratedHistory } from "./history.ts";

const [kind, cells, format, mode, file] = process.argv.slice(2);
const history = (kind === "images" ? illustratedHistory : benchmarkHistory)(Number(cells));
globalThis.gc?.();

const restingRss = process.memoryUsage.rss();
let peakRss = restingRss;
let bytes = 0;
let data: Uint8Array | undefined;
const [start, startedAt] = [process.cpuUsage(), performance.now()];
if (mode === "streamed") {
  for await (const chunk of await streamHistory(history, { format })) {
    bytes += chunk.length;
    peakRss = Math.max(peakRss, process.memoryUsage.rss());
  }
} else {
  ({ data, sizeBytes: bytes } = await exportHistory(history, { format }));
  peakRss = process.memoryUsage.rss();
}
const seconds = (performance.now() - startedAt) / 1000;
const { user, system } = process.cpuUsage(start);

if (file && data) writeFileSync(file, data);
const addedMiB = (peakRss - restingRss) / 2 ** 20;
console.log(JSON.stringify({ seconds, cpuSeconds: (user + system) / 1e6, addedMiB, bytes }));
