import { basename, posix } from "node:path";
import { Readable } from "node:stream";
import { ReadableStream } from "node:stream/web";
import { describeProof, type Proof } from "@benchwork/notebook-session";
import { type Context, Hono } from "hono";
import type { Demo } from "../demo.ts";
import { viewTrajectory } from "../inspect.ts";
import { plotlyScript } from "../plotly.ts";
import type { Session } from "../sessions/session.ts";
import { openInside } from "../sessions/workspace.ts";
import type { SessionEnv } from "./guards.ts";

/** How much the page shows of each result in a trajectory. */
const PREVIEW_LENGTH = 8192;

export interface HandOverView extends Pick<Proof, "verdict" | "cells" | "dropped"> {
  /** The verdict as a sentence, and then a paragraph for each point. */
  account: string[];
  files: string[];
}

function download(
  c: Context,
  filename: string,
  chunks: AsyncIterable<Uint8Array | string>,
): Response {
  // Pulled a chunk at a time. `Readable.toWeb` would read thousands of chunks ahead.
  const body = ReadableStream.from(Readable.from(chunks, { objectMode: false }));
  return c.body(body as globalThis.ReadableStream, 200, {
    "Content-Type": "application/octet-stream",
    "Content-Disposition": `attachment; filename*=UTF-8''${encodeURIComponent(filename)}`,
    "X-Content-Type-Options": "nosniff",
  });
}

export async function downloadFile(c: Context, folder: string, name: string): Promise<Response> {
  return download(c, posix.basename(name), (await openInside(folder, name)).createReadStream());
}

/** The session's title, without what a file system might refuse. */
function stemOf({ id, notebook }: Session): string {
  return notebook.history.settings.title?.match(/[\p{L}\p{M}\p{N}]+/gu)?.join("-") ?? id;
}

/** What the person takes away from a session. */
export const documentRoutes = ({ sessions }: Demo) =>
  new Hono<SessionEnv>()
    .get("/trajectory", async (c) => {
      const trajectory = await c.var.notebook.trajectory({ maxLength: PREVIEW_LENGTH });
      return c.json<object>(viewTrajectory(trajectory, "session"));
    })
    .get("/downloads/trajectory", (c) =>
      download(c, `${stemOf(c.var.session)}.atif.json`, c.var.notebook.streamTrajectory()),
    )
    .get("/downloads/:format", async (c) => {
      const { session, notebook } = c.var;
      const stream = await notebook.export({ format: c.req.param("format"), plotlyScript });
      return download(c, stream.filename.replace(session.id, stemOf(session)), stream);
    })
    .post("/hand-over", async (c) => {
      const { notebook } = c.var;
      // The folder is the demo's own, and holds the session's latest hand-over.
      const folder = sessions.folderOf("hand-overs", notebook.id);
      const proof = await notebook.handOver(folder, { plotlyScript, force: true });
      const { verdict, cells, dropped, paths } = proof;
      const [account, files] = [describeProof(proof), paths.map((path) => basename(path))];
      return c.json({ verdict, cells, dropped, account, files } satisfies HandOverView);
    })
    .get("/hand-over/:name", (c) =>
      downloadFile(c, sessions.folderOf("hand-overs", c.var.session.id), c.req.param("name")),
    );
