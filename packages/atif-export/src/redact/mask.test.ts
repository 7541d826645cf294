import { expect, test } from "vitest";
import { createTrajectoryBuilder } from "../import/index.ts";
import { exportTrajectory } from "../index.ts";
import { imported } from "../testing/logs.ts";
import { expectStrictlyValid, message, tool, turn } from "../testing/records.ts";

const body = "Ab3".repeat(12);
const key = `ghp_${body}`;

test("an export masks every field, and before it cuts", () => {
  const records = {
    conversation: { id: "c" },
    messages: [
      message("m", 1, { content: `${"a ".repeat(20)}${key} ${"b".repeat(99)}`, extra: { key } }),
    ],
    turns: [
      turn("t", 2, {
        toolSteps: [tool({ rawArguments: `{"k":"${key}"}`, error: new Error(key) })],
      }),
    ],
  };
  const options = { notes: key, limits: { contentBytes: 110 } };
  const { trajectory, masked } = exportTrajectory(records, options);
  expect(expectStrictlyValid(trajectory)).not.toContain("Ab3");
  expect(masked).toBe(5);
  expect(exportTrajectory(records, { ...options, mask: false })).toMatchObject({
    trajectory: { notes: key },
    masked: 0,
  });
});

test.each([true, false])("an import keeps the digits and order of arguments; mask: %s", (mask) => {
  const text = `{"k":"${key}","${key}":12345678901234567891,"2":[1.0,"${key}"]}`;
  const builder = createTrajectoryBuilder({ mask });
  builder.addStep({ source: "agent" });
  builder.addCall({ id: "c", name: "f", arguments: text });
  for (const { trajectory, masked } of [builder.build(), builder.build()]) {
    expect(expectStrictlyValid(trajectory)).toContain(
      mask ? text.replaceAll(key, "[masked]") : text,
    );
    expect(masked).toBe(mask ? 3 : 0);
  }
});

test("a warning quotes no part of a key", async () => {
  const { warnings } = await imported([
    { role: "user", content: "Hi" },
    `"${"a ".repeat(15)}${key}"`,
  ]);
  expect(warnings[0]?.message).toContain("a [masked]");
});
