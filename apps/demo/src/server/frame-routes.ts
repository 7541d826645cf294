import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { plotlyScript } from "../plotly.ts";

/** With no origin, the frame cannot read the page's token. It can load and send nothing. */
const POLICY = [
  "sandbox allow-scripts allow-downloads",
  "default-src 'none'",
  "script-src 'unsafe-inline' 'unsafe-eval' blob:",
  "style-src 'unsafe-inline'",
  ...["img", "media", "font"].map((kind) => `${kind}-src data: blob:`),
  "frame-ancestors 'self'",
].join("; ");

/** The document in which a cell's scripts run, and the library that the page hands to it. */
export function frameRoutes(webRoot: string): Hono {
  return new Hono()
    .use(async (c, next) => {
      c.header("Content-Security-Policy", POLICY);
      await next();
    })
    .get("/plotly.js", async (c) => c.text(await plotlyScript()))
    .get("*", serveStatic({ root: webRoot }));
}
