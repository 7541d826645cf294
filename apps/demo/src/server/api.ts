import { type Context, Hono } from "hono";
import { streamSSE } from "hono/streaming";
import * as z from "zod";
import type { Changes, Topic } from "../changes.ts";
import type { Demo } from "../demo.ts";
import { MAX_JSON_BYTES } from "../limits.ts";
import { startSample } from "../sample.ts";
import { checked, limitBody } from "./guards.ts";
import { runtimeRoutes } from "./runtime-routes.ts";
import { sessionRoutes } from "./session-routes.ts";

/** A cell can print thousands of times a second; pages hear of it at most this often. */
const NOTICE_INTERVAL_MS = 80;

function streamChanges(c: Context, changes: Changes): Response {
  return streamSSE(c, async (stream) => {
    const topics = new Set<Topic>();
    let wake = (): void => {};
    const unsubscribe = changes.subscribe((topic) => {
      topics.add(topic);
      wake();
    });
    stream.onAbort(() => wake());
    while (!stream.aborted) {
      const data = JSON.stringify([...topics]);
      topics.clear();
      await stream.writeSSE({ data });
      await stream.sleep(NOTICE_INTERVAL_MS);
      if (topics.size === 0 && !stream.aborted) await new Promise<void>((done) => (wake = done));
    }
    unsubscribe();
  });
}

// Route builders have no written return type: Hono infers one, and the page's client is typed by it.
export const createApi = (demo: Demo) =>
  new Hono()
    .get("/events", (c) => streamChanges(c, demo.changes))
    .get("/model", (c) => c.json({ name: demo.llm?.name ?? null }))
    .get("/store", (c) => c.json({ isDurable: demo.isDurable }))
    .get("/sessions", (c) => c.json(demo.sessions.list()))
    .post("/sessions", async (c) => c.json({ id: (await demo.sessions.create()).id }, 201))
    .post(
      "/sample",
      limitBody(MAX_JSON_BYTES),
      checked("json", z.object({ runtime: z.string() })),
      async (c) => c.json({ id: await startSample(demo, c.req.valid("json").runtime) }, 201),
    )
    .route("/sessions/:id", sessionRoutes(demo))
    .route("/runtimes", runtimeRoutes(demo));

export type Api = ReturnType<typeof createApi>;
