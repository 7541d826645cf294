import { type Context, Hono } from "hono";
import * as z from "zod";
import type { Demo } from "../demo.ts";
import {
  CELLS_PER_PAGE,
  MAX_JSON_BYTES,
  MAX_TIMEOUT_MS,
  MAX_TITLE_LENGTH,
  MAX_UPLOAD_BYTES,
} from "../limits.ts";
import { cellsView, filesView, notebookView, progressView } from "../sessions/view.ts";
import { agentRoutes } from "./agent-routes.ts";
import { documentRoutes, downloadFile } from "./document-routes.ts";
import {
  checked,
  command,
  done,
  label,
  language,
  limitBody,
  line,
  type SessionEnv,
} from "./guards.ts";

const named = z.object({ name: z.string() });
const upload = named.extend({ replace: z.stringbool().optional() });
const move = named.extend({ to: z.string() });
const title = z.object({ title: line.max(MAX_TITLE_LENGTH) });
const ofLanguage = z.object({ language });
const runtime = ofLanguage.extend({ runtimeId: z.string() });
const checkpoint = z.object({ label: label.optional() });
const target = z.object({ checkpointId: label });
const fork = target.extend({ name: label.optional() });
const branch = z.object({ branchId: z.string() });
const page = z.object({
  numbers: z
    .string()
    .transform((list) => list.split(",").map(Number))
    .pipe(z.array(z.int32()).max(CELLS_PER_PAGE)),
  maxSize: z.coerce.number<string>().int().optional(),
});
const cell = z.object({
  language,
  code: z.string().min(1),
  timeoutMs: z.int().min(1).max(MAX_TIMEOUT_MS).optional(),
  cellType: z.enum(["code", "markdown", "raw"]).optional(),
  replaces: z.int().min(1).optional(),
});

const bytesOf = async (c: Context): Promise<Uint8Array> =>
  new Uint8Array(await c.req.arrayBuffer());

/** Everything under `/sessions/:id`. A route makes one call or reads one view. */
export const sessionRoutes = (demo: Demo) =>
  new Hono<SessionEnv>()
    .use(async (c, next) => {
      const session = demo.sessions.get(c.req.param("id") ?? "");
      c.set("session", session);
      c.set("notebook", session.notebook);
      await next();
    })
    .put("/files", limitBody(MAX_UPLOAD_BYTES), checked("query", upload), async (c) => {
      const { name, replace } = c.req.valid("query");
      return done(c, c.var.session.workspace.save(name, await bytesOf(c), { replace }));
    })
    .post("/notebooks", limitBody(MAX_UPLOAD_BYTES), async (c) =>
      c.json(await c.var.notebook.runFile(await bytesOf(c), { timeoutMs: MAX_TIMEOUT_MS })),
    )
    .use(limitBody(MAX_JSON_BYTES))
    .patch("/", ...command(title, (settings, { notebook }) => notebook.configure(settings)))
    .delete("/", (c) => done(c, demo.sessions.delete(c.var.session.id)))

    .get("/files", checked("query", z.object({ search: z.string().optional() })), async (c) =>
      c.json(await filesView(c.var.session, c.req.valid("query").search)),
    )
    .get("/files/content", checked("query", named), (c) =>
      downloadFile(c, c.var.notebook.workspace, c.req.valid("query").name),
    )
    .patch("/files", ...command(move, ({ name, to }, { workspace }) => workspace.move(name, to)))
    .delete("/files", checked("query", named), (c) =>
      done(c, c.var.session.workspace.remove(c.req.valid("query").name)),
    )
    .post("/citations", ...command(named, ({ name }, session) => session.cite(name)))

    .get("/notebook", async (c) => c.json(await notebookView(c.var.session)))
    .get("/progress", (c) => c.json(progressView(c.var.session)))
    .get("/cells", checked("query", page), async (c) => {
      const { numbers, maxSize } = c.req.valid("query");
      return c.json(await cellsView(c.var.session, numbers, maxSize));
    })
    .delete("/cells/:number", (c) => done(c, c.var.notebook.drop(Number(c.req.param("number")))))
    .post("/queue", ...command(cell, (request, { waiting }) => waiting.add(request)))
    .delete("/queue/:cell", (c) =>
      done(c, c.var.session.waiting.remove(Number(c.req.param("cell")))),
    )
    .post("/interrupt", (c) => done(c, c.var.notebook.interrupt()))
    .post("/restart", ...command(ofLanguage, (of, { notebook }) => notebook.restart(of.language)))
    .post("/replay", (c) => done(c, c.var.notebook.replay()))
    .get("/first-runtime", checked("query", ofLanguage), async (c) =>
      c.json({ label: await c.var.session.firstRuntime(c.req.valid("query").language) }),
    )
    .put(
      "/runtime",
      ...command(runtime, (to, session) => session.useRuntime(to.language, to.runtimeId)),
    )

    .post(
      "/checkpoints",
      ...command(checkpoint, ({ label }, { notebook }) => notebook.checkpoint(label)),
    )
    .post(
      "/fork",
      ...command(fork, ({ checkpointId, name }, { notebook }) =>
        notebook.fork(checkpointId, { name }),
      ),
    )
    .post("/revert", ...command(target, (to, { notebook }) => notebook.revert(to.checkpointId)))
    .post("/undo", (c) => done(c, c.var.notebook.undo()))
    .put("/branch", ...command(branch, (to, { notebook }) => notebook.openBranch(to.branchId)))
    .route("/", agentRoutes)
    .route("/", documentRoutes(demo));

export type SessionApi = ReturnType<typeof sessionRoutes>;
