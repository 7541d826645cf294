import { beforeAll, expect, test } from "vitest";
import { createClient, loaded } from "../testing/client.ts";
import { harbourText } from "../testing/fixtures.ts";
import { withDeadline } from "./deadline.ts";

// A refusal changes nothing, so one workbench serves them all.
let client;
beforeAll(async () => {
  client = await loaded();
  await client.ok("combine", { count: 5 });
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
  const { ok, refused } = client;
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
  const { refused } = client;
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
    ok: false,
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
