import { randomBytes } from "node:crypto";
import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { createAdaptorServer } from "@hono/node-server";
import type { Demo } from "../demo.ts";
import { createApp } from "./app.ts";

/** The address holds the token in its fragment, which browsers keep out of requests and logs. */
export async function startServer(
  demo: Demo,
  port = 0,
  webRoot: string = fileURLToPath(new URL("web", import.meta.url)),
): Promise<{ url: string; server: Server }> {
  const token = randomBytes(24).toString("hex");
  const { fetch } = createApp(demo, token, webRoot);
  const server = createAdaptorServer({ fetch }) as Server;
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${address.port}/#token=${token}`, server };
}
