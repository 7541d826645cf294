import * as fc from "fast-check";
import { expect, test } from "vitest";
import { capForModel, extractFinalAssistantText } from "./index.ts";

const bytes = (text: string) => Buffer.byteLength(text);

test("keeps as much as fits beside the notice", () => {
  expect(capForModel("a".repeat(100), 60)).toEqual({
    shown: `${"a".repeat(21)}\n\n[Output truncated: 79 bytes omitted.]`,
    bytesTotal: 100,
    bytesShown: 21,
    truncated: true,
  });
  expect(capForModel("😀".repeat(20), 50, null, "tail").shown).toBe(
    "[Output truncated: 72 bytes omitted.]\n\n😀😀",
  );
  expect(capForModel("a".repeat(100), 80, "/p").shown).toBe(
    `${"a".repeat(12)}\n\n[Output truncated: 88 bytes omitted. Full output preserved at /p.]`,
  );
});

test("takes 0 and Infinity, and refuses other odd caps", () => {
  expect(capForModel("abc", 0).shown).toBe("");
  expect(capForModel("abc", 0, null, "tail").shown).toBe("");
  expect(capForModel("a".repeat(1e5), Number.POSITIVE_INFINITY).truncated).toBe(false);
  expect(bytes(capForModel("a".repeat(1e5)).shown)).toBe(51_200);
  for (const cap of [-1, 1.5, Number.NaN])
    expect(() => capForModel("abc", cap)).toThrow(RangeError);
});

/** The rules followed literally: try each form of notice, and each length from the longest down. */
function slowCap(input: string, cap: number, path: string | null, keep: "head" | "tail") {
  const text = input.toWellFormed();
  if (bytes(text) <= cap) return text;
  const points = Array.from(text);
  for (const where of [...(path ? [` Full output preserved at ${path}.`] : []), "", null]) {
    for (let count = points.length; count >= 0; count--) {
      const kept = (
        keep === "head" ? points.slice(0, count) : points.slice(points.length - count)
      ).join("");
      const notice =
        where === null
          ? []
          : [`[Output truncated: ${bytes(text) - bytes(kept)} bytes omitted.${where}]`];
      const shown = (keep === "head" ? [kept, ...notice] : [...notice, kept]).join("\n\n");
      if (bytes(shown) <= cap) return shown;
    }
  }
  throw new Error("the empty text always fits");
}

test("agrees with a literal reading of the rules on random Unicode", () => {
  const unit = fc.constantFrom("a", "\n", "é", "漢", "😀", "\uFEFF", "\ud83d", "\ude00");
  fc.assert(
    fc.property(
      fc.string({ unit, maxLength: 120, size: "max" }),
      fc.nat(160),
      fc.constantFrom(null, "/p", "/résumé/answer.md"),
      fc.constantFrom("head" as const, "tail" as const),
      (text, cap, path, keep) => {
        const result = capForModel(text, cap, path, keep);
        expect(result.shown).toBe(slowCap(text, cap, path, keep));
        expect(result.bytesShown).toBe(
          bytes(result.shown.replace(/\n\n\[Output.*\]$|^\[Output.*\]\n\n/, "")),
        );
        expect(result.truncated).toBe(bytes(text) > cap);
      },
    ),
    { seed: 1, numRuns: 1500 },
  );
});

test("the final text comes from the last assistant message alone", () => {
  const remark = { role: "assistant", content: "Let me look." };
  const parts = [
    { type: "text", text: "a" },
    { type: "thinking", text: "x" },
    { type: "text", text: "b" },
  ];
  expect(
    extractFinalAssistantText([
      remark,
      { role: "assistant", content: parts },
      { role: "user", content: "?" },
    ]),
  ).toBe("ab");
  expect(extractFinalAssistantText([remark, { role: "assistant", content: [] }])).toBe("");
  expect(extractFinalAssistantText([remark])).toBe("Let me look.");
  expect(extractFinalAssistantText([])).toBe("");
});
