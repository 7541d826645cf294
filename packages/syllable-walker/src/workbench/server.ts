import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { serve } from "@hono/node-server";
import type { MiddlewareHandler } from "hono";
import { Hono } from "hono";
import { messageOf, SyllableWalkerError } from "../errors.ts";
import { createWorkbenchApp, fail } from "./app.ts";
import type { Workbench } from "./workbench.ts";

/** Web pages can reach loopback too: by posting across origins, or by rebinding their own name. */
const refuseForeign: MiddlewareHandler = async (c, next) => {
  const host = c.req.header("host")?.toLowerCase() ?? "";
  const origin = c.req.header("origin");
  if (!/^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/.test(host)) {
    return fail(c, 403, {
      code: "forbidden",
      error: "the Host header must name this machine's loopback",
    });
  }
  if (origin !== undefined && origin !== `http://${host}`) {
    return fail(c, 403, { code: "forbidden", error: "requests from another Origin are refused" });
  }
  return next();
};

/** Listens on loopback, and gives the address. */
export async function serveWorkbench(workbench: Workbench, port: number): Promise<string> {
  const routes = createWorkbenchApp(workbench);
  const app = new Hono().use(refuseForeign).all("*", (c) => routes.fetch(c.req.raw));
  const server = serve({ fetch: app.fetch, hostname: "127.0.0.1", port });
  await once(server, "listening").catch((cause: unknown) => {
    throw new SyllableWalkerError("io_error", `${messageOf(cause)}; choose another --port`, {
      cause,
    });
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
