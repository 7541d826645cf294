import { serveStatic } from "@hono/node-server/serve-static";
import { type Context, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { Demo } from "../demo.ts";
import { asFailure } from "../errors.ts";
import { createApi } from "./api.ts";
import { frameRoutes } from "./frame-routes.ts";
import { loopbackOnly, requireToken } from "./guards.ts";

const STATUS_BY_CODE = new Map<string, ContentfulStatusCode>([
  ["forbidden", 403],
  ["not_found", 404],
  ["file_exists", 409],
  ["too_large", 413],
  ["busy", 429],
  ["database_unavailable", 503],
  ["database_in_use", 503],
  ["ENOSPC", 507],
  ["EDQUOT", 507],
  ["EFBIG", 507],
]);

const pageHeaders = secureHeaders({
  strictTransportSecurity: false,
  contentSecurityPolicy: {
    defaultSrc: ["'self'"],
    imgSrc: ["'self'", "data:"],
    // CodeMirror writes its own style element.
    styleSrc: ["'self'", "'unsafe-inline'"],
    baseUri: ["'none'"],
    frameAncestors: ["'none'"],
  },
});

const noRoute = (c: Context): Response =>
  c.json({ code: "not_found", error: "there is no such route" }, 404);

export function createApp(demo: Demo, token: string, webRoot: string): Hono {
  // Opened on first use, since its dictionary and starters would be a third of the demo's start.
  let names: Promise<Hono> | undefined;
  const answerNames = async (request: Request): Promise<Response> => {
    names ??= import("./names-routes.ts")
      .then(async ({ namesApp }) => (await namesApp(demo)).notFound(noRoute).onError(answerFailure))
      .catch((error) => {
        names = undefined;
        throw error;
      });
    return (await names).fetch(request);
  };
  return new Hono()
    .use(loopbackOnly)
    .use("/api/*", requireToken(token))
    .route("/api", createApi(demo))
    .mount("/api/names", answerNames)
    .all("/api/*", noRoute)
    .route("/frame", frameRoutes(webRoot))
    .get("*", pageHeaders, serveStatic({ root: webRoot }))
    .onError(answerFailure);
}

function answerFailure(error: Error, c: Context): Response {
  if (error instanceof HTTPException) {
    return error.res ?? c.json({ code: "invalid_request", error: error.message }, error.status);
  }
  const failure = asFailure(error);
  if (failure) return c.json(failure, STATUS_BY_CODE.get(failure.code) ?? 400);
  console.error(error);
  return c.json({ code: "internal", error: "The server failed; its terminal has the cause." }, 500);
}
