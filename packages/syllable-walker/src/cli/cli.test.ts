import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { analyze, buildCorpus, generateNames, nameFor, nextMoves, walk } from "../index.ts";
import { editFile, fixture, harbour, scratch } from "../testing/fixtures.ts";
import { runCommand } from "./program.ts";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const TEXT = fixture("harbour.txt");

/** Runs the command in this process, which is far cheaper than starting one. */
async function run(args, input = "") {
  const printed = { stdout: "", stderr: "" };
  const spies = ["stdout", "stderr"].map((name) =>
    vi.spyOn(process[name], "write").mockImplementation((text) => {
      printed[name] += text;
      return true;
    }),
  );
  spies.push(vi.spyOn(process, "stdin", "get").mockReturnValue(Readable.from([input])));
  await runCommand(args);
  const status = process.exitCode ?? 0;
  process.exitCode = undefined;
  for (const spy of spies) spy.mockRestore();
  return { status, ...printed };
}
const lines = async (args, input) => (await run(args, input)).stdout.trimEnd().split("\n");
const json = async (args, input) => JSON.parse((await run([...args, "--json"], input)).stdout);

function fileWith(content, name = "input.txt") {
  const file = join(scratch(), name);
  writeFileSync(file, content);
  return file;
}

test("names needs no argument, and takes its lists as people save them", async () => {
  const [first, second, ...rest] = generateNames({ seed: 4, count: 12 }).names;
  const exclude = fileWith(`\ufeff${first.toUpperCase()} \r\n\r\n${second}\r\n`);
  expect(await lines(["names", "--seed", "4", "--exclude", exclude])).toEqual(rest);
  const blocklist = fileWith("A\r\n\r\n");
  expect(
    await lines([
      "names",
      "Rivers",
      "--blocklist",
      blocklist,
      "--class",
      "starship",
      "--classes",
      fixture("classes.yml"),
    ]),
  ).toEqual(Array(10).fill(expect.stringMatching(/^[^aA]+[^mnt]$/)));
});

test("build makes a run that other commands read, and verify watches", async () => {
  const out = scratch();
  const [directory] = await lines(["build", TEXT, "--out", out]);
  expect(await lines(["names", directory, "--seed", "1"])).toEqual(
    generateNames({ corpus: harbour, seed: 1 }).names,
  );
  expect(await json(["runs", out])).toMatchObject([{ label: "harbour.txt" }]);
  expect((await run(["names", out])).stderr).toContain(`such as ${directory}`);
  expect(await run(["verify", directory])).toMatchObject({ status: 0, stdout: "verified\n" });
  editFile(join(directory, "data/onset_lexicon.json"), (text) => text.replace("pi-lot", "pi-rat"));
  expect(await run(["verify", directory])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("content-mismatch"),
  });
});

test("next, reach, walk, analyze and combine print the library's results", async () => {
  expect(await json(["next", TEXT, "ter", "--profile", "goblin"])).toEqual(
    nextMoves(harbour, "ter", { profile: "goblin" }),
  );
  expect(Object.keys(await json(["reach", TEXT]))).toEqual([
    "clerical",
    "dialect",
    "goblin",
    "ritual",
  ]);
  expect((await lines(["reach", TEXT, "--temperature", "2"]))[1]).toMatch(
    /^custom +\d+ +\d+ of \d+ +[\d.]+$/,
  );
  expect(await lines(["walk", TEXT, "--seed", "1"])).toEqual([
    walk(harbour, { seed: 1 })[0].join("·"),
  ]);
  expect(await json(["analyze", "-"], "marina corina")).toEqual(
    analyze(buildCorpus("marina corina")),
  );
  expect(await lines(["combine", TEXT, "--class", "last-name", "--keep", "3"])).toEqual(
    Array(3).fill(expect.stringMatching(/^[A-Z].*[^aeiou]$/)),
  );
});

test.each([
  ["windows-1252", Buffer.from("c\x9cur caf\xe9", "latin1")],
  ["utf-16le", Buffer.from("\ufeffcœur café", "utf16le")],
])("a text in %s asks for --encoding, and is read with it", async (encoding, bytes) => {
  const file = fileWith(bytes);
  expect(await run(["analyze", file])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/invalid_text.*--encoding/),
  });
  expect(await json(["analyze", file, "--encoding", encoding])).toEqual(
    analyze(buildCorpus("cœur café")),
  );
});

test.each([
  [1, /empty_corpus: the text is empty/, () => [fileWith("\r\n")]],
  [1, /invalid_text: .* is a binary file/, () => [fileWith(Buffer.from([0x50, 0x4b, 3, 4, 0, 0]))]],
  [1, /not_found: nowhere.txt/, () => ["nowhere.txt"]],
  [1, /unknown_language: .*"klingon"/, () => [TEXT, "--language", "klingon"]],
  [1, /invalid_option: --encoding/, () => [TEXT, "--encoding", "morse"]],
  [2, /Expected a number/, () => [TEXT, "--max-syllable-length", "long"]],
])("build exits %i with %s, and writes nothing", async (status, message, args) => {
  const out = scratch();
  const result = await run(["build", ...args(), "--out", out]);
  expect(result).toMatchObject({ status, stdout: "", stderr: expect.stringMatching(message) });
  expect([result.stderr.trimEnd().split("\n").length, readdirSync(out)]).toEqual([1, []]);
});

test.each([
  [2, /--keep needs --class/, ["combine", "stars", "--keep", "3"]],
  [2, /--max-length needs a --profile/, ["combine", "stars", "--max-length", "2"]],
  [1, /not_found: .*no such folder/, ["runs", fixture("no-such-folder")]],
])("a slip exits %i with %s, and is not passed over", async (status, message, args) => {
  expect(await run(args)).toMatchObject({
    status,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
});

test.each([
  [
    ["orcs", "--language", "--alphabet", "--classes", "--seed 1", "--syllables"],
    "names orcs --template {elves} --language de --alphabet text --seed 1 --seed 2 --like Arwen --syllables 3 --classes",
  ],
  [
    ["--encoding", "--min-length", "--prefix"],
    "names --template {elves:end}{orcs:end} --encoding latin1 --min-length 9 --prefix a",
  ],
  [["--style"], "combine stars -n 1 --json --style upper"],
  [[], "names --template {-}{elves} --language en --key a --key b"],
])("notes that it ignores %j, and still succeeds", async (ignored, command) => {
  const args = command.split(" ").concat(command.endsWith("classes") ? fixture("classes.yml") : []);
  const { status, stderr } = await run(args, "Verona Modena Messina Salerno Novara");
  const noted = Array.from(stderr.matchAll(/: (.*) is ignored/g), ([, name]) => name);
  expect([status, noted.sort()]).toEqual([0, ignored.toSorted()]);
});

test("a list that is not one UTF-8 name a line says so", async () => {
  const { status, stderr } = await run(["names", "--exclude", fileWith('Ann\nBo,2024\n"Cy"')]);
  expect([status, stderr]).toEqual([0, expect.stringContaining('"Bo,2024" is ignored, like 1')]);
  const latin1 = fileWith(Buffer.from("caf\xe9", "latin1"));
  expect((await run(["names", "--blocklist", latin1])).stderr).toContain("must be saved as UTF-8");
});

test("the built command reads stdin, prints what it found and exits 1 on a shortfall", () => {
  const input = "Verona Modena Messina Salerno Novara";
  const args = [CLI, "names", "-", "--count", "999", "--seed", "1"];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { input, encoding: "utf8" });
  const { names } = generateNames({ corpus: buildCorpus(input), count: 999, seed: 1 });
  expect([status, stdout]).toEqual([1, `${names.join("\n")}\n`]);
  expect(stderr).toContain(`syllable-walker: space_exhausted: found ${names.length} of 999`);
});

test("a reader that leaves early is no error", async () => {
  const child = spawn(process.execPath, [CLI, "walk", "stars", "--count", "50000"]);
  child.stdout.once("data", () => child.stdout.destroy());
  const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, "exit")]);
  expect([status, stderr]).toEqual([0, []]);
});

test("serve answers on loopback, but not to a foreign Host or Origin", async () => {
  const server = spawn(process.execPath, [CLI, "serve", "--runs", scratch(), "--starters"]);
  onTestFinished(() => void server.kill());
  const address = String(await once(server.stdout, "data")).trim();
  expect(address).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  const { port } = new URL(address);
  async function status(headers, method = "GET", route = "stats") {
    const [response] = await once(
      request(`${address}/api/walker/${route}`, { method, headers }).end(),
      "response",
    );
    return response.destroy().statusCode;
  }

  expect((await (await fetch(`${address}/api/pipeline/runs`)).json()).runs).toHaveLength(15);
  expect(await status({ origin: address })).toBe(200);
  expect(await status({ host: `localhost:${port}` })).toBe(200);
  expect(await status({}, "GET", "fly")).toBe(404);
  for (const host of ["foreign.test", `localhost.foreign.test:${port}`])
    expect(await status({ host })).toBe(403);
  for (const origin of ["http://foreign.test", "null", "http://127.0.0.1:1"]) {
    expect(await status({ origin }, "POST", "save-session")).toBe(403);
  }
  // Answered from the header alone: the body never comes.
  expect(await status({ "content-length": 2 ** 30 }, "POST", "walk")).toBe(400);
  expect((await run(["serve", "--runs", scratch(), "--port", port])).stderr).toMatch(
    /io_error: .*EADDRINUSE.*--port/,
  );
});

test("names takes keys, a template with a file in it, and names to be like", async () => {
  expect(await lines(["names", "elves", "--key", "a", "--key", "b"])).toEqual(
    ["a", "b"].map((key) => nameFor(key, { corpus: "elves" })),
  );
  expect((await run(["names", "--key", "a", "--count", "2"])).status).toBe(2);
  expect(await lines(["names", "--template", `{norse} of {${TEXT}}`, "--seed", "1"])).toEqual(
    generateNames({ template: "{norse} of {x}", corpora: { x: harbour }, seed: 1 }).names,
  );
  expect(await lines(["names", "towns", "--like", "Ashford, Elmby", "--seed", "1"])).toEqual(
    generateNames({ corpus: "towns", like: ["Ashford", "Elmby"], seed: 1 }).names,
  );
});
