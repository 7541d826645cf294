// Each makes 10,000 names from the raw text. As a program, `node contenders.mjs LABEL FILE` prints
// the CPU milliseconds of one first call. It is plain JavaScript, so that no loader's work counts.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import Foswig from "foswig";
import { buildCorpus, combine, generateNames } from "../dist/index.js";

const COUNT = 10_000;

function foswigNames(text, order) {
  const chain = new Foswig(order, [...new Set(text.toLowerCase().match(/[a-z]+/g))]);
  const names = new Set();
  while (names.size < COUNT) {
    names.add(
      chain.generate({ minLength: 5, maxLength: 10, allowDuplicates: false, maxAttempts: 1000 }),
    );
  }
  return [...names];
}

const ours = (options) => (text, seed) =>
  generateNames({ corpus: buildCorpus(text), count: COUNT, seed, style: "lower", ...options })
    .names;

export const CONTENDERS = {
  "foswig, order 2": (text) => foswigNames(text, 2),
  "foswig, order 3": (text) => foswigNames(text, 3),
  generateNames: ours({}),
  "generateNames, no screen": ours({ blocklist: [] }),
  "plain dialect walk": (text, seed) =>
    combine(buildCorpus(text), { profile: "dialect", seed }).map(({ name }) => name),
};

export const PROGRAM = fileURLToPath(import.meta.url);

if (process.argv[1] === PROGRAM) {
  const [label, file] = process.argv.slice(2);
  const text = readFileSync(file, "utf8");
  const started = process.cpuUsage();
  CONTENDERS[label](text, 0);
  const { user, system } = process.cpuUsage(started);
  console.log((user + system) / 1000);
}
