import { expect, test } from "vitest";
import { annotate, trace } from "./claims.ts";

const OUTPUT = "0.56471 296.5 1234567.891 -3.24 45.0% 7e-05 9,876";

const outputs = async () => [{ output_type: "stream", name: "stdout", text: OUTPUT }];
const claimsIn = (code, task = "") =>
  trace([{ number: 1, outputs }], [{ number: 2, code }], [task]);

test.for([
  ["56.5% or 56 per cent, that is 0.565", "56.5 56 0.565", ""],
  ["56.4% or 0.5648", "", "56.4 0.5648"],
  [
    "$1,234,568, or 1.2 million, or 1\u202f234\u202f567.89, or 1.3M",
    "1,234,568 1.2 1\u202f234\u202f567.89",
    "1.3",
  ],
  ["It fell 3.2, so -3.24 or −3.2; not -296.5", "3.2 -3.24 −3.2", "-296.5"],
  ["0.45 at p = 7e-5, or 0.00007, for 9876 and 296,5", "0.45 7e-5 0.00007 9876 296,5", ""],
  ["From 10-20 kg, 6x more; p < 0.05 and q > 2000", "", "10 20 6 0.05 2000"],
  ["1. One\n2) Two\n\n## 3.1 Part\n**4.** Four", "", ""],
  [
    "On 2026-03-04, 4/3/2026, March 4, 2026 and 4 March 2026 at 10:30, in 2025, Q3 2024, the 2nd",
    "",
    "",
  ],
  ["See cell 8, Figure 2, [this](http://a.b/7), x2, COVID-19 and v1.2.3\n```\n5\n```", "", ""],
  ["Markets 12 may differ", "", "12"],
])("%j", async ([note, found, unsourced]) => {
  const claims = await claimsIn(note);
  const texts = (cell) =>
    claims
      .filter((claim) => claim.cell === cell)
      .map(({ text }) => text)
      .join(" ");
  expect([texts(1), texts(null)]).toEqual([found, unsourced]);
});

test("a number from the task is no claim", async () => {
  expect((await claimsIn("The top 5 hold 11", "Find the top 5")).map(({ text }) => text)).toEqual([
    "11",
  ]);
});

test("code, formulas and links stay as they are written", async () => {
  const note = "296.5, `296.5`, $x = 296.5$, [296.5](a), $8 and $6";
  expect(
    annotate(note, await claimsIn(note), (cell) => `c${cell}`).replace(/ title="[^"]*"/g, ""),
  ).toBe("[296.5](#c1), `296.5`, $x = 296.5$, [296.5](a), $<mark>8</mark> and $<mark>6</mark>");
});
