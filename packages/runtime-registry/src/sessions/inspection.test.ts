import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { workspaceSession } from "../testing/sessions.ts";
import { textOf, write } from "../testing/setup.ts";

/** Each row is a cell, the names that it reads, and those that it writes. */
const PYTHON = [
  ["rows = [3, 1]; n = 0", "", "n rows"],
  ["table = {'rows': rows}", "rows", "table"],
  ["sorted(rows), len(table)", "rows table", ""],
  ["table['rows'].append(2)", "rows table", "rows table"],
  ["def scaled(x): return x * n", "", "scaled"],
  ["[scaled(each) for each in rows]", "n rows scaled", ""],
  ["n = 2\nscaled(1)", "scaled", "n"],
  ["if not n: n = 5", "n", ""],
  ["lazy = iter(rows)", "rows", "lazy"],
  ["next(lazy)", "lazy", "lazy"],
  ["m = 1\nn = missing", "", "m"],
  ["def show(text): return eval(text)", "", "show"],
  ["show('m + 1')", "m show", ""],
  ["del m", "m", "m"],
  ["import random; random.seed(1)", "", "<random> random"],
  ["random.random()", "<random> random", "<random>"],
  ["import os; os.environ['A'] = 'b'", "", "<settings> os"],
];
const LIBRARIES = [
  ["import numpy as np, pandas as pd", "", "np pd"],
  ["grid = np.zeros((3, 3)); big = np.zeros(10**6)", "np", "big grid"],
  ["row = grid[1]", "grid", "row"],
  ["row += 1", "grid row", "grid row"],
  ["big.sum()", "big", ""],
  ["big[7] = 1", "big", "big"],
  ["df = pd.DataFrame({'a': [1, None], 's': ['x', 'y']})", "pd", "df"],
  ["df.groupby('s').a.sum(), df.describe(), df.s.str.upper(), df.loc[0]", "df", ""],
  ["df.dropna(inplace=True)", "df", "df"],
  ["limit = 0", "", "limit"],
  ["%time found = df.query('a > @limit')", "df limit", "found"],
  ["pd.options.display.precision = 2", "pd", "<settings>"],
];
const R = [
  ["x <- c(1, 2); n <- 1", "", "n x"],
  ["scaled <- function(v, by = n) { x <- 0; v * by }", "", "scaled"],
  ["x[1] <- 5", "x", "x"],
  ["n <- 2; scaled(1)", "scaled", "n"],
  ["tally <- new.env(); tally$n <- 0; same <- tally", "", "same tally"],
  ["ls(tally); matrix(1:4, 2)[, 1]", "tally", ""],
  ["same$n <- 1", "same tally", "same tally"],
  ["set.seed(1)", "", "<random>"],
  ["runif(1)", "<random>", "<random>"],
  ["options(digits = 3)", "", "<settings>"],
  ["rm(x)", "x", "x"],
];

test.for([
  ["bare Python", PYTHON],
  ["IPython", PYTHON],
  ["IPython", LIBRARIES],
  ["bare R", R],
])("%s tells what each cell read and wrote (%#)", async ([driver, rows], context) => {
  const { session } = await workspaceSession(driver, {}, {}, context);
  const found = [];
  for (const [code] of rows) {
    const language = rows === R ? "r" : "python";
    const { reads, writes } = (await session.run(language, code, { trackEffects: true })).effects;
    const own = reads.filter((name) => name !== "<settings>");
    found.push([code, own.sort().join(" "), writes.sort().join(" ")]);
  }
  expect(found).toEqual(rows);
});

test("tracking and listing leave an R promise unforced", async (context) => {
  const { session, run } = await workspaceSession("bare R", {}, {}, context);
  await run("n <- 1; delayedAssign('late', n); data(women)");
  await session.run("r", "n <- 2", { trackEffects: true });
  expect((await session.variables("r")).at(-1)).toMatchObject({ name: "women", shape: [15, 2] });
  expect(textOf(await run("n <- 3; late"))).toBe("[1] 3\n");
});

test("files are told apart by how they were opened", async () => {
  const { session, cwd } = await workspaceSession("bare Python");
  for (const name of ["in/1.csv", "out.csv", "helper.py"]) write(join(cwd, name), "1");
  const code = "import helper\nopen('out.csv', 'w').write(open(f'in/{1}.csv').read())";
  expect((await session.run("python", code, { trackEffects: true })).effects).toMatchObject({
    opened: ["helper.py", "in/1.csv"],
    named: ["out.csv"],
  });
});

test.for([
  [
    "IPython",
    "python",
    `import pandas as pd
class Nosy(list):
    def __getattribute__(self, name): print(name); raise SystemExit
    __len__ = __iter__ = __hash__ = __repr__ = lambda self: open('ran', 'w')
nosy = Nosy(); df = pd.DataFrame({'a': [1.5]})`,
    "float64",
  ],
  [
    "bare R",
    "r",
    "length.nosy <- function(x) file.create('ran'); nosy <- structure(list(), class = 'nosy'); df <- data.frame(a = 1.5)",
    "numeric",
  ],
])(
  "%s lists variables without running their code",
  async ([driver, language, code, type], context) => {
    const { session } = await workspaceSession(driver, {}, {}, context);
    expect(await session.variables(language)).toEqual([]);
    expect((await session.run(language, code, { trackEffects: true })).jupyterOutputs).toEqual([]);
    const variables = await session.variables(language);
    expect(variables).toHaveLength(3);
    expect(variables.find(({ name }) => name === "df")).toMatchObject({
      shape: [1, 1],
      columns: [{ name: "a", type }],
    });
    expect(readdirSync(session.cwd)).toEqual([]);
  },
);
