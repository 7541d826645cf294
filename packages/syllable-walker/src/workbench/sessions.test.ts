import { readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { createClient, unreliable } from "../testing/client.ts";
import { editFile, scratch } from "../testing/fixtures.ts";
import { createMemoryStorage } from "../workbench.ts";

async function withSession(options) {
  const client = createClient(options);
  const run_id = await client.build();
  const names = await client.makeResults(1);
  return {
    ...client,
    run_id,
    names,
    saved: await client.ok("save-session", { session_id: "s", label: "One" }),
  };
}

const packaged = async ({ workbench }) => unzipSync((await workbench.package()).bytes);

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

describe("locks", () => {
  const as = (holder, fields) => ({ session_id: "s", lock_holder_id: holder, ...fields });

  async function lockedByOne() {
    const client = await withSession();
    const { session_lock } = await client.ok("load-session", as("one"));
    await client.workbench.settled();
    return { ...client, session_lock };
  }

  test("a second holder is refused until it takes over, and then the first is", async () => {
    const { ok, refused, session_lock } = await lockedByOne();
    const [from, until] = ["2026-06-01T12:00:00Z", "2026-06-01T12:00:45Z"];
    const lock = {
      session_id: "s",
      holder_id: "one",
      acquired_at_utc: from,
      refreshed_at_utc: from,
      expires_at_utc: until,
    };
    expect(session_lock).toMatchObject({ status: "acquired", lock });
    expect((await ok("sessions")).sessions).toMatchObject([{ lock_status: "locked", lock }]);
    for (const route of ["load-session", "session-lock/heartbeat", "session-lock/release"]) {
      expect(await refused(route, as("two"))).toMatchObject({ lock_status: "locked", lock });
    }
    await refused("load-session", { session_id: "s", force_lock: true });
    expect((await ok("load-session", as("one"))).session_lock.status).toBe("held");
    expect((await ok("load-session", as("two", { force_lock: true }))).session_lock.status).toBe(
      "taken_over",
    );
    expect((await refused("walk", as("one"))).lock.holder_id).toBe("two");
  });

  test("of two holders loading at once, one wins", async () => {
    const { send } = await withSession();
    const responses = await Promise.all(
      ["one", "two"].map((holder) => send("load-session", as(holder))),
    );
    expect(responses.map(({ status }) => status).sort()).toEqual([200, 400]);
  });

  test("a holder that is taken over while its load is being read restores nothing", async () => {
    const storage = unreliable(createMemoryStorage());
    const { workbench } = await withSession({ storage });
    const resume = storage.holdReads(/^results/);
    const loads = [as("one"), as("two", { force_lock: true })].map((request) =>
      workbench.loadSession(request),
    );
    resume();
    expect(await Promise.allSettled(loads)).toMatchObject([
      { reason: { code: "session_locked" } },
      { value: { status: "verified" } },
    ]);
  });

  test.each([
    "load-corpus",
    "walk",
    "combine",
    "select",
    "package",
    "rebuild-reach-cache",
    "save-session",
  ])("%s checks the lock before anything else", async (route) => {
    const { refused, send, run_id } = await lockedByOne();
    for (const holder of [undefined, "two"]) {
      expect(await refused(route, { patch: "c", lock_holder_id: holder })).toMatchObject({
        code: "session_locked",
        lock_status: "locked",
        active_session_id: "s",
      });
    }
    expect((await send(route, { run_id, lock_holder_id: "one" })).status).toBe(200);
  });

  test("a lease is renewed by heartbeats and by work, and ends at exactly 45 s", async () => {
    const { ok, refused, clock, names } = await lockedByOne();
    clock.time += 40_000;
    expect(await ok("session-lock/heartbeat", as("one"))).toMatchObject({
      status: "held",
      lock: { acquired_at_utc: "2026-06-01T12:00:00Z", expires_at_utc: "2026-06-01T12:01:25Z" },
    });
    clock.time += 40_000;
    await ok("walk", as("one"));
    clock.time += 44_999;
    await refused("walk", {});
    expect((await ok("export", {})).names).toEqual(names);
    clock.time += 1;
    await ok("walk", {});
    expect((await ok("session-lock/heartbeat", as("two"))).lock.holder_id).toBe("two");
  });

  test("releasing frees the session once, and a heartbeat cannot lock one that does not exist", async () => {
    const { ok } = await lockedByOne();
    expect((await ok("session-lock/release", as("one"))).status).toBe("released");
    expect((await ok("session-lock/release", as("one"))).status).toBe("missing");
    await ok("walk", {});
    expect(await ok("session-lock/heartbeat", as("one", { session_id: "nope" }))).toMatchObject({
      status: "missing",
      lock: null,
    });
  });

  test("loading a corpus, or another session, lets the first one go", async () => {
    const { ok, run_id } = await lockedByOne();
    const locks = async () =>
      (await ok("sessions")).sessions.filter(({ lock }) => lock).map((one) => one.session_id);
    await ok("save-session", as("one", { session_id: "t" }));
    await ok("load-session", as("one", { session_id: "t" }));
    expect(await locks()).toEqual(["t"]);
    await ok("load-corpus", as("one", { run_id }));
    expect([await locks(), (await ok("stats")).active_session_id]).toEqual([[], null]);
  });
});
