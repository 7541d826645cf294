import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readJson, setup, until, write } from "../../testing/setup.ts";
import { addressOf, isExposed } from "./address.ts";

const kernelspecs = {
  python3: { spec: { language: "python", display_name: "Python 3" } },
  ir: { spec: { language: "R", display_name: "R" } },
  julia: { spec: { language: "julia", display_name: "Julia" } },
};

/** Answers as `GET /api/kernelspecs` does, until `answer` is replaced. */
async function stub(token?: string) {
  const made = {
    address: "",
    seen: [],
    answer(request, response) {
      const { authorization } = request.headers;
      if (!token || authorization === `token ${token}`)
        response.end(JSON.stringify({ kernelspecs }));
      else response.writeHead(403).end(JSON.stringify({ message: `Bad ${authorization}` }));
    },
  };
  const server = createServer((request, response) => {
    made.seen.push(request.headers.authorization);
    made.answer(request, response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  made.address = `http://127.0.0.1:${server.address().port}`;
  return made;
}

async function remotesOf(registry) {
  const messages = [];
  const all = await registry.list({ onDiagnostic: ({ message }) => messages.push(message) });
  return { found: all.filter(({ kind }) => kind === "remote"), said: messages.join("\n") };
}

test.for([
  [
    " HTTPS://Hub.example.org:443/user/NAME/lab/tree/a.ipynb\r\n",
    "https://hub.example.org/user/NAME",
  ],
  ["https://hub.example.org/user/lab/", "https://hub.example.org/user/lab"],
  ["https://lab/kernelspecs/tree", "https://lab/kernelspecs/tree"],
  ["http://localhost:8888/tree/my%20data", "http://localhost:8888"],
  ["http://localhost:8888/notebooks/lab/a.ipynb", "http://localhost:8888"],
  [
    "https://a.example/notebooks/user/a.b/gpu/doc/tree/a.csv",
    "https://a.example/notebooks/user/a.b/gpu",
  ],
  ["https://a.example/lab/user/tree/lab/workspaces/auto-x", "https://a.example/lab/user/tree"],
  ["https://lab", "https://lab"],
])("%j is the address %s", ([typed, address]) => expect(addressOf(typed)).toBe(address));

test("plain HTTP is exposed except on loopback", () => {
  const safe = ["http://localhost:1", "http://127.0.0.2", "http://[::1]", "https://a.example"];
  const exposed = ["http://a.example", "http://127.0.0.1.example", "http://localhost.example"];
  expect([...safe, ...exposed].filter(isExposed)).toEqual(exposed);
});

test("nothing is contacted until it is registered, and no secret is taken for an address", async () => {
  const { address, seen } = await stub();
  const { registry } = await setup();
  await expect(registry.enable(`${address}/kernelspecs/ir`)).rejects.toThrow("is not registered");
  for (const request of [
    [`${address}/lab?token=s3cret`],
    [address.replace("//", "//ada:s3cret@")],
    [address, { tokenVariable: "s3cret" }],
  ]) {
    const error = await registry.register(...request).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: "INVALID_ARGUMENT" });
    expect(error.message).not.toContain("s3cret");
  }
  expect([seen, await registry.registeredPaths()]).toEqual([[], []]);
});

test("plain HTTP needs the user's word", async () => {
  // This spelling reaches the stub, but is not one of loopback's.
  const address = (await stub()).address.replace("127.0.0.1", "[::ffff:7f00:1]");
  const { registry } = await setup();
  await expect(registry.register(address)).rejects.toThrow("plain HTTP");
  await registry.register(address, { allowHttp: true });
  expect(await registry.registeredPaths()).toEqual([address]);
});

test("kernelspecs are listed, off until enabled, and off again after unregistering", async () => {
  const { address } = await stub();
  const { registry, root } = await setup();
  await registry.register(`${address}/`);
  const expected = [
    { envId: `${address}/kernelspecs/ir`, language: "r", enabled: false, runnable: true },
    { envId: `${address}/kernelspecs/python3`, language: "python", enabled: false },
  ];
  expect((await remotesOf(registry)).found).toMatchObject(expected);
  expect(readJson(join(root, "state/servers.json")).version).toBe(1);
  await expect(registry.enable(address)).rejects.toThrow("several kernelspecs");
  expect(await registry.enable(expected[0].envId)).toMatchObject({ enabled: true });
  await registry.unregister(address);
  expect((await remotesOf(registry)).found).toEqual([]);
  await registry.register(address);
  expect((await remotesOf(registry)).found).toMatchObject(expected);
});

test("a token goes to its own server alone", async () => {
  const [open, own, other, hosted] = await Promise.all(
    [undefined, "one", "two", "three"].map(stub),
  );
  const { registry } = await setup({
    machine: { env: { JUPYTER_TOKEN: "one\r\n", OTHER_TOKEN: "two", WRONG_TOKEN: "s3cret" } },
    jupyterToken: (address) => (address === hosted.address ? "three" : undefined),
  });
  for (const { address } of [open, hosted, own, other]) await registry.register(address);
  expect((await remotesOf(registry)).said).toContain(`JUPYTER_TOKEN belongs to ${own.address}`);
  await registry.register(other.address, { tokenVariable: "WRONG_TOKEN" });
  expect((await remotesOf(registry)).said).toContain(
    "refused the token (HTTP 403: Bad token [token])",
  );
  await registry.register(other.address, { tokenVariable: "OTHER_TOKEN" });
  expect((await remotesOf(registry)).found).toHaveLength(8);

  own.answer = (_request, response) => response.writeHead(307, { location: open.address }).end();
  await registry.register(own.address);
  expect((await remotesOf(registry)).said).toContain("a redirect, which is not followed");
  expect([open, hosted, own, other].map(({ seen }) => [...new Set(seen.filter(Boolean))])).toEqual([
    [],
    ["token three"],
    ["token one"],
    ["token s3cret", "token two"],
  ]);
});

test("a server's token variable can be cleared, which frees JUPYTER_TOKEN for another", async () => {
  const [first, second] = await Promise.all([stub("one"), stub("one")]);
  const { registry } = await setup({ machine: { env: { JUPYTER_TOKEN: "one" } } });
  for (const { address } of [first, second]) await registry.register(address);
  first.seen.length = 0;
  await registry.register(first.address, { tokenVariable: false });
  await registry.register(second.address);
  expect((await remotesOf(registry)).said).toContain(`JUPYTER_TOKEN belongs to ${second.address}`);
  expect(first.seen.filter(Boolean)).toEqual([]);
});

test("a server that hangs or fails is listed as it last answered", async () => {
  const server = await stub();
  const { registry } = await setup();
  await registry.register(server.address);
  const waiting = [];
  server.answer = (_request, response) => waiting.push(response);
  expect(await remotesOf(registry)).toMatchObject({
    found: [{ runnable: true }, { runnable: true }],
    said: expect.stringContaining("has not answered yet"),
  });
  await until(() => expect(waiting).toHaveLength(1));
  server.answer = (_request, response) => response.end("<html>");
  waiting[0].destroy();
  await until(async () =>
    expect((await remotesOf(registry)).found[0]).toMatchObject({
      runnable: false,
      detail: expect.stringContaining("did not answer as a Jupyter server does"),
    }),
  );
});

test("servers stored in format 1 open", async () => {
  const { address } = await stub("one");
  const { registry, root } = await setup({ machine: { env: { LAB_TOKEN: "one" } } });
  const stored = JSON.stringify({
    version: 1,
    servers: {
      [address]: {
        tokenVariable: "LAB_TOKEN",
        kernelspecs: [{ name: "old", language: "r", title: "Old R" }],
      },
    },
  });
  write(join(root, "state/servers.json"), stored);
  expect(await registry.disable(`${address}/kernelspecs/old`)).toHaveProperty("runtimeId");
  expect(await registry.enable(`${address}/kernelspecs/ir`)).toMatchObject({ runnable: true });
});
