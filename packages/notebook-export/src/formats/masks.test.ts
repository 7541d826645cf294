import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { exportHistory, verifyBundle } from "../index.ts";
import { historyOf, textOf } from "../testing/histories.ts";

const SECRET = "a1B2".repeat(9);
const KEY = `ghp_${SECRET}`;
const stream = (text) => ({ output_type: "stream", name: "stdout", text });
const pem = ["BEGIN", "END"].map((word) => `-----${word} PRIVATE KEY-----\n`);
const history = {
  ...historyOf(
    { cellType: "markdown", code: `# About ${KEY}` },
    { code: `key = "${KEY}"`, stdout: KEY, error: `Failed\n${KEY}` },
    {
      jupyterOutputs: [
        stream([pem[0], `${SECRET}${"x".repeat(28)}\n`]),
        stream(`${SECRET}${"y".repeat(28)}\n${pem[1]}`),
        { output_type: "display_data", data: { "application/json": { key: KEY } } },
      ],
    },
  ),
  messages: [{ id: "m", branchId: "s1", seq: 0, inputs: [] }],
};

test.each(["python", "ipynb", "markdown", "html"])("%s masks and counts", async (format) => {
  const before = structuredClone(history);
  const { data, masked } = await exportHistory(history, { format });
  expect(Buffer.from(data).toString()).not.toContain(SECRET);
  expect(masked).toBe(6);
  expect(history).toEqual(before);
  expect(await textOf(history, { format, mask: false })).toContain(KEY);
});

test("a bundle holds no credential and no hidden file, and says what it left out", async () => {
  const names = ["data.csv", "conf/prod.env", ".aws\\credentials", ".env.example", "db.ini"];
  const cited = { ...history.messages[0], inputs: names.map((name) => ({ name })) };
  const asked = [];
  const { data, masked, warnings } = await exportHistory(
    { ...history, messages: [cited], jupyterMetadata: { title: KEY } },
    {
      report: true,
      summary: { verdict: KEY },
      packages: { python: [{ name: "own", version: `git+https://me:${SECRET}@host.test/own` }] },
      loadInput({ name }) {
        asked.push(name);
        return Buffer.from(name === "db.ini" ? `é ${KEY}\r\n` : "é", "latin1");
      },
    },
  );
  const files = unzipSync(data);
  expect(Buffer.concat(Object.values(files)).toString()).not.toContain(SECRET);
  expect(Buffer.from(files["db.ini"]).toString("latin1")).toMatch(/^é \[masked.*\]\r\n$/);
  expect(asked).toEqual(["data.csv", ".env.example", "db.ini"]);
  expect(warnings).toEqual([
    { code: "input_hidden", detail: "conf/prod.env" },
    { code: "input_hidden", detail: ".aws\\credentials" },
    { code: "input_masked", detail: "db.ini" },
  ]);
  expect([masked, verifyBundle(data).ok]).toEqual([10, true]);
});
