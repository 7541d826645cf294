import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { strToU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { exportHistory, verifyBundle } from "../index.ts";
import { historyOf, SEED } from "../testing/histories.ts";
import { packageFile } from "../testing/tools.ts";
import { writeZip } from "./zip-writer.ts";

const history = historyOf({ code: "1" }, { code: "2", language: "r" });
const { data: bundle } = await exportHistory(history);
const files = unzipSync(bundle);

async function zipOf(entries, limit) {
  const inputs = entries.map(([name, ...chunks]) => ({ name, content: chunks }));
  const chunks = [];
  for await (const chunk of writeZip(inputs, limit)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

test("holds both single exports and a manifest of them", async () => {
  const singles = await Promise.all(
    ["python", "r"].map((format) => exportHistory(history, { format })),
  );
  for (const { filename, data } of singles) expect(files[filename]).toEqual(data);
  expect(verifyBundle(bundle)).toEqual({
    ok: true,
    issues: [],
    manifest: {
      ...{ version: 1, session_id: "s1", branch_id: "s1" },
      files: singles.map((one) => ({
        name: one.filename,
        size: one.sizeBytes,
        sha256: one.sha256,
      })),
    },
  });
});

test("Python's zipfile reads fixed dates and modes", async () => {
  const script = `
import io, json, sys, zipfile
z = zipfile.ZipFile(io.BytesIO(sys.stdin.buffer.read()))
assert z.testzip() is None
text = z.read("manifest.json").decode()
assert text == json.dumps(json.loads(text), indent=1, sort_keys=True, ensure_ascii=False) + "\\n"
print(json.dumps([[i.filename, i.date_time, i.external_attr >> 16, i.compress_type] for i in z.infolist()]))`;
  const { data } = await exportHistory({ sessionId: "é", cells: [] });
  expect(JSON.parse(execFileSync("python3", ["-c", script], { input: data }))).toEqual(
    ["é.python.ipynb", "é.r.ipynb", "manifest.json"].map((name) => [
      name,
      [1980, 1, 1, 0, 0, 0],
      0o600,
      8,
    ]),
  );
});

test.each([
  ["bundle-v1.zip", 2],
  ["bundle-v1-inputs.zip", 5],
])("the version 1 bundle %s still verifies", (name, files) => {
  const { ok, manifest } = verifyBundle(readFileSync(packageFile(`fixtures/${name}`)));
  expect([ok, manifest.version, manifest.files.length]).toEqual([true, 1, files]);
});

test("the archive does not depend on how its input is cut", async () => {
  const data = Buffer.from(randomBytes(1_100_000).toString("hex"));
  const whole = await zipOf([["a", data]]);
  const cut = await zipOf([["a", data.subarray(0, 7), data.subarray(7, 1e6), data.subarray(1e6)]]);
  expect(cut.equals(whole)).toBe(true);
  expect(data.equals(unzipSync(whole).a)).toBe(true);
});

test.each([
  ["a reaches", new Uint8Array(1000)],
  ["the archive reaches", randomBytes(999)],
])("refuses when %s the size limit", async (words, data) => {
  await expect(zipOf([["a", data]], 1000)).rejects.toMatchObject({
    code: "too_large",
    message: expect.stringContaining(words),
  });
});

test("reports missing, unlisted, repeated and altered entries", async () => {
  const altered = files["s1.python.ipynb"].with(10, 32);
  const extra = ["extra", strToU8("x")];
  const zip = await zipOf([
    ...[["s1.python.ipynb", altered], extra, extra],
    ["manifest.json", files["manifest.json"]],
  ]);
  expect(verifyBundle(zip)).toMatchObject({
    ok: false,
    issues: [
      { code: "altered", name: "s1.python.ipynb" },
      { code: "unlisted", name: "extra" },
      { code: "repeated", name: "extra" },
      { code: "missing", name: "s1.r.ipynb" },
    ],
  });
  expect(verifyBundle(zipSync({})).issues).toEqual([{ code: "missing", name: "manifest.json" }]);
});

test("accepts the same files zipped by another tool", () => {
  expect(verifyBundle(zipSync(files, { level: 0 })).ok).toBe(true);
});

test("refuses an entry that hides content behind its declared size", async () => {
  const python = files["s1.python.ipynb"];
  const zip = await zipOf([
    ["s1.python.ipynb", python, new Uint8Array(2e6)],
    ["manifest.json", files["manifest.json"]],
  ]);
  zip.writeUInt32LE(python.length, zip.indexOf("PK\x01\x02") + 24);
  expect(() => verifyBundle(zip)).toThrow("larger than it declares");
});

test.each([
  ["too_large", "the limit is 100", bundle, { maxBytes: 100 }],
  [
    "too_large",
    "manifest.json",
    zipSync({ "manifest.json": new Uint8Array(2 ** 25 + 1) }, { level: 0 }),
  ],
  ["invalid_bundle", "not a ZIP", new Uint8Array()],
  ["invalid_bundle", "its end is missing", bundle.subarray(0, -30)],
  ["invalid_bundle", "not JSON", zipSync({ "manifest.json": strToU8("{") })],
  ["invalid_bundle", "field version", zipSync({ "manifest.json": strToU8('{"version":2}') })],
])("refuses with %s: %s", (code, words, zip, options) => {
  const refusal = { code, message: expect.stringContaining(words) };
  expect(() => verifyBundle(zip, options)).toThrow(expect.objectContaining(refusal));
});

test("a changed byte is reported, refused, or leaves the files as they were", () => {
  const damage = fc.tuple(fc.nat(bundle.length - 1), fc.integer({ min: 1, max: 255 }));
  const property = fc.property(damage, ([at, bits]) => {
    const zip = bundle.with(at, bundle[at] ^ bits);
    let verdict = { ok: false };
    try {
      verdict = verifyBundle(zip);
    } catch (error) {
      expect(error.code).toMatch(/^(invalid_bundle|too_large)$/);
    }
    if (verdict.ok) expect(unzipSync(zip)).toEqual(files);
  });
  fc.assert(property, { ...SEED, numRuns: 1000 });
});

test("holds the report, the cited inputs and the packages on request", async () => {
  const names = ["data/a.csv", "data/A.csv", "../up.csv", "manifest.json", "data", "gone.csv"];
  const inputs = names.map((name) => ({ name, versionId: "v" }));
  const history = {
    ...historyOf({ code: "1" }),
    messages: [{ id: "m", branchId: "s1", seq: 0, inputs }],
  };
  const packages = { python: [{ name: "numpy", version: "2.1" }] };
  const loadInput = ({ name }) => (name === "gone.csv" ? undefined : Buffer.from(name));
  const { data, warnings } = await exportHistory(history, { report: true, loadInput, packages });
  const files = unzipSync(data);
  const { ok, manifest } = verifyBundle(data);

  expect(ok).toBe(true);
  expect(manifest.inputs.map(({ path }) => path)).toEqual([
    "data/a.csv",
    "inputs-1/A.csv",
    "inputs-2/up.csv",
    "inputs-3/manifest.json",
    "inputs-4/data",
    null,
  ]);
  for (const { name, path } of manifest.inputs.slice(0, -1))
    expect(String(Buffer.from(files[path]))).toBe(name);
  expect(files["s1.html"]).toEqual((await exportHistory(history, { format: "html" })).data);
  expect(JSON.parse(Buffer.from(files["packages.json"]))).toEqual(packages);
  expect(warnings).toEqual([{ code: "input_unavailable", detail: "gone.csv" }]);
});
