import { appendFileSync, cpSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test, vi } from "vitest";
import { createFolderStore, createMemoryStore, listSessions, openNotebook } from "../index.ts";
import { exported, open, places, scratch, shownBy, testNotebook, until } from "../testing/setup.ts";
import { storeSuite } from "../testing/store-suite.ts";

storeSuite("the memory store", createMemoryStore);
storeSuite("the folder store", () => createFolderStore(scratch()));

async function saved() {
  const { notebook, where, root } = await testNotebook();
  await notebook.note("kept");
  await notebook.close();
  return { where, record: join(root, "notebooks/s/record.jsonl") };
}

test("a line that a kill cut short is as if it had not been begun", async () => {
  const { where, record } = await saved();
  appendFileSync(record, '{"type":"cell","co');
  const notebook = await openNotebook(where);
  await notebook.note("next");
  await notebook.close();
  expect((await (await open(where)).cells()).map(({ code }) => code)).toEqual(["kept", "next"]);
  expect(statSync(record).mode & 0o077).toBe(0);
});

test.for([
  ["damaged_record", (text) => text.replace('"type":"cell"', '"type":"cel')],
  ["damaged_record", (text) => text.replace(/\n.*/, "")],
  ["newer_format", (text) => text.replace('"format":1', '"format":2')],
])("%s is refused, listed and left untouched", async ([code, change]) => {
  const { where, record } = await saved();
  const changed = change(readFileSync(record, "utf8"));
  writeFileSync(record, changed);
  await expect(openNotebook(where)).rejects.toMatchObject({
    code,
    message: expect.stringContaining(record),
  });
  expect(await listSessions(createFolderStore(join(record, "../..")))).toMatchObject([
    { id: "s", error: expect.any(String) },
  ]);
  expect(readFileSync(record, "utf8")).toBe(changed);
});

test("while the store fails, a result waits in memory and nothing new begins", async () => {
  const store = createMemoryStore();
  const { notebook } = await testNotebook({ store });
  const full = Object.assign(new Error("no space"), { code: "ENOSPC", syscall: "write" });
  let failing;
  const onStart = () => (failing = vi.spyOn(store, "append").mockRejectedValue(full));
  expect(shownBy(await notebook.run("6 * 7", { onStart }))).toBe("42");
  expect(notebook.unsaved).toContain("no space");
  expect(await exported(notebook, "markdown")).toContain("42");
  await expect(notebook.run("1")).rejects.toMatchObject({ code: "store_unwritable" });
  failing.mockRestore();
  await until(() => expect(notebook.unsaved).toBeUndefined());
  expect((await store.read("s")).at(-1)).toMatchObject({ type: "result", status: "ok" });
});

test("a record of format 1 opens whole", async () => {
  const { root, workspace } = places();
  cpSync(
    fileURLToPath(new URL("../../fixtures/format-1", import.meta.url)),
    join(root, "notebooks/s"),
    { recursive: true },
  );
  const notebook = await open({ root, workspace, session: "s" });
  expect((await notebook.cells()).map((cell) => [cell.number, cell.code, shownBy(cell)])).toEqual([
    [1, "x = 1", ""],
    [4, "print(x + 1)", "2"],
    [5, "It is 2.", ""],
  ]);
  expect(JSON.stringify(await notebook.trajectory())).toMatch(
    /x = 99.*Reverted s to k1.*print\(y\)/,
  );
});
