import { readFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { expect, onTestFinished, test, vi } from "vitest";
import { HUB, NEEDS_HUB, startHub } from "../../runtime-registry/src/testing/jupyter-hub.ts";
import { setup } from "../../runtime-registry/src/testing/setup.ts";
import { benchwork, connect, places, readJson } from "./testing/setup.ts";

test("an agent's work on a JupyterHub is recorded, taken back and handed over", async ({
  skip,
}) => {
  skip(!HUB, NEEDS_HUB);
  const hub = await startHub();
  onTestFinished(hub.stop, 60_000);
  vi.stubEnv("JUPYTER_TOKEN", hub.token);
  onTestFinished(() => vi.unstubAllEnvs());
  const where = places({ "sales/a.csv": "2\n5\n", "rate.txt": "3", "api.key": "secret" });
  const { top, root, workspace } = where;
  await (await setup({}, top)).registry.register(hub.address);

  const env = { JUPYTER_TOKEN: hub.token };
  const { call, client } = await connect({ ...where, runtime: hub.address, env }, "--no-sandbox");
  const run = (code) => call("run_cell", { code });
  const first = await run(`import glob
total = sum(int(n) for path in glob.glob("sales/*") for n in open(path)) * int(open("rate.txt").read())
_ = open("total.txt", "w").write(str(total))`);
  expect(first).toMatch(
    /api\.key: not sent.*in a copy of the workspace.*Files created: total\.txt/s,
  );
  await call("checkpoint", { label: "good" });
  expect(await run(`_ = open("total.txt", "w").write("wrong")`)).toContain(
    "Files changed: total.txt",
  );
  expect(await call("revert", { checkpoint: "good" })).toMatch(/Restored the files.*Call replay/s);
  expect(await run(`print(open("total.txt").read())`)).toMatch(/^21\n|\n21\n/);
  await client.close();
  expect(readFileSync(join(workspace, "total.txt"), "utf8")).toBe("21");

  const out = join(top, "out");
  await benchwork("hand-over", "--root", root, "--out", out, "--no-sandbox");
  expect(readJson(out, "proof.json")).toMatchObject({
    verdict: "reproduced",
    inputs: [{ path: "rate.txt" }, { path: "sales/a.csv" }],
    files: [{ path: "total.txt", digest: expect.any(String) }],
  });
  const bundle = unzipSync(readFileSync(join(out, "bundle.zip")));
  expect(Buffer.from(bundle["requirements.txt"]).toString()).toContain("ipykernel==");
  const checked = await benchwork(
    "verify",
    join(out, "bundle.zip"),
    "--root",
    root,
    "--runtime",
    where.runtime,
    "--no-sandbox",
  );
  expect(checked.stdout).toMatch(/^reproduced/);
}, 240_000);
