import { readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { createClient, unreliable, withSession } from "../testing/client.ts";
import { editFile, scratch } from "../testing/fixtures.ts";
import { createMemoryStorage } from "../workbench.ts";

const packaged = async ({ workbench }) =>
  Object.entries(unzipSync((await workbench.package()).bytes)).map(([path, bytes]) => [
    path,
    strFromU8(bytes),
  ]);

test("a session restores exactly what was saved, after later work and a restart", async () => {
  const storage = scratch();
  const before = createClient({ storage });
  const run_id = await before.build();
  await before.build("marina corina lomana", "b");
  await before.makeResults(1);
  await before.ok("walk", { patch: "b" });
  const original = await packaged(before);
  const { session_id, session_path } = await before.ok("save-session", {});
  expect(session_id).toMatch(/^session_20260601_120000_[0-9a-f]{10}$/);
  expect(session_path).toBe(join(storage, "sessions", `${session_id}.json`));
  await before.makeResults(2);
  expect(await packaged(before)).not.toEqual(original);

  const after = createClient({ storage });
  expect(await after.ok("load-session", { session_id })).toMatchObject({
    status: "verified",
    recovered_from_stale_session: false,
    session_lock: { status: "unlocked", lock: null },
    patch_a: {
      loaded: true,
      restored: true,
      restored_kinds: ["walks", "candidates", "selections"],
      run_id,
      status: "loading",
      source: "json",
    },
    patch_b: { restored_kinds: ["walks"], verification_status: "verified" },
  });
  expect(await packaged(after)).toEqual(original);
  await after.workbench.settled();
});

test("version 1 of the run, cache, result and session files opens whole", async () => {
  const storage = scratch("stored-v1");
  const { ok, workbench } = createClient({ storage });
  expect((await ok("load-session", { session_id: "first" })).status).toBe("verified");
  await workbench.settled();
  expect((await ok("stats")).patch_a).toMatchObject({
    manifest_ipc_verification_status: "verified",
    reach_cache_status: "hit",
    has_walks: true,
    has_candidates: true,
  });
  expect((await ok("export", {})).names).toEqual(["lovo", "riri"]);
  await ok("save-session", {});
  expect(readdirSync(join(storage, "results/selections"))).toHaveLength(1);
});

test("repairs keep the root and count revisions, and are listed newest first", async () => {
  const { ok, clock, saved, run_id } = await withSession();
  expect(saved).toMatchObject({
    status: "saved",
    root_session_id: "s",
    parent_session_id: null,
    revision: 0,
    patch_a: { status: "saved" },
    patch_b: { status: "skipped", reason: "no-corpus" },
  });
  clock.time += 1;
  const first = (await ok("save-session", { repair_from_session_id: "s" })).session_id;
  clock.time += 1;
  const second = (await ok("save-session", { repair_from_session_id: first, label: "Three" }))
    .session_id;
  expect((await ok("sessions")).sessions).toMatchObject([
    {
      session_id: second,
      label: "Three",
      root_session_id: "s",
      parent_session_id: first,
      revision: 2,
    },
    { session_id: first, label: "One", revision: 1 },
    {
      session_id: "s",
      created_at_utc: "2026-06-01T12:00:00Z",
      patch_a_run_id: run_id,
      patch_b_run_id: null,
      verification_status: "verified",
      lock_status: "unlocked",
      lock: null,
    },
  ]);
});

test.each([
  [{ session_id: "s" }, "mismatch", "session-id-already-exists"],
  [{ repair_from_session_id: "nope" }, "missing", "repair-source-session-missing-or-invalid"],
  [
    { session_id: "t", repair_from_session_id: "s" },
    "error",
    "session-id-and-repair-source-are-mutually-exclusive",
  ],
])("saving %j is %s", async (body, status, reason) => {
  const { ok } = await withSession();
  expect(await ok("save-session", body)).toMatchObject({ status, reason });
  expect((await ok("sessions")).sessions).toMatchObject([{ session_id: "s", label: "One" }]);
});

test("a result that could not be written is left out until it can be", async () => {
  const storage = unreliable(createMemoryStorage());
  const { ok, build } = createClient({ storage });
  await build();
  expect(await ok("save-session", {})).toMatchObject({
    status: "skipped",
    reason: "no-verifiable-patches",
  });
  await ok("walk", { seed: 1 });
  storage.failWrites(/^results/);
  await ok("walk", { seed: 2 });
  expect(await ok("save-session", {})).toMatchObject({
    status: "skipped",
    patch_a: { reason: "results-not-written" },
  });
  storage.failWrites(undefined);
  expect((await ok("save-session", {})).status).toBe("saved");
});

describe("a failed check restores nothing and releases the lock", () => {
  const RUN = "20260102_030405_onset";
  const SESSION = "sessions/first.json";
  const edit = (path, from, to) => (folder) =>
    editFile(join(folder, path), (text) => text.replace(from, to));
  const editWalks = (folder) =>
    edit(
      `results/walks/${readdirSync(join(folder, "results/walks"))[0]}`,
      '"seed":1',
      '"seed":2',
    )(folder);
  const remove = (path) => (folder) => rmSync(join(folder, path), { recursive: true });

  test.each([
    ["mismatch", "input-mismatch", edit(SESSION, '"First"', '"Forged"')],
    ["mismatch", "output-mismatch", edit(SESSION, RUN, "other")],
    ["mismatch", "schema-mismatch", edit(SESSION, '"revision": 0', '"revision": "0"')],
    ["error", "session-parse-error", edit(SESSION, "{", "")],
    ["error", "session-version-unsupported", edit(SESSION, '"version": 1', '"version": 2')],
    ["missing", "session-missing", remove(SESSION)],
    [
      "mismatch",
      "content-mismatch",
      edit(`${RUN}/data/onset_syllables_annotated.json`, ":1,", ":9,"),
    ],
    ["error", "run-unreadable", remove(`${RUN}/data`)],
    ["missing", "run-missing", remove(RUN)],
    ["mismatch", "walks-mismatch", editWalks],
    ["missing", "selections-missing", remove("results/selections")],
  ])("%s: %s", async (status, reason, damage) => {
    const storage = scratch("stored-v1");
    const { ok, build } = createClient({ storage });
    const kept = await build();
    damage(storage);
    expect(await ok("load-session", { session_id: "first", lock_holder_id: "tab" })).toMatchObject({
      status,
      reason,
      session_lock: { status: "released" },
      patch_a: { loaded: false, restored_kinds: [] },
    });
    expect(await ok("stats")).toMatchObject({
      patch_a: { corpus: kept, has_walks: false },
      active_session_id: null,
    });
    expect(
      (await ok("session-lock/release", { session_id: "first", lock_holder_id: "tab" })).status,
    ).toBe("missing");
  });

  test("and the list shows a renamed session as a mismatch", async () => {
    const storage = scratch("stored-v1");
    renameSync(join(storage, SESSION), join(storage, "sessions/other.json"));
    expect((await createClient({ storage }).ok("sessions")).sessions).toMatchObject([
      {
        session_id: "other",
        verification_status: "mismatch",
        verification_reason: "session-id-mismatch",
      },
    ]);
  });
});
