import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import pLimit from "p-limit";
import WebSocket from "ws";
import { openRegistry, type Session } from "../dist/index.js";
import { startKernel } from "../dist/kernel.js";
import { startJupyter } from "../src/testing/jupyter-server.ts";
import { median, timed } from "./timing.ts";

const tools = process.env.BENCHWORK_CONDA_ENV;
if (!tools) throw new Error("Set BENCHWORK_CONDA_ENV to a conda env with jupyter_server.");

const SESSIONS = 50;
const root = mkdtempSync(join(tmpdir(), "bench-"));
const token = randomUUID();
const servers = await Promise.all([startJupyter(tools, { token }), startJupyter(tools, { token })]);
const registry = await openRegistry({
  root: join(root, "registry"),
  startKernel,
  jupyterToken: () => token,
});

async function run(session: Session, code: string, expected: string): Promise<void> {
  const result = await session.run("python", code);
  const [output] = result.outputs;
  if (output?.type !== "result" || output.text !== expected)
    throw new Error(JSON.stringify(result));
}

async function openSession(index: number): Promise<Session> {
  const session = registry.session(`s${index}`, { cwd: join(root, `workspace-${index}`) });
  await session.bind("python", `${servers[index % 2]?.address}/kernelspecs/python3`);
  await run(session, `x = ${index}; x`, `${index}`);
  return session;
}

/** The least that a client can do: send the request, and wait for its reply and for idle. */
async function bareClient(acknowledges: boolean, [server] = servers) {
  const { id } = (await (await server.call("POST", "kernels")).json()) as { id: string };
  const session = randomUUID();
  const url = `ws://127.0.0.1:${server.port}/api/kernels/${id}/channels?session_id=${session}`;
  const socket = new WebSocket(url, { headers: { authorization: `token ${token}` } });
  await once(socket, "open");
  const execute = (): Promise<void> =>
    new Promise((resolve) => {
      const header = { msg_id: randomUUID(), msg_type: "execute_request", session, version: "5.3" };
      let awaited = 2;
      socket.removeAllListeners("message").on("message", (data) => {
        if (acknowledges) socket.pong();
        const { parent_header, msg_type, content } = JSON.parse(data.toString());
        const isEnd = msg_type === "execute_reply" || content.execution_state === "idle";
        if (parent_header.msg_id === header.msg_id && isEnd && --awaited === 0) resolve();
      });
      const content = { code: "1 + 1", silent: false };
      socket.send(
        JSON.stringify({ channel: "shell", header, parent_header: {}, metadata: {}, content }),
      );
    });
  const close = (): Promise<unknown> => {
    socket.close();
    return server.call("DELETE", `kernels/${id}`);
  };
  return { execute, close };
}

async function roundTrip(acknowledges: boolean): Promise<void> {
  const [session, bare] = [await openSession(0), await bareClient(acknowledges)];
  const [ours, theirs]: [number[], number[]] = [[], []];
  for (let round = 0; round < 220; round++) {
    ours.push(await timed(() => run(session, "1 + 1", "2")));
    theirs.push(await timed(bare.execute));
  }
  const [a, b] = [median(ours.slice(20)), median(theirs.slice(20))];
  console.log(
    `Round trip: ${a.toFixed(1)} ms, bare${acknowledges ? " with pongs" : ""} ${b.toFixed(1)} ms, ratio ${(a / b).toFixed(2)}`,
  );
  await Promise.all([session.close(), bare.close()]);
}

/** What keeping files in step adds to a cell, beside listing the folder before and after it. */
async function sync([server] = servers): Promise<void> {
  await registry.register(server.address, { sync: true });
  const session = await openSession(0);
  const [copy] = readdirSync(join(server.home, "benchwork"));
  const cell = (): Promise<void> => run(session, "1 + 1", "2");
  const list = async (): Promise<string> =>
    (await server.call("GET", `contents/benchwork/${copy}`)).text();
  let files = 0;
  for (const count of [0, 100, 1000]) {
    for (; files < count; files++) writeFileSync(join(session.cwd, `${files}.csv`), "1,2\n");
    const first = await timed(cell);
    const [ours, listings]: [number[], number[]] = [[], []];
    for (let round = 0; round < 15; round++) {
      ours.push(await timed(cell));
      listings.push(await timed(() => list().then(list)));
    }
    const figures = [first, median(ours), median(listings)].map((ms) => ms.toFixed(0));
    console.log(
      `${count} files: first cell, later cells, two bare listings: ${figures.join(", ")} ms`,
    );
  }
  await session.close({ forget: true });

  const other = await openSession(2);
  writeFileSync(join(other.cwd, "large"), randomBytes(100 * 2 ** 20));
  const up = await timed(() => run(other, "1", "1"));
  const down = await timed(() => run(other, "import os; os.rename('large', 'moved'); 1", "1"));
  console.log(`100 MiB: sent in ${up.toFixed(0)} ms, fetched in ${down.toFixed(0)} ms`);
  await other.close({ forget: true });
  await registry.register(server.address, { sync: false });
}

async function manySessions(): Promise<void> {
  const limit = pLimit(4);
  let sessions: Session[] = [];
  const starting = await timed(async () => {
    sessions = await Promise.all(
      Array.from({ length: SESSIONS }, (_, at) => limit(openSession, at)),
    );
  });
  const running = await timed(() =>
    Promise.all(
      sessions.map(async (session, at) => {
        for (let cell = 1; cell <= 20; cell++) await run(session, "x += 1; x", `${at + cell}`);
      }),
    ),
  );
  const mib = process.memoryUsage.rss() / 2 ** 20;
  const closing = await timed(() => registry.close());
  const left = (await Promise.all(servers.map((server) => server.kernelIds()))).flat().length;
  const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
  console.log(
    `${SESSIONS} sessions: started in ${seconds(starting)}, 20 cells each in ${seconds(running)}, closed in ${seconds(closing)}; ${left} kernels left; host ${mib.toFixed(0)} MiB`,
  );
}

try {
  for (const { address } of servers) {
    await registry.register(address, { sync: false });
    await registry.enable(`${address}/kernelspecs/python3`);
  }
  await roundTrip(false);
  await roundTrip(true);
  await sync();
  await manySessions();
  console.log(`Node ${process.version}, load ${loadavg()[0]}`);
} finally {
  await registry.close();
  await Promise.all(servers.map((server) => server.stop()));
  rmSync(root, { recursive: true });
}
