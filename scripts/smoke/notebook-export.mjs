import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";

export default async ({ load, bin }) => {
  const { exportHistory, verifyBundle } = await load();
  const cell = { branchId: "s", revision: 1, code: "print(1)", error: "\x1b[31mE: boom\x1b[0m" };
  const history = { sessionId: "s", cells: [cell] };
  const { data, filename } = await exportHistory(history);
  assert.equal(verifyBundle(data).ok, true);

  writeFileSync("history.json", JSON.stringify(history));
  await bin(["export", "history.json"]);
  assert.ok(readFileSync(filename).equals(data));
};
