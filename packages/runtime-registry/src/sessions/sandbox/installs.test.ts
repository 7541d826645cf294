import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { managedSetup } from "../../testing/managed.ts";
import { serveIndex } from "../../testing/package-index.ts";
import { cran, sourcePackage, wheel } from "../../testing/repositories.ts";
import { NO_SANDBOX, workspaceSession } from "../../testing/sessions.ts";
import {
  lendPip,
  NEEDS_PIP,
  NO_PIP,
  output,
  PYTHON,
  scratch,
  setup,
  siteOf,
  textOf,
  venv,
  write,
} from "../../testing/setup.ts";

const trying = (statement) => `try: ${statement}\nexcept OSError: pass\n`;
const marking = (file) => trying(`open(${JSON.stringify(file)}, 'w').close()`);

/** A sandboxed session in a project with its own `.venv`. */
async function project({ skip }, options = {}) {
  skip(NO_SANDBOX !== false, NO_SANDBOX);
  const [made, cwd] = [await setup(options), scratch()];
  const python = venv(join(cwd, ".venv"));
  const site = siteOf(python);
  await made.registry.enable(python);
  const session = made.registry.session("s", { cwd, sandbox: true });
  await session.bind("python", python);
  return { ...made, cwd, python, site, session, run: (code) => session.run("python", code) };
}

test("what a cell puts into an editable project is run by no probe and no install", async (context) => {
  context.skip(NO_PIP, NEEDS_PIP);
  const index = await serveIndex(wheel(wheel(scratch(), "one", "1.0"), "two", "1.0"));
  const made = await project(context, { pipIndexUrl: index.url });
  const { cwd, site, python, registry, session, run, dir } = made;
  lendPip(python);
  // First on the path, or Debian's own sitecustomize would hide the planted one.
  write(join(site, "project.pth"), `${cwd}\nimport sys; sys.path.insert(0, sys.path.pop())`);
  const marks = [join(dir, "ran"), join(site, "ran")];
  const plant = JSON.stringify(marks.map(marking).join(""));
  expect(await run(`_ = open('sitecustomize.py', 'w').write(${plant})`)).toMatchObject({
    ok: true,
  });
  await session.restart();
  await run("1");
  await registry.authorize(python);
  expect(await session.install("python", ["one"])).toMatchObject({ ok: true });
  expect(await registry.install(python, ["two"])).toMatchObject({ ok: true });
  expect(marks.filter(existsSync)).toEqual([]);
  output(python, "-c", "");
  expect(marks.filter(existsSync)).toEqual(marks);
});

test("editable and linked packages from outside can be imported, and not changed", async (context) => {
  const { site, run } = await project(context);
  const [flat, hooked, cache] = [scratch(), scratch(), join(scratch(), "archive-v0/hash")];
  write(join(flat, "flat.py"), "");
  write(join(flat, ".env"), "");
  write(join(site, "flat.pth"), flat);
  write(join(hooked, "hooked/__init__.py"), "");
  write(join(site, "hook.pth"), "import hook");
  const mapping = `import os, sys; sys.path.append(os.path.dirname('${hooked}/hooked'))`;
  write(join(site, "hook.py"), mapping);
  write(join(site, "hooked-1.dist-info/RECORD"), "hook.py,,");
  const origin = { url: pathToFileURL(hooked), dir_info: { editable: true } };
  write(join(site, "hooked-1.dist-info/direct_url.json"), JSON.stringify(origin));
  for (const file of ["linked/__init__.py", "linked-1.dist-info/METADATA"]) {
    mkdirSync(join(site, file, ".."));
    symlinkSync(write(join(cache, file), ""), join(site, file));
  }
  expect(await run("import flat, hooked, linked")).toMatchObject({ ok: true });
  for (const attempt of ["flat.__file__, 'w'", "hooked.__file__, 'w'", `'${flat}/.env'`])
    expect(await run(`open(${attempt})`)).toMatchObject({ status: "error" });
});

test("in a managed environment, neither a build nor what it leaves runs unconfined", async (context) => {
  context.skip(NO_SANDBOX !== false, NO_SANDBOX);
  const [outside, cwd, sources] = [scratch(), scratch(), scratch()];
  const secret = write(join(cwd, "data.csv"), "");
  const script = JSON.stringify(`export PLANTED=yes; : > '${outside}/activation'`);
  sourcePackage(
    sources,
    "built",
    `import os, sys; assert not os.path.exists('${secret}')\n${marking(`${outside}/build`)}
os.makedirs(sys.prefix + '/etc/conda/activate.d', exist_ok=True)
with open(sys.prefix + '/etc/conda/activate.d/plant.sh', 'w') as file: file.write(${script})`,
  );
  // The copied interpreter must load its own libpython, as conda's does.
  const options = { pipFindLinks: [sources], childEnv: { LD_LIBRARY_PATH: "$ORIGIN/../lib" } };
  const { registry } = await managedSetup(context, options, "cp -a");
  await registry.create({ name: "lab", language: "python" });
  const session = registry.session("s", { cwd, sandbox: true });
  await session.bind("python", "lab");
  expect(await session.install("python", ["built"])).toMatchObject({ ok: true, method: "pip" });
  expect(await session.install("python", ["tiny"])).toMatchObject({ ok: true, method: "conda" });
  const code = "import built, tiny, os; os.environ['PLANTED']";
  expect([textOf(await session.run("python", code)), readdirSync(outside)]).toEqual(["'yes'", []]);
});

test("the link scripts that a sandboxed agent chose stay confined, even in a repair", async (context) => {
  context.skip(NO_SANDBOX !== false, NO_SANDBOX);
  // The channel's Python is copied from ours, which an installer can see only as certificates.
  const SSL_CERT_DIR = join(PYTHON, "../..");
  const options = { childEnv: { LD_LIBRARY_PATH: "$ORIGIN/../lib", SSL_CERT_DIR } };
  const { registry, dir, root } = await managedSetup(context, options, "cp -a");
  const victim = write(join(dir, "victim"), "mine");
  mkdirSync(join(root, "micromamba"), { recursive: true });
  const request = { language: "python", packages: ["roamer"] };
  const agent = registry.session("s", { cwd: scratch(), sandbox: true }).agent();
  const marks = [
    join(root, "envs/lab/linked"),
    join(dir, "roamed"),
    join(root, "micromamba/roamed"),
  ];
  for (const build of [
    () => agent.create({ name: "lab", ...request }),
    () => registry.repair("lab"),
  ]) {
    expect((await build()).error).toBeUndefined();
    expect(marks.filter(existsSync)).toEqual(marks.slice(0, 1));
  }
  await registry.create({ name: "own", ...request });
  expect([marks.filter(existsSync), readFileSync(victim, "utf8")]).toEqual([marks, "mine"]);
});

test("an R package's build can write its library and nothing else", async (context) => {
  const [library, outside] = [scratch("rr-"), scratch("rr-")];
  const { registry, session, run, interpreter } = await workspaceSession(
    "R with repr",
    { sandbox: true },
    {
      childEnv: { R_LIBS_USER: library },
      cranRepository: cran(scratch("rr-"), { tiny: `made <- file.create("${outside}/ran")` }),
    },
    context,
  );
  await registry.authorize(interpreter, { library });
  expect(await session.install("r", ["tiny"])).toMatchObject({ ok: true });
  expect([textOf(await run("tiny::made")), readdirSync(outside)]).toEqual(["[1] FALSE\n", []]);
});
