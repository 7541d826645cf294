import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** A folder for PYTHONPATH that hides two optional packages, which take most of a second to import. */
export function withoutSlowExtras(parent: string) {
  const folder = mkdtempSync(join(parent, ".hidden-"));
  for (const name of ["rfc3987_syntax", "debugpy"])
    writeFileSync(join(folder, `${name}.py`), "raise ImportError");
  return folder;
}

/** A real jupyter_server on loopback, with the kernelspecs of the environment at `tools`. */
export async function startJupyter(tools: string, { token = `${randomUUID()}`, base = "" } = {}) {
  const home = mkdtempSync(join(tmpdir(), "jupyter-"));
  const flags = ["--ip=127.0.0.1", "--port=0", "--allow-root", `--ServerApp.base_url=${base}/`];
  const child = spawn(
    join(tools, "bin/python"),
    ["-m", "jupyter_server", ...flags, ...(token ? [] : ["--IdentityProvider.token="])],
    {
      cwd: home,
      env: {
        PATH: `${tools}/bin:/usr/bin:/bin`,
        HOME: home,
        LC_ALL: "C.UTF-8",
        JUPYTER_TOKEN: token,
        // The benchmark times Jupyter as it is installed.
        PYTHONPATH: process.env.VITEST && withoutSlowExtras(home),
      },
      stdio: ["ignore", "ignore", "pipe"],
    },
  );
  const exited = once(child, "exit");
  let log = "";
  const port = await new Promise<number>((resolve, reject) => {
    child.stderr.on("data", (text) => {
      log += text;
      const found = /127\.0\.0\.1:([1-9]\d*)\//.exec(log)?.[1];
      if (found) resolve(Number(found));
    });
    exited.then(() => reject(new Error(log)), reject);
  });
  const address = `http://127.0.0.1:${port}${base}`;
  const call = (method: string, path: string) =>
    fetch(`${address}/api/${path}`, { method, headers: { authorization: `token ${token}` } });
  // It names its address a moment before it listens there.
  while (child.exitCode === null && !(await call("GET", "status").catch(() => {}))) await sleep(10);
  return {
    address,
    port,
    token,
    home,
    call,
    kernelIds: async () =>
      ((await (await call("GET", "kernels")).json()) as { id: string }[]).map(({ id }) => id),
    async stop() {
      child.kill();
      await exited;
      rmSync(home, { recursive: true, force: true });
    },
  };
}

/** A TCP proxy to a port on loopback, whose connections can be cut. */
export async function startProxy(port: number) {
  const sockets = new Set<Socket>();
  const state = {
    port,
    refuses: false,
    /** The direction in which open WebSockets lose what is sent. */
    swallows: undefined as "requests" | "answers" | undefined,
    swallowed: 0,
    /** Gives a status with which to answer a request in the server's place. */
    intercepts: undefined as ((request: string) => string | undefined) | undefined,
    /** Holds back the answer to a request for a kernel until this resolves. */
    holdsStarts: undefined as Promise<void> | undefined,
    sent: "",
  };
  const server = createServer((client) => {
    if (state.refuses) return void client.resetAndDestroy();
    const upstream = connect(state.port, "127.0.0.1");
    let first = "";
    client.on("data", (bytes) => {
      state.sent += bytes;
      first ||= `${bytes}`;
    });
    for (const [from, to, direction] of [
      [client, upstream, "requests"],
      [upstream, client, "answers"],
    ] as const) {
      sockets.add(from.setNoDelay());
      const held = () => from === upstream && /^POST \S+kernels /.test(first) && state.holdsStarts;
      from.on("data", async (bytes) => {
        const response = from === client && state.intercepts?.(`${bytes}`);
        if (response) client.end(`HTTP/1.1 ${response}\r\nconnection: close\r\n\r\n`);
        else if (state.swallows === direction && first.includes("/channels"))
          state.swallowed += bytes.length;
        else {
          await held();
          to.write(bytes);
        }
      });
      from.on("error", () => {});
      from.on("close", async () => {
        await held();
        sockets.delete(from);
        to.end();
      });
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const cut = () => {
    for (const socket of sockets) socket.destroy();
    state.swallows = undefined;
  };
  return Object.assign(state, {
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    cut,
    stop() {
      cut();
      server.close();
    },
  });
}
