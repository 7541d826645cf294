import { expect, test } from "vitest";
import { unreliable, withSession } from "../testing/client.ts";
import { createMemoryStorage } from "../workbench.ts";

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
