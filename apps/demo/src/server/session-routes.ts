import { posix } from "node:path";
import { Readable } from "node:stream";
import { ReadableStream } from "node:stream/web";
import { stringifyTrajectory } from "@benchwork/atif-export";
import { type Context, Hono } from "hono";
import * as z from "zod";
import type { Demo } from "../demo.ts";
import { DemoError } from "../errors.ts";
import { type TrajectoryView, viewTrajectory } from "../inspect.ts";
import { CELLS_PER_PAGE, MAX_JSON_BYTES, MAX_UPLOAD_BYTES } from "../limits.ts";
import { COMMANDS, type CommandName, type InputOf, type ResultOf } from "../session/commands.ts";
import { exportBranch } from "../session/documents.ts";
import { textOf } from "../session/outputs.ts";
import type { Session } from "../session/session.ts";
import { type SimpleOutputs, simpleOutputs } from "../session/simple-outputs.ts";
import { previewTrajectory, streamTrajectory } from "../session/trajectory.ts";
import {
  cellsView,
  filesView,
  notebookView,
  type ProgressView,
  progressView,
  type ShownCell,
} from "../session/view.ts";
import { checked, limitBody } from "./guards.ts";

type Env = { Variables: { session: Session } };

const revisions = z
  .string()
  .transform((list) => list.split(",").map(Number))
  .pipe(z.array(z.int32()).max(CELLS_PER_PAGE));
const line = z.coerce.number<string>().int().min(1);
const named = z.object({ name: z.string() });

/** The body is the command's input. Checking it here too gives the page's client its type. */
const inputOf = <Input extends z.ZodType>(command: { input: Input }) =>
  checked("json", command.input);

const bytesOf = async (c: Context): Promise<Uint8Array> =>
  new Uint8Array(await c.req.arrayBuffer());

function download(
  c: Context,
  file: { filename: string; contentType: string },
  chunks: AsyncIterable<Uint8Array | string>,
): Response {
  // Pulled a chunk at a time. `Readable.toWeb` would read thousands of chunks ahead.
  const body = ReadableStream.from(Readable.from(chunks, { objectMode: false }));
  return c.body(body as globalThis.ReadableStream, 200, {
    "Content-Type": file.contentType,
    "Content-Disposition": `attachment; filename*=UTF-8''${encodeURIComponent(file.filename)}`,
    "X-Content-Type-Options": "nosniff",
  });
}

/** Not `c.json`, which would round a long integer among a call's arguments. */
export function answerView(c: Context, { trajectory, ...rest }: TrajectoryView): Response {
  const last = trajectory ? `,"trajectory":${stringifyTrajectory(trajectory)}}` : "}";
  return c.body(JSON.stringify(rest).slice(0, -1) + last, 200, {
    "Content-Type": "application/json",
  });
}

function withSimpleOutputs({
  result: _,
  ...cell
}: ShownCell & { result?: unknown }): ShownCell & Pick<SimpleOutputs, "outputs"> {
  return { ...cell, outputs: simpleOutputs(cell, cell.jupyterOutputs ?? []).outputs };
}

/** The older, simpler form of `/progress`. */
function activityOf({ batch, cell }: ProgressView): object | null {
  if (batch?.kind === "replay") return batch;
  const streams = cell?.outputs.filter((output) => output.output_type === "stream");
  return cell
    ? { kind: "cell", revision: cell.revision, output: streams?.map(textOf).join("") }
    : null;
}

/** Everything under `/sessions/:id`. A route gives one command or reads one view. */
export const sessionRoutes = ({ sessions, runtimes, tasks }: Demo) => {
  const execute = <Name extends CommandName>(
    c: { var: Env["Variables"] },
    name: Name,
    input: InputOf<Name>,
  ): Promise<ResultOf<Name>> => sessions.execute(c.var.session.id, name, input);
  const done = (c: Context, work: Promise<void>): Promise<Response> => work.then(() => c.json({}));

  return (
    new Hono<Env>()
      .basePath("/:id")
      .use(async (c, next) => {
        c.set("session", sessions.get(c.req.param("id")));
        await next();
      })
      .put(
        "/files",
        limitBody(MAX_UPLOAD_BYTES),
        checked("query", named.extend({ replace: z.stringbool().optional() })),
        async (c) =>
          c.json(await execute(c, "upload", { ...c.req.valid("query"), bytes: await bytesOf(c) })),
      )
      .post("/notebooks", limitBody(MAX_UPLOAD_BYTES), async (c) =>
        c.json(await execute(c, "runNotebook", { notebook: await bytesOf(c) })),
      )
      .use(limitBody(MAX_JSON_BYTES))
      .patch("/", inputOf(COMMANDS.rename), (c) =>
        done(c, execute(c, "rename", c.req.valid("json"))),
      )
      .delete("/", async (c) => {
        await tasks.stop(c.var.session.id);
        return done(c, sessions.delete(c.var.session.id));
      })

      .get("/files", async (c) => c.json((await c.var.session.workspace.list()).files))
      .get("/workspace", checked("query", z.object({ search: z.string().optional() })), async (c) =>
        c.json(await filesView(c.var.session, c.req.valid("query").search)),
      )
      .get("/files/content", checked("query", named), async (c) => {
        const { name } = c.req.valid("query");
        const file = { filename: posix.basename(name), contentType: "application/octet-stream" };
        return download(c, file, (await c.var.session.workspace.open(name)).createReadStream());
      })
      .post("/citations", inputOf(COMMANDS.cite), async (c) =>
        c.json(await execute(c, "cite", c.req.valid("json"))),
      )

      .get("/notebook", async (c) => c.json(await notebookView(c.var.session)))
      .get(
        "/notebook/cells",
        checked(
          "query",
          z.object({ revisions, maxSize: z.coerce.number<string>().int().optional() }),
        ),
        async (c) => {
          const query = c.req.valid("query");
          return c.json(await cellsView(c.var.session, query.revisions, query.maxSize));
        },
      )
      .get("/progress", (c) => c.json(progressView(c.var.session)))
      .get("/activity", (c) => c.json(activityOf(progressView(c.var.session))))
      .get("/cells", checked("query", z.object({ revisions })), async (c) =>
        c.json(
          (await cellsView(c.var.session, c.req.valid("query").revisions)).map(withSimpleOutputs),
        ),
      )
      // As JSON, so that an SVG is never served as a document that could run scripts.
      .get("/figures/:name{[\\w.-]+}", async (c) => {
        const name = c.req.param("name");
        const [cell] = await cellsView(c.var.session, [Number(/-(\d{1,9})-/.exec(name)?.[1] ?? 0)]);
        const figure = cell && simpleOutputs(cell, cell.jupyterOutputs ?? []).figures.get(name);
        if (!figure) throw new DemoError("not_found", "there is no such figure");
        return c.json(figure);
      })
      .post("/cells", inputOf(COMMANDS.addCell), async (c) =>
        c.json(withSimpleOutputs(await execute(c, "addCell", c.req.valid("json")))),
      )
      .post("/queue", inputOf(COMMANDS.queueCell), async (c) =>
        c.json(await execute(c, "queueCell", c.req.valid("json")), 202),
      )
      .delete("/queue/:cell", (c) =>
        done(c, execute(c, "unqueueCell", { id: Number(c.req.param("cell")) })),
      )
      .post("/interrupt", (c) => done(c, execute(c, "interrupt", {})))
      .post("/replay", async (c) => c.json(await execute(c, "replay", {})))
      .put("/runtime", inputOf(COMMANDS.useRuntime), async (c) =>
        c.json((await execute(c, "useRuntime", c.req.valid("json"))).bindings),
      )

      .post("/checkpoints", inputOf(COMMANDS.checkpoint), async (c) =>
        c.json(await execute(c, "checkpoint", c.req.valid("json"))),
      )
      .post("/fork", inputOf(COMMANDS.fork), async (c) =>
        c.json(await execute(c, "fork", c.req.valid("json"))),
      )
      .post("/revert", inputOf(COMMANDS.revert), async (c) =>
        c.json(await execute(c, "revert", c.req.valid("json"))),
      )
      .post("/undo", async (c) => c.json(await execute(c, "undo", {})))
      .put("/branch", inputOf(COMMANDS.openBranch), async (c) =>
        c.json(await execute(c, "openBranch", c.req.valid("json"))),
      )

      .get("/questions", async (c) => c.json(await c.var.session.questions.list()))
      .post("/questions", inputOf(COMMANDS.ask), async (c) =>
        c.json(await execute(c, "ask", c.req.valid("json"))),
      )
      .post("/questions/cancel", (c) => done(c, execute(c, "cancelQuestion", {})))
      .get("/excerpt", checked("query", named.extend({ offset: line, limit: line })), async (c) => {
        const { name, offset, limit } = c.req.valid("query");
        return c.json({ text: await c.var.session.questions.excerpt(name, offset, limit) });
      })
      .get("/answers/:seq{\\d{1,9}}", async (c) => {
        const { store, questions } = c.var.session;
        const [turn] = (await store.turns([Number(c.req.param("seq"))])).values();
        return c.json({ text: await questions.fullAnswer(turn) });
      })

      .get("/trajectory", async (c) =>
        answerView(c, viewTrajectory(await previewTrajectory(c.var.session), "session")),
      )
      .get("/downloads/trajectory", async (c) => {
        const file = { filename: `${c.var.session.id}.atif.json`, contentType: "application/json" };
        return download(c, file, await streamTrajectory(c.var.session));
      })
      .get("/downloads/:format", async (c) => {
        const [format, branch] = [c.req.param("format"), c.req.query("branch")];
        const stream = await exportBranch(c.var.session, runtimes.registry, format, branch);
        return download(c, stream, stream);
      })
  );
};
