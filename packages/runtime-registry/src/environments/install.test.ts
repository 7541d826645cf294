import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cran, wheel } from "../testing/repositories.ts";
import {
  boundSession,
  heldCell,
  lendPip,
  NEEDS_PIP,
  NEEDS_TOOLS,
  NO_PIP,
  output,
  PYTHON,
  R,
  scratch,
  setup,
  TOOLS,
  textOf,
  write,
} from "../testing/setup.ts";
import { parseSpecs, pipSpec, splitPackageList } from "./specs.ts";

const pairs = (packages) => packages.map(({ name, version }) => `${name} ${version}`).sort();

describe("pip", () => {
  test("installs only once authorized, into the venv alone, and reports the difference", async ({
    skip,
  }) => {
    skip(NO_PIP, NEEDS_PIP);
    const wheels = wheel(wheel(scratch(), "tiny_pkg", "0.1.0"), "tiny_pkg", "0.2.0");
    const { session, registry, python, dir } = await boundSession({
      pipIndexUrl: false,
      pipFindLinks: [wheels],
      childEnv: { PIP_TARGET: join(wheels, "astray") },
    });
    lendPip(python);
    write(join(dir, "a/pip.conf"), `[install]\ntarget = ${wheels}/astray`);
    expect(await session.install("python", ["--bad"])).toMatchObject({
      code: "INSTALL_NOT_AUTHORIZED",
      log: "",
      target: { runtimeId: python },
    });
    await registry.authorize(python);
    expect(await session.install("python", ["--bad"])).toMatchObject({
      code: "INVALID_PACKAGE_SPEC",
    });
    expect(await session.uninstall("python", ["x"])).toMatchObject({
      code: "UNINSTALL_NOT_ALLOWED",
    });

    await session.run("python", "1");
    const phases = new Set();
    expect(
      await session.install("python", ["Tiny-Pkg=0.1"], {
        onProgress: ({ phase }) => phases.add(phase),
      }),
    ).toMatchObject({
      ok: true,
      method: "pip",
      fallbackUsed: false,
      needsRestart: false,
      changes: [{ name: "tiny_pkg", after: "0.1.0" }],
    });
    expect([...phases]).toEqual(["waiting", "installing", "verifying"]);
    expect(textOf(await session.run("python", "import tiny_pkg; tiny_pkg.VERSION"))).toBe(
      "'0.1.0'",
    );
    expect(await session.install("python", ["tiny_pkg >= 0.2"])).toMatchObject({
      needsRestart: true,
      changes: [{ before: "0.1.0", after: "0.2.0" }],
    });
    expect(await session.install("python", ["absent"])).toMatchObject({
      code: "INSTALL_FAILED",
      changes: [],
      error: expect.stringContaining("absent"),
    });
    expect(await session.run("python", "1")).toMatchObject({ status: "ok" });
    expect(existsSync(join(wheels, "astray"))).toBe(false);
  });

  test("an install that waited for a cell is checked again", async () => {
    const { session, registry, python, dir } = await boundSession({ pipIndexUrl: false });
    await registry.authorize(python);
    const cell = heldCell(dir);
    const running = session.run("python", cell.code, cell);
    await cell.begun;
    const onProgress = () => registry.deauthorize(python).then(cell.release);
    expect(await session.install("python", ["x"], { onProgress })).toMatchObject({
      code: "INSTALL_NOT_AUTHORIZED",
      log: "",
    });
    expect(await running).toMatchObject({ status: "ok" });
  });

  test("a system Python under PEP 668 is refused", async ({ skip }) => {
    const system = "/usr/bin/python3";
    const marker =
      "import os; print(os.path.exists(os.path.dirname(os.__file__) + '/EXTERNALLY-MANAGED'))";
    skip(
      !existsSync(system) || output(system, "-c", marker) !== "True",
      "needs a system Python under PEP 668",
    );
    const { registry } = await setup({ pipIndexUrl: false });
    await registry.enable(system);
    await registry.authorize(system);
    expect(await registry.install(system, ["x"])).toMatchObject({
      code: "EXTERNALLY_MANAGED",
      log: "",
      error: expect.stringContaining("venv"),
    });
  });

  test.for([
    ["this Python", PYTHON],
    ["a conda Python", join(TOOLS, "bin/python")],
  ])("the listing of %s equals pip list, enabled or not", async ([, python], { skip }) => {
    skip(python !== PYTHON && !TOOLS, NEEDS_TOOLS);
    skip(NO_PIP, NEEDS_PIP);
    const { registry, dir } = await setup();
    const env = { HOME: join(dir, "home") };
    const expected = pairs(
      JSON.parse(
        execFileSync(
          python,
          ["-m", "pip", "list", "--format=json", "--disable-pip-version-check"],
          { env, cwd: dir, encoding: "utf8" },
        ),
      ),
    );
    expect(expected.length).toBeGreaterThan(0);
    expect(pairs(await registry.packages(python))).toEqual(expected);
    await registry.enable(python);
    expect(pairs(await registry.packages(python))).toEqual(expected);
  });
});

test("R installs into the consented library alone, and is judged by what is there afterwards", async ({
  skip,
}) => {
  skip(!TOOLS, NEEDS_TOOLS);
  const repository = scratch("rr-");
  const cranRepository = cran(repository, { tinyr: "answer <- function() 42" });
  const { registry, dir } = await setup({ cranRepository });
  const library = join(dir, "home/my lib");
  mkdirSync(library, { recursive: true });
  write(join(dir, "home/.Rprofile"), `.libPaths("${library}")\n`);
  expect(await registry.enable(R)).toMatchObject({ personalRLibraries: [library] });
  const session = registry.session("s");
  await session.bind("r", R);
  expect(await session.install("r", ["tinyr"])).toMatchObject({ code: "INSTALL_NOT_AUTHORIZED" });
  for (const wrong of [undefined, dir, join(TOOLS, "lib/R/library")]) {
    await expect(registry.authorize(R, { library: wrong })).rejects.toMatchObject({
      code: "INVALID_LIBRARY",
    });
  }
  expect(await registry.authorize(R, { library })).toMatchObject({ installLibrary: library });

  expect(await session.install("r", ["tinyr"])).toMatchObject({
    ok: true,
    method: "cran",
    changes: [{ name: "tinyr", after: "0.1.0" }],
  });
  expect(textOf(await session.run("r", "tinyr::answer(); cat(find.package('tinyr'))"))).toBe(
    `[1] 42\n${library}/tinyr`,
  );
  const installed = await session.run(
    "r",
    "p <- installed.packages(); cat(paste(p[, 'Package'], p[, 'Version']), sep = '\\n')",
  );
  expect(pairs(await registry.packages(R))).toEqual(textOf(installed).trim().split("\n").sort());

  cran(repository, { tinyr: "not R (" }, "0.2.0");
  expect(await session.install("r", ["tinyr", "unknown"])).toMatchObject({
    code: "INSTALL_FAILED",
    changes: [],
    error: expect.stringContaining("tinyr, unknown"),
  });
  rmSync(join(dir, "home/.Rprofile"));
  expect(await session.install("r", ["tinyr"])).toMatchObject({ code: "INVALID_LIBRARY", log: "" });
  await registry.deauthorize(R);
  expect((await registry.enablement()).r).toEqual({
    enabled: { [R]: true },
    installAuthorized: {},
    installLibraries: {},
  });
});

describe("specs", () => {
  test.for([
    "",
    "-r x",
    "--pre",
    "https://example.org/a",
    "a @ file:///a",
    "./a",
    "a/b",
    "C:\\a",
    "a.whl",
    "a-1.tar.gz",
    "a\nb",
    "a\n",
    "a\0",
    "a b",
    "a;b",
    "c::a",
    "a[url=x]",
    "a>=",
    "a".repeat(201),
    7,
  ])("refuses %j", (spec) =>
    expect(() => parseSpecs([spec], "python")).toThrow(
      expect.objectContaining({ code: "INVALID_PACKAGE_SPEC" }),
    ),
  );

  test.for([
    ["numpy, pandas,scipy  polars,", ["numpy", "pandas", "scipy", "polars"]],
    ["x >= 1.0, <2 y[a, b] ~= 3 3to2", ["x >= 1.0, <2", "y[a, b] ~= 3", "3to2"]],
    ["\ufeff# pinned\r\na==1.0  # why\r\n\r\nb \\\r\n  >=2\r\n", ["a==1.0", "b >=2"]],
    ['%pip install "a>=1" b', ["a>=1", "b"]],
    ["-r more.txt\na ; os_name == 'nt'\nb 1.0", ["-r more.txt", "a ; os_name == 'nt'", "b 1.0"]],
    [" , ", []],
  ])("splits %j", ([text, specs]) => expect(splitPackageList(text)).toEqual(specs));

  test("reads what people type", () => {
    const specs = parseSpecs(
      [" a.b_c [x, y] >= 1.2 , <2 ", "a=1.2", "a=1.*", "a==1.0rc1", "a~=2.1"],
      "python",
    );
    expect(specs.map(pipSpec)).toEqual([
      "a.b_c[x,y]>=1.2,<2",
      "a==1.2.*",
      "a==1.*",
      "a==1.0rc1",
      "a~=2.1",
    ]);
  });
});
