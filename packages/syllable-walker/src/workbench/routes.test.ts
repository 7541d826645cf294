import { strFromU8, unzipSync } from "fflate";
import { Hono } from "hono";
import { describe, expect, test } from "vitest";
import {
  analyze,
  combine,
  generateNames,
  measureReach,
  select,
  starterCorpus,
  walk,
} from "../index.ts";
import { createClient, unreliable } from "../testing/client.ts";
import { harbour, harbourText } from "../testing/fixtures.ts";
import { createMemoryStorage } from "../workbench.ts";
import { withDeadline } from "./deadline.ts";

async function loaded(options) {
  const client = createClient(options);
  return { ...client, run_id: await client.build() };
}

test("walk gives the engine's walks, within 2 to 5 letters unless a bound is null", async () => {
  const { ok } = await loaded();
  const { patch, walks } = await ok("walk", { patch: "A", seed: 3 });
  expect([patch, walks.map((one) => one.syllables)]).toEqual([
    "a",
    walk(harbour, { seed: 3, count: 2, minLength: 2, maxLength: 5 }),
  ]);
  expect(walks[0].formatted).toBe(walks[0].syllables.join("·"));

  const open = {
    seed: null,
    min_length: null,
    max_length: null,
    neighbor_limit: null,
    steps: 0,
    count: 1,
  };
  expect((await ok("walk", { ...open, start: "bran" })).walks[0].steps).toEqual([
    { syllable: "bran", frequency: 1, features: [0, 1, 0, 1, 0, 1, 1, 1, 0, 0, 1, 0] },
  ]);
  const limited = await ok("walk", {
    seed: 3,
    profile: "ritual",
    neighbor_limit: 4,
    max_length: null,
  });
  expect(limited.walks.map((one) => one.syllables)).toEqual(
    walk(harbour, { seed: 3, count: 2, profile: "ritual", neighborLimit: 4, minLength: 2 }),
  );
});

test("combine, select and export follow one another", async () => {
  const { ok, run_id } = await loaded();
  const candidates = combine(harbour, {
    profile: "goblin",
    syllables: [2, 3],
    count: 300,
    seed: 1,
  });
  const unique = new Set(candidates.map(({ name }) => name)).size;
  expect(
    await ok("combine", { profile: "goblin", syllables: [2, 3], count: 300, seed: 1 }),
  ).toEqual({
    patch: "a",
    generated: 600,
    unique,
    duplicates: 600 - unique,
    syllables: [2, 3],
    source: run_id,
  });
  const names = select(candidates, { nameClass: "last_name", count: 900 }).selected.map(
    ({ name }) => name,
  );
  const count = names.length;
  expect(await ok("select", { name_class: "last_name", count: 900 })).toEqual({
    patch: "a",
    name_class: "last_name",
    mode: "hard",
    count,
    requested: 900,
    shortfall: 900 - count,
    names,
  });
  expect(await ok("export", {})).toEqual({ patch: "a", count, names });
  expect(await ok("combine", {})).toMatchObject({ generated: 10_000, syllables: 2 });
});

test("reach, analysis and names give what the engine gives", async () => {
  const { ok } = await loaded();
  const { reach, total, unique_reachable, syllables } = measureReach(harbour, {
    profile: "goblin",
  });
  expect(await ok("reach-syllables", { profile: "goblin" })).toEqual({
    profile: "goblin",
    reach,
    total,
    unique_reachable,
    syllables,
  });
  const { syllables: _, ...custom } = measureReach(harbour, {
    maxFlips: 3,
    temperature: 0.2,
    threshold: 0.01,
  });
  expect(await ok("reach", { max_flips: 3, temperature: 0.2, threshold: 0.01 })).toEqual({
    patch: "a",
    ...custom,
  });
  expect(await ok("analysis/A")).toEqual({ patch: "a", analysis: analyze(harbour).summary });
  expect(
    await ok("names", {
      seed: 1,
      count: 9000,
      name_class: "last_name",
      max_length: 7,
      prefix: "",
      pattern: "r",
    }),
  ).toEqual({
    patch: "a",
    ...generateNames({
      corpus: harbour,
      seed: 1,
      count: 9000,
      nameClass: "last_name",
      maxLength: 7,
      pattern: "r",
    }),
  });
});

test("custom name classes are listed and used beside the seven", async () => {
  const { ok } = await loaded({ nameClasses: { long: { syllable_range: [5, 5] } } });
  const { classes } = await ok("name-classes");
  expect([classes.length, classes[7]]).toEqual([
    8,
    { name: "long", description: "", syllable_range: [5, 5] },
  ]);
  await ok("combine", { syllables: [2, 5], count: 3, seed: 1 });
  expect((await ok("select", { name_class: "long" })).count).toBe(3);
});

test("starter runs are added once, and give the starters' names under any prefix", async () => {
  const { workbench, app, load, ok } = createClient();
  await workbench.addStarterRuns();
  await workbench.addStarterRuns();
  const { runs } = await (
    await new Hono().route("/names", app).request("/names/api/pipeline/runs")
  ).json();
  expect(runs.map((run) => run.label)).toEqual(["plants", "stars", "rivers", "minerals"]);
  await load(runs[1].run_id);
  expect((await ok("names", { seed: 1 })).names).toEqual(
    generateNames({ corpus: starterCorpus("stars"), seed: 1 }).names,
  );
});

describe("package", () => {
  async function download(client, body) {
    const response = await client.send("package", body);
    const bytes = new Uint8Array(await response.arrayBuffer());
    const files = Object.entries(unzipSync(bytes)).map(([path, content]) => [
      path,
      strFromU8(content),
    ]);
    return {
      headers: Object.fromEntries(response.headers),
      bytes,
      files: Object.fromEntries(files),
    };
  }

  test("holds each result and a manifest, and leaves a copy", async () => {
    const client = await loaded();
    const names = await client.makeResults(1);
    const { headers, bytes, files } = await download(client, {});
    expect(headers).toMatchObject({
      "content-type": "application/zip",
      "content-disposition": 'attachment; filename="corpus-package-0.1.0.zip"',
    });
    const listed = (path, type, count) => ({
      path,
      type,
      patch: "a",
      count,
      bytes: Buffer.byteLength(files[path]),
    });
    expect(JSON.parse(files["manifest.json"])).toEqual({
      schema_version: 1,
      created_at: "2026-06-01T12:00:00Z",
      package_name: "corpus-package",
      version: "0.1.0",
      patch_a: {
        run_id: client.run_id,
        corpus_type: "onset",
        syllable_count: harbour.syllables.length,
        walk_count: 2,
        candidate_count: 200,
        selection_count: 5,
      },
      patch_b: {
        run_id: null,
        corpus_type: null,
        syllable_count: 0,
        walk_count: 0,
        candidate_count: 0,
        selection_count: 0,
      },
      include: { walks_a: true, walks_b: true, candidates: true, selections: true },
      file_count: 4,
      files: [
        listed("patch_a/walks.json", "walks", 2),
        listed("patch_a/candidates.json", "candidates", 200),
        listed("patch_a/selections.json", "selections", 5),
        listed("patch_a/selections.txt", "selections_txt", 5),
      ],
    });
    expect(files["patch_a/selections.txt"]).toBe(names.join("\n"));
    expect(JSON.parse(files["patch_a/candidates.json"])).toEqual(
      combine(harbour, { seed: 1, count: 200 }),
    );

    await download(client, { include_candidates: false });
    expect(await client.storage.read("packages/corpus-package-0.1.0_20260601_120000.zip")).toEqual(
      bytes,
    );
    expect(
      [await client.storage.list("packages"), await client.storage.list("results/package")].flat(),
    ).toHaveLength(4);
  });

  test("leaves out what is not included, and takes a name in any script", async () => {
    const client = await loaded();
    await client.makeResults(1);
    const { headers, files } = await download(client, {
      name: "Имя",
      include_candidates: false,
      include_selections: false,
    });
    expect(Object.keys(files)).toEqual(["patch_a/walks.json", "manifest.json"]);
    expect(headers["content-disposition"]).toContain(
      "filename*=UTF-8''%D0%98%D0%BC%D1%8F-0.1.0.zip",
    );
  });

  test("and the other results are still answered when nothing can be written", async () => {
    const storage = unreliable(createMemoryStorage());
    const client = await loaded({ storage });
    storage.failWrites(/./);
    expect(await client.makeResults(1)).toHaveLength(5);
    expect(Object.keys((await download(client, {})).files)).toHaveLength(5);
    expect(await storage.list("")).toEqual([client.run_id]);
  });
});

test.each([
  ["load-corpus", {}, /run_id: expected string \(got nothing\)/],
  ["load-corpus", { run_id: "nope" }, /no run "nope"/],
  ["walk", { patch: "c" }, /patch: expected one of a, b/],
  ["walk", { patch: "b", count: 0 }, /patch b has no corpus/],
  ["walk", { count: "many" }, /count: expected number/],
  ["walk", { count: 0 }, /count/],
  ["walk", { max_flips: 0 }, /max_flips/],
  ["walk", { max_flips: 4 }, /radius/],
  ["walk", { neighbor_limit: 0 }, /neighbor_limit/],
  ["walk", { min_length: 0 }, /min_length/],
  ["walk", { max_length: 0 }, /max_length/],
  ["walk", { steps: -1 }, /steps/],
  ["walk", { temperature: 0 }, /temperature/],
  ["walk", { min_length: 6 }, /minimum length \(6\) is above the maximum length \(5\)/],
  ["walk", { profile: "elvish" }, /profile: expected one of/],
  ["walk", { min_length: 20, max_length: 30 }, /no syllable is within/],
  ["walk", { count: 1000, steps: 1000 }, /the limit is 200000/],
  ["walk", [], /expected object/],
  ["reach-syllables", { patch: "b", profile: "goblin" }, /no corpus/],
  ["reach-syllables", { profile: "custom" }, /profile: expected one of/],
  ["reach", { threshold: 2 }, /threshold: the limit is 1/],
  ["combine", { patch: "b" }, /no corpus/],
  ["combine", { syllables: 0 }, /syllables/],
  ["combine", { syllables: "two" }, /syllables: expected a number or a list/],
  ["combine", { count: 1e9 }, /count: the limit is 200000/],
  ["combine", { count: 200_000, syllables: [2, 3] }, /the limit is 200000/],
  ["select", { patch: "b" }, /no candidates/],
  ["select", { name_class: "constructor" }, /name class: expected one of/],
  ["select", { mode: "hrad" }, /mode: expected one of hard, soft/],
  ["names", { patch: "b" }, /no corpus/],
  ["names", { pattern: "(" }, /pattern/],
  ["export", {}, /no selected names/],
  ["package", { include_candidates: false }, /nothing to package/],
  ["analysis/b", undefined, /no corpus/],
  ["analysis/c", undefined, /patch/],
  ["rebuild-reach-cache", { run_id: "other" }, /holds the run .* not other/],
  ["rebuild-reach-cache", { patch: "b" }, /no corpus/],
  ["build-run", { text: " " }, /text is empty/],
  ["build-run", { text: "word", language: "xx" }, /no hyphenation patterns/],
  ["save-session", { label: 1 }, /label: expected string/],
  ["save-session", { session_id: 1 }, /session_id: expected string/],
  ["save-session", { repair_from_session_id: {} }, /repair_from_session_id: expected string/],
  ["load-session", { session_id: " " }, /session_id/],
  ["load-session", { session_id: "s", lock_holder_id: " " }, /lock_holder_id/],
  ["session-lock/heartbeat", { session_id: "s" }, /lock_holder_id/],
  ["session-lock/heartbeat", { lock_holder_id: "tab" }, /session_id/],
  ["session-lock/release", { session_id: "s" }, /lock_holder_id/],
])("%s refuses %j", async (route, body, message) => {
  const { ok, refused } = await loaded();
  await ok("combine", { count: 5 });
  expect((await refused(route, body)).error).toMatch(message);
  expect((await ok("stats")).patch_a).toMatchObject({ walker_ready: true, has_candidates: true });
});

test.each([
  ["load-corpus", "run_id"],
  ["rebuild-reach-cache", "run_id"],
  ["package", "name"],
  ["package", "version"],
  ["save-session", "session_id"],
  ["save-session", "repair_from_session_id"],
  ["load-session", "session_id"],
  ["session-lock/heartbeat", "session_id"],
  ["session-lock/release", "session_id"],
])("%s refuses a path as its %s", async (route, field) => {
  const { refused } = await loaded();
  for (const value of [
    "../x",
    "a/../../x",
    "..",
    "a\\b",
    "/x",
    'a"\r\nSet-Cookie: b',
    "x".repeat(300),
  ]) {
    expect((await refused(route, { [field]: value, lock_holder_id: "tab" })).error).toContain(
      `${field}: expected`,
    );
  }
});

test("an empty body is {}, a broken one is refused, and an unknown route is a 404", async () => {
  const { app } = await loaded();
  const post = (route, body) => app.request(`/api/walker/${route}`, { method: "POST", body });
  expect((await post("walk")).status).toBe(200);
  expect(await (await post("walk", "{")).json()).toMatchObject({
    code: "invalid_option",
    error: expect.stringContaining("not JSON"),
  });
  expect((await post("combine", "null")).status).toBe(400);
  expect((await post("fly", "{}")).status).toBe(404);
});

test("an oversized body is refused with the limit, which is higher for a text", async () => {
  const { ok, refused } = createClient();
  const text = harbourText + " ".repeat(2 ** 20);
  expect(await refused("walk", { text })).toEqual({
    code: "limit_exceeded",
    error: "request body: the limit is 1048576 bytes",
  });
  expect(await ok("build-run", { text, label: "Harbour", language: "en" })).toMatchObject({
    label: "Harbour",
    extractor: "pyphen",
  });
  expect((await refused("build-run", { text: text.repeat(20) })).error).toContain("20971520 bytes");
});

test("a runaway pattern is stopped", () => {
  expect(() => withDeadline(50, "names", () => /^(a+)+$/.test(`${"a".repeat(60)}b`))).toThrow(
    "the limit is 50 ms",
  );
});
