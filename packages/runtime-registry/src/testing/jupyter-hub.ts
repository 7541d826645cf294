import { spawn } from "node:child_process";
import { randomInt, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { withoutSlowExtras } from "./jupyter-server.ts";

export const HUB = process.env.BENCHWORK_HUB_ENV ?? "";
export const NEEDS_HUB = "needs JupyterHub: set BENCHWORK_HUB_ENV";

/** Below the ports that the system hands out, so that none is taken while the hub starts. */
async function freePort(): Promise<number> {
  const port = randomInt(20_000, 32_000);
  const server = createServer().listen(port, "127.0.0.1");
  return once(server, "listening").then(
    () => once(server.close(), "close").then(() => port),
    freePort,
  );
}

/** A real JupyterHub on loopback, with one user whose server is running. */
export async function startHub() {
  const folder = mkdtempSync(join(tmpdir(), "hub-"));
  const [port, proxyPort, hubPort] = await Promise.all([freePort(), freePort(), freePort()]);
  const adminToken = randomUUID();
  const config = {
    JupyterHub: {
      bind_url: `http://127.0.0.1:${port}`,
      hub_bind_url: `http://127.0.0.1:${hubPort}`,
      authenticator_class: "null",
      spawner_class: "simple",
      services: [{ name: "tests", api_token: adminToken }],
      load_roles: [
        { name: "tests", services: ["tests"], scopes: ["admin:users", "servers", "tokens"] },
      ],
    },
    ConfigurableHTTPProxy: { api_url: `http://127.0.0.1:${proxyPort}` },
    Spawner: {
      args: ["--allow-root"],
      http_timeout: 120,
      env_keep: ["PATH", "LC_ALL", "PYTHONPATH"],
    },
    SimpleLocalProcessSpawner: { home_dir_template: join(folder, "{username}") },
  };
  writeFileSync(join(folder, "config.json"), JSON.stringify(config));
  const child = spawn(join(HUB, "bin/python"), ["-m", "jupyterhub", "-f", "config.json"], {
    cwd: folder,
    env: {
      PATH: `${HUB}/bin:/usr/bin:/bin`,
      HOME: folder,
      LC_ALL: "C.UTF-8",
      PYTHONPATH: withoutSlowExtras(folder),
    },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(child, "exit");
  let log = "";
  await new Promise<void>((resolve, reject) => {
    child.stderr.on("data", (text) => {
      log = (log + text).slice(-10_000);
      if (log.includes("JupyterHub is now running")) resolve();
    });
    exited.then(() => reject(new Error(log)), reject);
  });

  const url = `http://127.0.0.1:${port}`;
  async function call(method: string, path: string, body?: object) {
    const response = await fetch(`${url}/hub/api/users/ada${path}`, {
      method,
      headers: { authorization: `token ${adminToken}` },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${await response.text()}\n${log}`);
    return JSON.parse((await response.text()) || "{}");
  }
  async function setRunning(isRunning: boolean) {
    await call(isRunning ? "POST" : "DELETE", "/server");
    while ((await call("GET", "")).pending) await sleep(50);
  }
  await call("POST", "");
  await setRunning(true);
  const { token } = await call("POST", "/tokens", { scopes: ["access:servers!user=ada"] });
  return {
    url,
    port,
    address: `${url}/user/ada`,
    token: token as string,
    home: join(folder, "ada"),
    setRunning,
    async stop() {
      child.kill();
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
