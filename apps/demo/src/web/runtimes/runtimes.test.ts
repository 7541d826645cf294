import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startJupyter } from "../../../../../packages/runtime-registry/src/testing/jupyter-server.ts";
import { serveIndex } from "../../../../../packages/runtime-registry/src/testing/package-index.ts";
import {
  condaChannel,
  condaPython,
  cran,
  pythonModule,
  wheel,
} from "../../../../../packages/runtime-registry/src/testing/repositories.ts";
import {
  NEEDS_PIP,
  NEEDS_TOOLS,
  NO_PIP,
  PYTHON,
  TOOLS,
  venv,
  write,
} from "../../../../../packages/runtime-registry/src/testing/setup.ts";
import { openPage } from "../../testing/browser.ts";
import { condaProgram, handleOf, onPath, shownBy, tempDir } from "../../testing/setup.ts";

async function openRuntimes(context, registry, startFolder = tempDir()) {
  const app = await openPage(context, { registry, startFolder });
  const session = await app.demo.sessions.create();
  const { run } = handleOf(session);
  const cardOf = (text) => app.page.getByRole("listitem").filter({ hasText: text });
  const install = async (name) => {
    await app.page.getByLabel("Packages to install").fill(name);
    await app.press("Install");
  };
  return { ...app, session, run, cardOf, install };
}

test("a workspace's venv is enabled, bound, installed into and disabled", async (context) => {
  context.skip(NO_PIP, NEEDS_PIP);
  const sources = { pipIndexUrl: false, pipFindLinks: [wheel(tempDir(), "tiny_pkg", "1.0")] };
  const { page, session, run, press, see, review, cardOf, install } = await openRuntimes(
    context,
    sources,
  );
  venv(join(session.workspace.path, ".venv"));
  await press("Runtimes");
  const card = cardOf(".venv");
  await see("Not enabled", card);
  await press("Enable", card);
  await press("Use it", card);
  await see("Used by this session", card);
  await review("runtimes");

  await press("Packages", card);
  await press("Authorise installs");
  await install("--upgrade");
  await page.getByRole("dialog").locator(".notice.bad").waitFor();
  await install("tiny_pkg");
  await see(/^tiny.pkg 1\.0/, page.getByRole("dialog"));
  await review("runtimes-packages");
  await page.keyboard.press("Escape");
  const cell = await run("import tiny_pkg");
  expect(cell).toMatchObject({
    status: "ok",
    target: { runtimeId: expect.stringContaining(".venv") },
  });

  wheel(sources.pipFindLinks[0], "tiny_pkg", "2.0");
  await press("Packages", card);
  await install("tiny_pkg >= 2");
  await see(/changed tiny.pkg from 1.0 to 2.0/);
  await review("runtimes-upgrade");
  await press("Replay this session");
  await see("Replayed 1 of 1 cells.");
  expect((await run("1")).kernelId).not.toBe(cell.kernelId);
  await press("Runtimes");
  await press("Restart it");
  await see("their variables are lost");
  await run("1");

  await press("Runtimes");
  await press("Disable", card);
  await see("This affects 1 session: 0 running a cell, 1 idle");
  await review("runtimes-disable");
  await press("Disable", page.getByRole("dialog"));
  await see("Not enabled", card);
  await press("Notebook");
  await see("The runtime changed, so the variables are lost.");
});

test("a project is added by its path, and installed into through the user's mirror", async (context) => {
  context.skip(NO_PIP, NEEDS_PIP);
  const [home, start, project, wheels] = [tempDir(), tempDir(), tempDir(), tempDir()];
  for (const name of ["acme", "beta", "gamma"]) wheel(wheels, name, "1.0");
  const index = await serveIndex(wheels, "me:secret");
  write(join(home, ".config/pip/pip.conf"), `[global]\nindex-url = ${index.url}`);
  const local = venv(join(start, "backend/.venv"));
  const python = venv(join(project, "services/api/.venv"));
  const { page, demo, press, see, review, cardOf, install } = await openRuntimes(
    context,
    { machine: { env: { HOME: home } } },
    start,
  );
  await demo.runtimes.enable(local);
  await press("Runtimes");
  await cardOf(local).waitFor();

  const form = page.getByRole("form", { name: "Add a runtime" });
  const add = async (path) => {
    await form.getByRole("textbox").fill(path);
    await press("Add");
  };
  await add(join(project, "typo"));
  await see("There is nothing at", form);
  await add(wheels);
  await see("There is no Python or R in", form);
  await add("/bin/sh");
  await see("Expected a folder, or a python or R program", form);
  await add(local);
  await see(/^Found Python [^,]*backend[^,]*$/, form);
  await add(`"${project}"`);
  await see(/Found Python .*api/, form);
  expect((await demo.runtimes.view()).suggested).toBe(local);
  await press("Enable", cardOf(python));
  for (const name of [/backend\/.venv/, /api\/.venv/])
    await page.getByRole("heading", { name }).waitFor();
  await review("runtimes-added");

  await press("Packages", cardOf(python));
  const dialog = page.getByRole("dialog");
  await see(`http://***@${index.host}/simple`, dialog);
  await press("Authorise installs");
  await install("stalled");
  await expect.poll(() => index.requests.join(), { timeout: 30_000 }).toContain("stalled");
  await review("runtimes-stalled");
  await press("Cancel", dialog);
  await see("was cancelled", dialog);
  await install("# ours\nacme >= 1.0  # pinned\n\nbeta, gamma");
  await see("installed acme 1.0, installed beta 1.0, installed gamma 1.0", dialog);
  await review("runtimes-mirror");
  expect(await dialog.getByRole("button", { name: /Uninstall/ }).count()).toBe(0);
  expect(await page.content()).not.toContain("secret");
  await press("Close");
  await press(`Forget ${project}`);
  await press("Forget");
  await form.getByText(project).waitFor({ state: "detached" });
});

test("an R package goes into the library that was authorised", async (context) => {
  const r = condaProgram(context, "R");
  const library = join(tempDir(), "library");
  mkdirSync(library);
  const { page, demo, run, press, see, cardOf, install } = await openRuntimes(context, {
    cranRepository: cran(tempDir(), { tinyr: "answer <- function() 42" }),
    childEnv: { R_LIBS_USER: library },
  });
  const { interpreterPath } = await demo.runtimes.enable(r);
  await press("Runtimes");
  await press("Packages", cardOf(interpreterPath));
  await page.getByLabel("Library folder").fill(library);
  await press("Authorise installs");
  await install("tinyr");
  await see(/^tinyr 0\.1\.0/);
  expect(shownBy(await run("tinyr::answer()", { language: "r" }))).toBe("[1] 42");
});

test("an environment is created, switched to, repaired and removed", async (context) => {
  context.skip(!onPath("micromamba"), "needs micromamba on PATH");
  const damage = 'cd "$PREFIX/conda-meta"; mv python-3*.json python-3.99.0-0.json';
  const channel = condaChannel(tempDir(), [
    condaPython(),
    { name: "pip" },
    { name: "tiny", files: pythonModule("tiny") },
    { name: "big", depends: ["tiny"] },
    { name: "slow", postLink: "sleep 60" },
    { name: "vandal", postLink: damage },
  ]);
  const { page, demo, session, press, see, review, cardOf, install } = await openRuntimes(context, {
    condaChannels: [channel],
    pipIndexUrl: false,
    defaultPackages: { python: ["python"] },
    // micromamba lists each new environment in the home folder.
    childEnv: { HOME: tempDir() },
  });
  const own = await demo.runtimes.enable(PYTHON);
  await session.useRuntime("python", own.envId);
  await press("Runtimes");
  await page.getByLabel("Environment name").fill("lab");
  const form = page.getByRole("form", { name: "Create an environment" });
  await see(channel, form);
  await page.getByLabel("Extra packages").fill("slow");
  await press("Create");
  await see("Create lab: Linked", form);
  await press("Cancel", form);
  await see("was cancelled", form);
  await page.getByLabel("Extra packages").fill("tiny >= 1.0, big, pip");
  await press("Create");
  await see("Created lab.", form);
  const fresh = await demo.sessions.create();
  expect((await fresh.notebook.run("1")).target.runtimeId).toBe(own.envId);
  expect((await demo.runtimes.view()).suggested).toBe(own.envId);
  const card = cardOf("envs/lab");
  await press("Switch to it", card);
  await see(/variables on Python .* are lost/);
  await press("Switch", page.getByRole("dialog"));
  await see("Used by this session", card);

  await press("Packages", card);
  await press("Uninstall pip");
  await see("cannot work without pip", page.getByRole("dialog"));
  await press("Uninstall tiny");
  await see("Nothing was removed, since these need tiny: big.");
  await review("runtimes-uninstall");
  await press("Uninstall all 2");
  await see("removed big, removed tiny");
  await install("vandal");
  await see("Needs repair", card);
  await press("Close");
  await review("runtimes-repair");
  await press("Repair", card);
  await see("Used by this session", card);

  await press("Remove", card);
  await press("Remove", page.getByRole("dialog"));
  await see("A session uses it", card);
  await session.useRuntime("python", own.envId);
  await press("Remove", card);
  await press("Remove", page.getByRole("dialog"));
  await card.waitFor({ state: "detached" });
  await see(/^Removed Python .*\(lab\)\.$/, form);
});

test("a Jupyter server is added, enabled, bound and forgotten", async (context) => {
  context.skip(!TOOLS, NEEDS_TOOLS);
  const { address, token, stop, kernelIds } = await startJupyter(TOOLS);
  onTestFinished(stop);
  const machine = { env: { JUPYTER_TOKEN: "", JUPYTER_TOKEN_LAB: token } };
  const { page, run, press, see, review, cardOf } = await openRuntimes(context, {
    machine,
  });
  const connect = async (typed, variable = "") => {
    await page.getByLabel("Server address").fill(typed);
    await page.getByLabel("Variable that holds the token").fill(variable);
    await press("Connect");
  };
  await press("Runtimes");
  await connect(`${address}/lab?token=${token}`);
  await see("it cannot hold a token");
  await connect(address, "PATH");
  await see("must start with JUPYTER");
  await connect(`${address}/lab`);
  await see("needs a token");
  await review("runtimes-server-refusing");
  await connect(address, "JUPYTER_TOKEN_LAB");

  const card = cardOf(`${address}/kernelspecs/python3`);
  await press("Enable", card);
  await press("Use it", card);
  await see("Used by this session", card);
  await review("runtimes-server");
  expect(await run("6 * 7")).toMatchObject({
    status: "ok",
    target: { runtimeId: `${address}/kernelspecs/python3` },
  });
  await press(`Forget ${address}`);
  await press("Forget");
  await card.waitFor({ state: "detached" });
  await expect.poll(kernelIds, { timeout: 30_000 }).toEqual([]);
});
