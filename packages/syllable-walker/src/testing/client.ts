import { expect } from "vitest";
import { createMemoryStorage, createWorkbench, createWorkbenchApp } from "../workbench.ts";
import { harbourText } from "./fixtures.ts";

/** A workbench behind its routes, on a clock that the test moves. */
export function createClient(options = {}) {
  const clock = { time: Date.UTC(2026, 5, 1, 12) };
  const storage = options.storage ?? createMemoryStorage();
  const workbench = createWorkbench({ now: () => clock.time, ...options, storage });
  const app = createWorkbenchApp(workbench);

  const send = (route, body) =>
    app.request(`/api/walker/${route}`, body && { method: "POST", body: JSON.stringify(body) });
  const expecting = (status) => async (route, body) => {
    const response = await send(route, body);
    const answer = await response.json();
    expect(response.status, JSON.stringify(answer)).toBe(status);
    return answer;
  };
  /** A GET without a body, and a POST with one. */
  const ok = expecting(200);
  const refused = expecting(400);

  async function load(run_id, patch = "a") {
    await ok("load-corpus", { run_id, patch });
    await workbench.settled();
    return (await ok("stats"))[`patch_${patch}`];
  }

  async function build(text = harbourText, patch = "a") {
    const { run_id } = await ok("build-run", { text });
    await load(run_id, patch);
    return run_id;
  }

  async function makeResults(seed, fields = {}) {
    await ok("walk", { seed, ...fields });
    await ok("combine", { seed, count: 200, ...fields });
    return (await ok("select", { count: 5, ...fields })).names;
  }

  return { app, workbench, storage, clock, send, ok, refused, load, build, makeResults };
}

/** Wraps a storage so that a test can hold up its reads, or fail its writes, for some paths. */
export function unreliable(storage) {
  const faults = { failWrites: undefined, held: undefined };
  const failing = (method) => async (path, bytes) => {
    if (faults.failWrites?.test(path)) throw new Error("disk full");
    return storage[method](path, bytes);
  };
  return {
    ...storage,
    write: failing("write"),
    create: failing("create"),
    async read(path) {
      if (faults.held?.paths.test(path)) await faults.held.until;
      return storage.read(path);
    },
    failWrites(paths) {
      faults.failWrites = paths;
    },
    /** Gives the function that lets the reads go on. */
    holdReads(paths) {
      const gate = {};
      faults.held = { paths, until: new Promise((resolve) => Object.assign(gate, { resolve })) };
      return gate.resolve;
    },
  };
}

export async function loaded(options) {
  const client = createClient(options);
  return { ...client, run_id: await client.build() };
}

export async function withSession(options) {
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
