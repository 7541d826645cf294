import { expect, test } from "vitest";
import { listSessions, openNotebook } from "../index.ts";
import { exported, open, places, shownBy } from "./setup.ts";

const AWKWARD = "a\0b \ud800 é ' \" \u2028\r\n";
const event = (seq, text = AWKWARD) => ({ type: "event", seq, at: 1.5 + seq, branchId: "s", text });
const OUTPUTS = [{ output_type: "stream", name: "stdout", text: AWKWARD }];

/** What every store must do. `makeStore` gets the test's context, and gives an empty store. */
export function storeSuite(name, makeStore) {
  test(`${name} keeps entries and outputs exactly, and each session apart`, async (context) => {
    const store = await makeStore(context);
    const ids = ["s", "S", "../é x"];
    for (const id of ids) {
      const release = await store.claim(id);
      await store.append(id, event(0, id));
      await store.append(id, event(1), OUTPUTS);
      await release();
    }
    expect((await store.ids()).sort()).toEqual(ids.toSorted());
    expect(await store.read("S")).toEqual([event(0, "S"), event(1)]);
    expect([await store.outputs("S", 0), await store.outputs("S", 1)]).toEqual([[], OUTPUTS]);
    await store.delete("S");
    expect([await store.read("S"), await store.outputs("s", 1)]).toEqual([[], OUTPUTS]);
  });

  test(`${name} has one writer at a time`, async (context) => {
    const store = await makeStore(context);
    const release = await store.claim("s");
    await expect(store.claim("s")).rejects.toMatchObject({ code: "session_in_use" });
    await release();
    await (await store.claim("s"))();
  });

  test(`${name} gives a notebook back with its branches and variables`, async (context) => {
    const where = { ...places(), session: "s", store: await makeStore(context) };
    const first = await openNotebook(where);
    await first.run("x = 1");
    await first.checkpoint("start");
    await first.run("x = 2; print(x)");
    await first.fork("start", { name: "other" });
    await first.note("On the fork");
    const before = [await exported(first, "ipynb"), await first.trajectory()];
    await first.close();
    expect(await listSessions(where.store)).toMatchObject([
      { id: "s", workspace: where.workspace, cells: 2 },
    ]);

    const second = await open(where);
    expect([await exported(second, "ipynb"), await second.trajectory()]).toEqual(before);
    expect(shownBy(await second.run("x"))).toBe("1");
    await second.openBranch("s");
    expect(shownBy(await second.run("x"))).toBe("2");
  });
}
