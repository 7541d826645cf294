import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { measureReach } from "../index.ts";
import { createClient, unreliable } from "../testing/client.ts";
import { editFile, FOREIGN_RUN, harbour, harbourText, scratch } from "../testing/fixtures.ts";
import { createDirectoryStorage, createMemoryStorage } from "../workbench.ts";

const cacheOf = (stats) => [
  stats.reach_cache_status,
  stats.reach_cache_ipc_verification_status,
  stats.reach_cache_ipc_verification_reason,
];

test("a load answers first, clears the results, and is ready only once reaches are in place", async () => {
  const storage = unreliable(createMemoryStorage());
  const { ok, refused, build, makeResults, workbench } = createClient({ storage });
  expect((await ok("stats")).patch_a).toMatchObject({
    corpus: null,
    loader_status: "idle",
    walker_ready: false,
  });
  const run_id = await build();
  await makeResults(1);

  const resume = storage.holdReads(/ipc/);
  const syllable_count = harbour.syllables.length;
  expect(await ok("load-corpus", { run_id })).toEqual({
    patch: "a",
    run_id,
    corpus_type: "onset",
    syllable_count,
    source: "json",
    status: "loading",
  });
  await expect
    .poll(async () => (await ok("stats")).patch_a.loading_stage)
    .toBe("reading the reach cache");
  const { patch_a } = await ok("stats");
  expect(patch_a).toMatchObject({
    loader_status: "loading",
    walker_ready: false,
    has_walks: false,
    has_selections: false,
  });
  expect(patch_a).not.toHaveProperty("reaches");
  for (const route of ["walk", "combine", "reach-syllables", "rebuild-reach-cache"]) {
    expect((await refused(route, { profile: "goblin" })).error).toBe("patch a is still loading");
  }
  expect((await ok("combine", { count: 3 })).generated).toBe(3);

  resume();
  await workbench.settled();
  const { pairs: _, syllables: __, ...ritual } = measureReach(harbour, { profile: "ritual" });
  expect((await ok("stats")).patch_a).toMatchObject({
    loader_status: "ready",
    loading_stage: null,
    reaches: { ritual },
  });
});

test.each([
  ["reading", "annotated"],
  ["preparing", "ipc"],
])("a newer load supersedes one that is still %s", async (_, file) => {
  const storage = unreliable(createMemoryStorage());
  const { ok, workbench } = createClient({ storage });
  const older = (await ok("build-run", { text: harbourText })).run_id;
  const newer = (await ok("build-run", { text: "marina" })).run_id;
  const resume = storage.holdReads(new RegExp(`${older}.*${file}`));
  const slow = workbench.loadCorpus({ run_id: older });
  if (file === "ipc") await slow;
  await ok("load-corpus", { run_id: newer });
  resume();
  await slow;
  await workbench.settled();
  expect((await ok("stats")).patch_a).toMatchObject({
    corpus: newer,
    reaches: { dialect: { total: 3 } },
  });
  expect(await storage.list(`${older}/ipc`)).toEqual([]);
});

test("unreadable data is refused, and the patch keeps what it had", async () => {
  const { ok, refused, build, storage } = createClient();
  const kept = await build();
  const { run_id } = await ok("build-run", { text: "marina" });
  await storage.write(
    `${run_id}/data/onset_syllables_annotated.json`,
    new TextEncoder().encode("[{"),
  );
  expect((await refused("load-corpus", { run_id })).code).toBe("invalid_corpus");
  expect((await ok("stats")).patch_a).toMatchObject({ corpus: kept, walker_ready: true });
});

test("each patch may have its own folder of runs", async () => {
  const { ok, refused, app, workbench } = createClient({ patchRuns: { b: scratch("foreign") } });
  expect((await refused("load-corpus", { run_id: FOREIGN_RUN })).code).toBe("not_found");
  expect((await ok("load-corpus", { run_id: FOREIGN_RUN, patch: "b" })).source).toBe("sqlite");
  await workbench.settled();
  const listed = async (query) =>
    (await (await app.request(`/api/pipeline/runs${query}`)).json()).runs;
  expect([await listed(""), await listed("?patch=b")]).toMatchObject([
    [],
    [{ run_id: FOREIGN_RUN }],
  ]);
});

test("patches are compared by content", async () => {
  const { ok, build } = createClient();
  const comparison = async () => Object.values((await ok("stats")).patch_comparison);
  await build("mari mari na");
  expect(await comparison()).toEqual(["unknown", "none", "manifest-hash-unavailable"]);
  await build("MARI mari na", "b");
  expect(await comparison()).toEqual(["same", "none", "patch-manifest-hashes-match"]);
  await build("mari na na", "b");
  expect(await comparison()).toEqual(["different", "warn", "patch-manifest-hashes-differ"]);
});

describe("the reach cache", () => {
  const RUN = "20260102_030405_onset";
  const CACHE = "ipc/walker_profile_reaches.v1.json";

  test("misses, is written, hits and can be rebuilt", async () => {
    const { ok, build, load } = createClient();
    const run_id = await build();
    const first = (await ok("stats")).patch_a;
    expect(cacheOf(first)).toEqual(["miss", "verified", "cache-written-after-miss"]);
    const second = await load(run_id);
    expect(cacheOf(second)).toEqual(["hit", "verified", "cache-hit-hashes-match"]);
    expect(second.reaches).toEqual(first.reaches);

    expect(await ok("rebuild-reach-cache", { run_id })).toEqual({
      patch: "a",
      run_id,
      status: "rebuilt",
      ipc_input_hash: first.reach_cache_ipc_input_hash,
      ipc_output_hash: (await ok("stats")).patch_a.reach_cache_ipc_output_hash,
      verification_status: "verified",
      verification_reason: "cache-rebuilt",
    });
    expect(cacheOf((await ok("stats")).patch_a)).toEqual(["hit", "verified", "cache-rebuilt"]);
  });

  test.each([
    [
      CACHE,
      (text) => text.replace(/"reach":\d+/, '"reach":77'),
      "invalid",
      "mismatch",
      "output-mismatch",
    ],
    [CACHE, () => "{}", "invalid", "mismatch", "schema-mismatch"],
    [CACHE, () => "{", "error", "error", "cache-read-error"],
    [
      "data/onset_syllables_annotated.json",
      (text) => text.replace(":1,", ":9,"),
      "invalid",
      "mismatch",
      "input-mismatch",
    ],
  ])("is not trusted after an edit to %s (%#)", async (file, edit, ...verdict) => {
    const folder = scratch("stored-v1");
    editFile(join(folder, RUN, file), edit);
    const storage = unreliable(createDirectoryStorage(folder));
    const { load, refused } = createClient({ storage });

    storage.failWrites(/ipc/);
    const stats = await load(RUN);
    expect(cacheOf(stats)).toEqual(verdict);
    expect(stats.reaches.clerical.reach).toBeLessThan(77);
    expect(stats.manifest_ipc_verification_reason).toBe(
      file === CACHE ? "hashes-match" : "content-mismatch",
    );
    expect((await refused("rebuild-reach-cache", {})).error).toMatch(/cannot write.*disk full/);

    storage.failWrites(undefined);
    expect(cacheOf(await load(RUN))).toEqual([
      verdict[0],
      "verified",
      `cache-written-after-${verdict[0]}`,
    ]);
  });

  test("notices edited content even where the manifest has no content hashes", async () => {
    const folder = scratch("foreign");
    const { load } = createClient({ storage: folder });
    await load(FOREIGN_RUN);
    editFile(
      join(folder, FOREIGN_RUN, "data/corpus.db"),
      () => "so that the JSON, in another order, is read",
    );
    expect(await load(FOREIGN_RUN)).toMatchObject({
      manifest_ipc_verification_status: "verified",
      reach_cache_status: "invalid",
    });
  });

  test("is not kept for a manifest without hashes, and stays a miss if it cannot be written", async () => {
    const storage = unreliable(createDirectoryStorage(scratch("foreign")));
    const { load, refused } = createClient({ storage });
    storage.failWrites(/ipc/);
    expect(cacheOf(await load(FOREIGN_RUN))).toEqual(["miss", "missing", "cache-miss"]);
    storage.failWrites(undefined);
    editFile(storage.locate(`${FOREIGN_RUN}/manifest.json`), (text) =>
      text.replace('"ipc"', '"other"'),
    );
    expect(cacheOf(await load(FOREIGN_RUN))).toEqual(["none", "missing", "manifest-ipc-missing"]);
    expect((await refused("rebuild-reach-cache", {})).error).toContain(
      "its manifest has no hashes",
    );
  });
});
