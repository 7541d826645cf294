// One measurement in a fresh process: `node job.mjs JOB FILE` prints CPU seconds and peak memory.
import { createReadStream, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import {
  exportTrajectory,
  parseTrajectory,
  stringifyTrajectory,
  trajectoryChunks,
} from "../dist/index.js";
import { importLogFile } from "../dist/node.js";

const [name, file] = process.argv.slice(2);
const read = () => readFileSync(file, "utf8");

// On Linux, maxRSS starts at the parent's peak.
function peakKibibytes() {
  if (process.platform !== "linux") return process.resourceUsage().maxRSS;
  return Number(/VmHWM:\s+(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1]);
}

function chunkedSize(trajectory) {
  let bytes = 0;
  for (const chunk of trajectoryChunks(trajectory)) bytes += Buffer.byteLength(chunk);
  return bytes;
}

// Each job is [untimed set-up, timed work]. Counting bytes makes V8 finish a lazily joined string.
const JOBS = {
  json: [read, (text) => Buffer.byteLength(JSON.stringify(JSON.parse(text)))],
  validate: [read, (text) => Buffer.byteLength(stringifyTrajectory(parseTrajectory(text)))],
  strict: [
    read,
    (text) => Buffer.byteLength(stringifyTrajectory(parseTrajectory(text, { strict: true }))),
  ],
  export: [
    () => JSON.parse(read()),
    (records) => chunkedSize(exportTrajectory(records, { limits: { messages: null } }).trajectory),
  ],
  import: [() => file, async (path) => chunkedSize((await importLogFile(path)).trajectory)],
  unmaskedExport: [
    () => JSON.parse(read()),
    (records) =>
      chunkedSize(
        exportTrajectory(records, { limits: { messages: null }, mask: false }).trajectory,
      ),
  ],
  unmaskedImport: [
    () => file,
    async (path) => chunkedSize((await importLogFile(path, { mask: false })).trajectory),
  ],
  lines: [
    () => file,
    async (path) => {
      const records = [];
      for await (const line of createInterface({ input: createReadStream(path) }))
        records.push(JSON.parse(line));
      return Buffer.byteLength(JSON.stringify(records));
    },
  ],
  stream: [
    () => file,
    async (path) => {
      for await (const line of createInterface({ input: createReadStream(path) }))
        Buffer.byteLength(JSON.stringify(JSON.parse(line)));
    },
  ],
};

const [setUp, work] = JOBS[name];
const input = setUp();
const start = process.cpuUsage();
await work(input);
const { user, system } = process.cpuUsage(start);
console.log(
  JSON.stringify({
    seconds: (user + system) / 1e6,
    megabytes: (peakKibibytes() * 1024) / 1e6,
  }),
);
