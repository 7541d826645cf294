import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { expect, test } from "vitest";
import { PACKAGE } from "./testing/setup.ts";

const ORDER = [
  ...["shapes", "errors.ts", "text.ts", "callbacks.ts", "drivers.ts"],
  ...["machine", "discovery", "grants", "environments", "kernels", "sessions"],
  ...["registry.ts", "surfaces", "index.ts", "cli.ts"],
];

test("each layer imports only the layers before it", () => {
  const source = join(PACKAGE, "src");
  const rankOf = (file) => ORDER.indexOf(file.split(sep)[0]);
  const files = readdirSync(source, { recursive: true }).filter(
    (file) => file.endsWith(".ts") && !/^testing|\.test\.ts$/.test(file),
  );
  const upward = files.flatMap((file) =>
    [...readFileSync(join(source, file), "utf8").matchAll(/"(\.[^"]*\.ts)"/g)]
      .filter(([, target]) => rankOf(join(dirname(file), target)) > rankOf(file))
      .map(([, target]) => `${file} imports ${target}`),
  );
  expect(files.filter((file) => rankOf(file) === -1)).toEqual([]);
  expect(upward).toEqual([]);
});
