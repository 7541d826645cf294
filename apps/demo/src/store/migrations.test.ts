import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { validateTrajectory } from "@benchwork/atif-export";
import { Kysely, Migrator } from "kysely";
import { describe, expect, test } from "vitest";
import { entrySchema } from "../../../../packages/notebook-session/src/record/entries.ts";
import { postgresDatabases } from "../testing/postgres.ts";
import { bareVenv, demoFile, handleOf, shownBy, tempDir, testDemo } from "../testing/setup.ts";
import { MIGRATIONS } from "./migrations.ts";
import { postgresDialect } from "./postgres.ts";
import { sqliteDialect } from "./sqlite.ts";

const TABLES =
  "sessions branches checkpoints cells figures outputs displayUpdates messages turns registryState";

/** Opens the fixture itself, or its rows in a PostgreSQL database of the same format. */
async function openFixture(format, url) {
  const dataDir = tempDir();
  const file = join(dataDir, "demo.db");
  copyFileSync(demoFile(`fixtures/format-${format}.db`), file);
  if (url) {
    const from = new Kysely({ dialect: sqliteDialect(file) });
    const to = new Kysely({ dialect: postgresDialect(url, "") });
    await new Migrator({ db: to, provider: { getMigrations: () => MIGRATIONS } }).migrateTo(format);
    const present = (await from.introspection.getTables()).map(({ name }) => name);
    for (const table of TABLES.split(" ").filter((name) => present.includes(name))) {
      const rows = await from.selectFrom(table).selectAll().execute();
      await to.insertInto(table).values(rows).execute();
    }
    await Promise.all([from.destroy(), to.destroy()]);
  }
  const demo = await testDemo({ db: url ?? file, dataDir });
  const app = handleOf(demo.sessions.get(demo.sessions.list()[0].id));
  const { entries } = app.notebook.history;
  expect(entries.map((entry) => entrySchema.parse(entry))).toEqual(entries);
  const trajectory = await app.notebook.trajectory();
  expect(validateTrajectory(trajectory, { strict: true }).findings).toEqual([]);
  return { ...app, demo, trajectory };
}

describe.each([
  ["a SQLite file", () => undefined],
  ["PostgreSQL", postgresDatabases()],
])("in %s", (_, locate) => {
  test("format 0001 opens whole, and goes back by replay", async (context) => {
    const app = await openFixture("0001", await locate(context));
    const { demo, session, notebook, trajectory } = app;
    expect(await app.view()).toMatchObject({
      numbers: [1, 2, 3, 4, 7],
      branches: [{ cellCount: 5 }, { id: "medians", cellCount: 5 }],
      bindings: { python: { language: "python" } },
    });
    expect(await app.exported("markdown")).toMatch(/sample-tides.csv.*sha256:caa5654f/s);
    expect(await app.exported("python")).toMatch(/Northgate {2}4.10 m.*<svg.*KeyError/s);
    expect(session.questions.list()).toMatchObject([{ answer: { ok: true, citations: [] } }]);
    expect(trajectory.steps).toHaveLength(23);

    writeFileSync(join(notebook.workspace, "sample-tides.csv"), "harbour,high_m,low_m\nA,3,1");
    await session.useRuntime("python", (await demo.runtimes.enable(bareVenv())).envId);
    expect((await notebook.revert("k1")).problems).toEqual([
      "No snapshot was taken at that point.",
    ]);
    expect((await notebook.replay()).replayed).toBe(4);
    expect(shownBy(await notebook.run("means"))).toBe("{'A': 2.0}");
  });

  test("format 0002 opens whole", async (context) => {
    const app = await openFixture("0002", await locate(context));
    const { session, notebook, trajectory } = app;
    const { history } = notebook;
    const shown = async () =>
      (await notebook.cells()).map((cell) => shownBy(cell) || cell.code.slice(0, 9));
    const cited = () => history.branch.citations.map(({ name }) => name);
    expect(history.settings).toMatchObject({ title: "Tides", runtimeSession: session.id });
    expect(await shown()).toEqual(["# Depths", "'before'", "A note", "42", "It is **4"]);
    expect(cited()).toEqual(["t.csv"]);
    // The fourth revision was refused, and notes had no number.
    expect(history.checkpoints.map(({ state }) => state.lastCell)).toEqual([2, 4, 2, 2]);
    expect([...history.branches.values()].map(({ state }) => state.lastCell)).toEqual([4, 5]);

    expect((await session.agent.view()).task).toMatchObject({
      text: "Double the depth",
      state: "done",
    });
    expect(session.questions.list()).toMatchObject([
      {
        calls: [{ name: "read", result: { isError: false } }],
        answer: { prose: "t.csv:2 has Saltmere." },
      },
      { text: "Which files are there?", answer: { truncated: true } },
    ]);
    expect(trajectory.final_metrics.total_prompt_tokens).toBe(600);
    expect(trajectory.steps.find((step) => step.reasoning_content === "Twice 21.")).toMatchObject({
      message: "I will double it.",
      observation: { results: [{ extra: { cell: 6 } }, { subagent_trajectory_ref: [{}] }] },
    });

    await notebook.undo();
    expect(await shown()).toEqual(["# Depths", "'after'", "A note", "depth = 0"]);
    expect(cited()).toEqual(["t.csv", "out.txt"]);
    await notebook.openBranch("other");
    expect((await shown()).slice(1)).toEqual([
      "'before'",
      "A note",
      expect.stringMatching(/on the fork.*ZeroDiv/s),
    ]);
  });
});
