import { Readable } from "node:stream";
import { trajectoryChunks } from "@benchwork/atif-export";
import { type Context, Hono } from "hono";
import * as z from "zod";
import type { Demo } from "../demo.ts";
import { DemoError } from "../errors.ts";
import { viewTrajectory } from "../inspect.ts";
import {
  CELLS_PER_PAGE,
  MAX_JSON_BYTES,
  MAX_LABEL_LENGTH,
  MAX_QUESTION_LENGTH,
  MAX_TIMEOUT_MS,
  MAX_UPLOAD_BYTES,
} from "../limits.ts";
import type { Session } from "../session/session.ts";
import { sessionTrajectory } from "../session/trajectory.ts";
import { checked, limitBody } from "./guards.ts";

export const language = z.enum(["python", "r"]);
const label = z
  .string()
  .trim()
  .normalize()
  .max(MAX_LABEL_LENGTH)
  .regex(/^[^\p{Cc}\p{Cs}]+$/u, "Expected one line of text");
const checkpoint = z.object({ checkpointId: label });
const cell = z.object({
  language,
  code: z.string().min(1),
  timeoutMs: z.int().min(1).max(MAX_TIMEOUT_MS).optional(),
});
const revisions = z
  .string()
  .transform((list) => list.split(",").map(Number))
  .pipe(z.array(z.int32()).max(CELLS_PER_PAGE));

function download(
  c: Context,
  file: { filename: string; contentType: string },
  chunks: AsyncIterable<Uint8Array> | Iterable<string>,
): Response {
  const bytes = Readable.from(chunks, { objectMode: false });
  return c.body(Readable.toWeb(bytes) as ReadableStream, 200, {
    "Content-Type": file.contentType,
    "Content-Disposition": `attachment; filename*=UTF-8''${encodeURIComponent(file.filename)}`,
  });
}

/** Everything under `/sessions/:id`. */
export const sessionRoutes = ({ sessions, changes }: Demo) =>
  new Hono<{ Variables: { session: Session } }>()
    .basePath("/:id")
    .use(async (c, next) => {
      c.set("session", sessions.get(c.req.param("id")));
      await next();
    })
    .put(
      "/files",
      limitBody(MAX_UPLOAD_BYTES),
      checked("query", z.object({ name: z.string(), replace: z.stringbool().optional() })),
      async (c) => {
        const { name, replace } = c.req.valid("query");
        const bytes = new Uint8Array(await c.req.arrayBuffer());
        const file = await c.var.session.workspace.save(name, bytes, { replace });
        changes.announce(`files/${c.var.session.id}`);
        return c.json(file);
      },
    )
    .use(limitBody(MAX_JSON_BYTES))
    .get("/files", async (c) => c.json(await c.var.session.workspace.list()))
    .post("/citations", checked("json", z.object({ name: z.string() })), async (c) =>
      c.json(await c.var.session.cite(c.req.valid("json").name)),
    )

    .get("/notebook", async (c) => c.json(await c.var.session.view()))
    .get("/activity", (c) => c.json(c.var.session.notebook.activity))
    .get("/cells", checked("query", z.object({ revisions })), async (c) =>
      c.json(await c.var.session.store.cells(c.req.valid("query"))),
    )
    .post("/cells", checked("json", cell), async (c) =>
      c.json(await c.var.session.runCell(c.req.valid("json"))),
    )
    .post("/queue", checked("json", cell), (c) =>
      c.json({ id: c.var.session.queueCell(c.req.valid("json")).id }, 202),
    )
    .delete("/queue/:cell", (c) => {
      c.var.session.queue.remove(Number(c.req.param("cell")));
      return c.json({});
    })
    // As JSON, so that an SVG is never served as a document that could run scripts.
    .get("/figures/:name{[\\w.-]+}", async (c) => {
      const figure = await c.var.session.store.figure(c.req.param("name"));
      if (!figure) throw new DemoError("not_found", "there is no such figure");
      return c.json(figure);
    })
    .post("/interrupt", (c) => {
      c.var.session.notebook.interrupt();
      return c.json({});
    })
    .post("/replay", async (c) => c.json(await c.var.session.notebook.replay()))
    .put("/runtime", checked("json", z.object({ language, runtimeId: z.string() })), async (c) => {
      const { language, runtimeId } = c.req.valid("json");
      await c.var.session.useRuntime(language, runtimeId);
      return c.json(await c.var.session.bindings());
    })

    .post("/checkpoints", checked("json", z.object({ label: label.optional() })), async (c) =>
      c.json({ checkpointId: await c.var.session.branches.checkpoint(c.req.valid("json").label) }),
    )
    .post("/fork", checked("json", checkpoint.extend({ name: label.optional() })), async (c) => {
      const { checkpointId, name } = c.req.valid("json");
      return c.json({ branchId: await c.var.session.branches.fork(checkpointId, name) });
    })
    .post("/revert", checked("json", checkpoint), async (c) =>
      c.json({ branchId: await c.var.session.branches.revert(c.req.valid("json").checkpointId) }),
    )
    .post("/undo", async (c) => c.json({ branchId: await c.var.session.branches.undo() }))
    .put("/branch", checked("json", z.object({ branchId: label })), async (c) =>
      c.json({ branchId: await c.var.session.branches.switchTo(c.req.valid("json").branchId) }),
    )

    .get("/questions", async (c) => c.json(await c.var.session.questions.list()))
    .post(
      "/questions",
      checked("json", z.object({ text: z.string().trim().min(1).max(MAX_QUESTION_LENGTH) })),
      async (c) => {
        const { questions, notebook } = c.var.session;
        return c.json(await questions.ask(notebook.branchId, c.req.valid("json").text));
      },
    )
    .post("/questions/cancel", async (c) => {
      await c.var.session.questions.cancel();
      return c.json({});
    })
    .get("/answers/:seq", async (c) =>
      c.json({ text: await c.var.session.questions.fullAnswer(Number(c.req.param("seq"))) }),
    )

    .get("/trajectory", async (c) =>
      c.json(viewTrajectory(await sessionTrajectory(c.var.session.store), "session")),
    )
    .get("/downloads/trajectory", async (c) => {
      const { trajectory } = await sessionTrajectory(c.var.session.store);
      const file = { filename: `${c.var.session.id}.atif.json`, contentType: "application/json" };
      return download(c, file, trajectoryChunks(trajectory, { indent: 2 }));
    })
    .get("/downloads/:format", async (c) => {
      const stream = await c.var.session.export(c.req.param("format"), c.req.query("branch"));
      return download(c, stream, stream);
    });
