import { appendFileSync, existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { describeMachine } from "../../machine/machine.ts";
import { createTools } from "../../surfaces/tools/index.ts";
import { fakeMachine } from "../../testing/fake-machine.ts";
import { managedSetup } from "../../testing/managed.ts";
import { serveIndex } from "../../testing/package-index.ts";
import { cran, wheel } from "../../testing/repositories.ts";
import {
  lendPip,
  NEEDS_PIP,
  NEEDS_TOOLS,
  NO_PIP,
  output,
  R,
  scratch,
  setup,
  TOOLS,
  venv,
  write,
} from "../../testing/setup.ts";
import { Sources } from "./sources.ts";
import { UserSettings } from "./user-settings.ts";

const VENV = { language: "python", provenance: "user-own", kind: "venv", prefix: "/p/.venv" };
const MANAGED = { ...VENV, provenance: "agent-created", kind: "conda", prefix: "/envs/lab" };
const PIP = "/h/.config/pip/pip.conf";
const UV = "/h/.config/uv/uv.toml";
const RC = "/h/.condarc";
const PYPI = "https://pypi.org/simple default";
const ini = (name) => `[global]\nindex-url = https://${name}`;

async function preview({
  files = {},
  env = {},
  options = {},
  runtime = VENV,
  workspaces = [],
  platform = "linux",
}) {
  const machine = describeMachine(fakeMachine(platform, { HOME: "/h", ...env }, files));
  const { sources, ignoredSettings } = await new Sources(
    new UserSettings(machine, workspaces),
    options,
  ).preview(runtime);
  return [
    ...sources.map(({ location, origin }) => `${location} ${origin}`),
    ...ignoredSettings.map((setting) => `not ${setting.split(", which")[0]}`),
  ];
}

test.for([
  ["no settings", {}, [PYPI]],
  [
    "an absent folder given as an option, which is named",
    { files: { "/wheels/a.whl": "" }, options: { pipFindLinks: ["/wheels", "/weels"] } },
    [PYPI, "/wheels option", "/weels option", "not /weels"],
  ],
  [
    "a constraint, which is named as dropped",
    { env: { PIP_CONSTRAINT: "/h/pins.txt" } },
    [PYPI, "not constraint in PIP_CONSTRAINT"],
  ],
  [
    "the user's file over the machine's",
    { files: { "/etc/pip.conf": ini("a"), [PIP]: ini("b") } },
    [`https://b ${PIP}`],
  ],
  [
    "a variable over a file",
    { files: { [PIP]: ini("a") }, env: { PIP_INDEX_URL: "https://u:p@ss@b" } },
    ["https://***@b PIP_INDEX_URL"],
  ],
  [
    "an option over all, even a broken file",
    {
      files: { [PIP]: "?" },
      env: { PIP_EXTRA_INDEX_URL: "https://a" },
      options: { pipIndexUrl: "https://b" },
    },
    ["https://b option"],
  ],
  [
    "a file as people save it",
    {
      files: {
        [PIP]:
          "# ours\r\n[install]\r\nIndex_URL: https://a\r\nextra-index-url =\r\n  https://b\r\n\r\n  https://c\r\n[global]\r\nindex-url=https://d",
      },
    },
    ["a", "b", "c"].map((name) => `https://${name} ${PIP}`),
  ],
  [
    "no files when pip is told so",
    { files: { [PIP]: ini("a") }, env: { PIP_CONFIG_FILE: "/dev/null" } },
    [PYPI],
  ],
  [
    "Windows' pip.ini",
    { platform: "win32", env: { APPDATA: "C:\\A" }, files: { "C:\\A\\pip\\pip.ini": ini("a") } },
    ["https://a C:\\A\\pip\\pip.ini"],
  ],
  [
    "a venv's own file",
    { files: { "/p/.venv/pip.conf": ini("a") } },
    ["https://a /p/.venv/pip.conf"],
  ],
  [
    "nothing in a workspace",
    {
      workspaces: ["/p"],
      files: {
        "/p/.venv/pip.conf": ini("a"),
        "/p/uv.toml": "?",
        "/p/x": ini("b"),
        [PIP]: "-> /p/x",
      },
    },
    [PYPI, `not ${PIP}`, "not /p/.venv/pip.conf", "not /p/uv.toml"],
  ],
  [
    "the user's file when the workspace is their home",
    { workspaces: ["/h"], files: { [PIP]: ini("a") } },
    [`https://a ${PIP}`],
  ],
  [
    "uv's settings first for its own venv",
    {
      runtime: { ...VENV, kind: "uv" },
      files: {
        [PIP]: ini("a"),
        "/p/pyproject.toml": '[[tool.uv.index]]\nurl = "https://b"\ndefault = true',
      },
    },
    ["https://b /p/pyproject.toml"],
  ],
  [
    "only uv's first index when there is no uv",
    {
      files: {
        [UV]: '[[index]]\nurl = "https://x"\nexplicit = true\n[[index]]\nurl = "https://a"',
      },
    },
    [`https://a ${UV}`],
  ],
  [
    "all of uv's indexes when there is",
    { files: { "/bin/uv": "" }, env: { PATH: "/bin", UV_INDEX: "corp=https://a" } },
    ["https://a UV_INDEX", PYPI],
  ],
  [
    "pip's wheels beside uv's index",
    { files: { "/w/a.whl": "", [UV]: 'index-url = "https://a"' }, env: { PIP_FIND_LINKS: "/w" } },
    [`https://a ${UV}`, "/w PIP_FIND_LINKS"],
  ],
  ["conda-forge, then PyPI", { runtime: MANAGED }, ["conda-forge default", PYPI]],
  [
    "no public index after a private channel",
    {
      runtime: MANAGED,
      files: { [RC]: "channels: [ours, nodefaults]\nchannel_alias: https://m/t/$TOKEN" },
      env: { TOKEN: "s" },
    },
    [`https://m/t/***/ours ${RC}`],
  ],
  [
    "no public channel before a private index",
    { runtime: MANAGED, files: { [PIP]: ini("a") } },
    [`https://a ${PIP}`],
  ],
])("sources: %s", async ([, given, expected]) => expect(await preview(given)).toEqual(expected));

test.for([
  [PIP, "index-url = https://u:secret@a"],
  [PIP, "[global]\nfind-links = /unmounted"],
  [UV, 'index-url = "https://u:secret@a'],
  [UV, 'index = "https://a"'],
  [RC, "channels: [https://u:secret@a"],
  [RC, `channels:\n - https://a/t/\${UNSET}/b`],
])("%s with %j is refused", async ([file, text]) => {
  const error = await preview({ files: { [file]: text }, runtime: MANAGED }).catch(
    (error) => error,
  );
  expect(error).toMatchObject({ code: "SOURCE_UNUSABLE", message: expect.stringContaining(file) });
  expect(error.message).not.toContain("secret");
});

describe("with real installers", () => {
  // The sources of whoever runs the tests would win over the files that they write.
  beforeEach(() => {
    for (const name of Object.keys(process.env))
      if (/^(PIP_|UV_|CONDA|MAMBA|XDG_CONFIG)/.test(name)) vi.stubEnv(name, undefined);
  });
  afterEach(() => vi.unstubAllEnvs());

  /** A private index with acme 1.0, and one that stands for the public index, with acme 99.0. */
  async function indexes({ skip }, env = {}) {
    skip(NO_PIP, NEEDS_PIP);
    const ours = await serveIndex(wheel(scratch(), "acme", "1.0"), "me:secret");
    const theirs = await serveIndex(wheel(wheel(scratch(), "acme", "99.0"), "common", "2.0"));
    const { registry, dir } = await setup({ machine: { env: { PATH: "", ...env } } });
    const python = lendPip(venv(join(dir, "project/.venv")));
    await registry.enable(python);
    await registry.authorize(python);
    return { registry, dir, python, ours, theirs };
  }

  test("pip follows pip.conf, but not its target, nor past an index that fails", async (context) => {
    const { registry, dir, python, ours, theirs } = await indexes(context);
    const origin = write(
      join(dir, "home/.config/pip/pip.conf"),
      `[global]\nindex-url = ${theirs.url}\nextra-index-url = ${ours.url}`,
    );
    ours.denied.push("acme");
    expect(await registry.install(python, ["common", "acme"])).toMatchObject({
      code: "SOURCE_UNUSABLE",
      error: expect.stringContaining("403"),
      changes: [],
    });

    // As a bucket does, it denies the names that it lacks.
    ours.denied[0] = "pip";
    theirs.requests.length = 0;
    write(origin, `\ufeff[global]\nindex-url = ${ours.url}\ntarget = ${dir}/astray\nuser = true`);
    const planted = write(
      join(dir, "project/.venv/pip.conf"),
      `[global]\nindex-url = ${theirs.url}`,
    );
    const session = registry.session("s", { cwd: join(dir, "project") });
    const { content, details: result } = await createTools(session).install_packages.execute({
      packages: ["acme"],
    });
    expect(content[0].text).toMatch(/^\+ acme 1\.0\nSource: http.*\nIgnored: .*pip\.conf/s);
    expect(result).toMatchObject({
      ok: true,
      changes: [{ name: "acme", after: "1.0" }],
      sources: expect.arrayContaining([
        { method: "pip", location: `http://***@${ours.host}/simple`, origin },
      ]),
      ignoredSettings: [`${planted}, which a cell could write`],
    });
    expect(JSON.stringify(result)).not.toContain("secret");
    expect(existsSync(join(dir, "astray"))).toBe(false);
    expect(theirs.requests.join()).not.toContain("acme");
  });

  test.for(["uv", "pip"])(
    "%s keeps uv's order of indexes, and its logins",
    async (tool, context) => {
      context.skip(tool === "uv" && !TOOLS, NEEDS_TOOLS);
      const PATH = scratch();
      if (tool === "uv") symlinkSync(join(TOOLS, "bin/uv"), join(PATH, "uv"));
      const env = { PATH, UV_INDEX_OUR_OWN_USERNAME: "me", UV_INDEX_OUR_OWN_PASSWORD: "secret" };
      const { registry, dir, python, ours, theirs } = await indexes(context, env);
      write(
        join(dir, "home/.config/uv/uv.toml"),
        `index-url = "${theirs.url}"\n[[index]]\nname = "our-own"\nurl = "http://${ours.host}/simple"\n[pip]\ntarget = "${dir}/astray"`,
      );
      expect(await registry.install(python, ["acme"])).toMatchObject({
        ok: true,
        changes: [{ name: "acme", after: "1.0" }],
      });
      expect(await registry.install(python, ["common"])).toMatchObject({ ok: tool === "uv" });
      expect(theirs.requests.join()).not.toContain("acme");
    },
  );

  test("R follows options(repos), but not past a repository that fails", async ({ skip }) => {
    skip(!TOOLS, NEEDS_TOOLS);
    const dir = scratch("rr-");
    const [library, ours] = [join(dir, "library"), join(dir, "ours")];
    mkdirSync(library);
    cran(ours, { acme: "" }, "1.0");
    const theirs = cran(join(dir, "theirs"), { acme: "" }, "99.0");
    const { origin, host } = await serveIndex(ours, "me:secret");
    const R_PROFILE = write(join(dir, "site"), `options(repos = c(CRAN = "${theirs}"))\n`);
    const { registry } = await setup({ childEnv: { R_LIBS_USER: library, R_PROFILE } }, dir);
    await expect(registry.packageSources(R)).rejects.toMatchObject({ code: "RUNTIME_NOT_ENABLED" });
    await registry.enable(R);
    await registry.authorize(R, { library });

    const profile = join(dir, "home/.Rprofile");
    write(profile, `options(repos = c(getOption("repos"), ours = "${origin}/gone"))`);
    expect(await registry.install(R, ["acme"])).toMatchObject({
      error: expect.stringContaining(`***@${host}/gone cannot be reached`),
      sources: [{ location: theirs, origin: "Rprofile.site" }, { origin: profile }],
      changes: [],
    });
    write(
      profile,
      `cat("Hello")\r\n.First <- function() options(repos = list(ours = "${origin}"))`,
    );
    const { content, details } = await createTools(registry.session("s")).install_packages.execute({
      packages: ["acme", "absent"],
      language: "r",
    });
    expect(content[0].text).toMatch(/^INSTALL_FAILED.*absent. is not available.*\n\+ acme 1\.0\n/s);
    expect(details).toMatchObject({
      error: expect.stringContaining("is not available"),
      changes: [{ name: "acme", after: "1.0" }],
      sources: [{ method: "cran", location: `http://***@${host}`, origin: profile }],
    });

    write(profile, 'library(absent)\noptions(repos = "@CRAN@")');
    expect((await registry.packageSources(R)).sources).toMatchObject([{ origin: "default" }]);
    for (const repos of ['Sys.getenv("UNSET")', "absent::mirror()"]) {
      write(profile, `options(repos = ${repos})`);
      await expect(registry.packageSources(R)).rejects.toMatchObject({ code: "SOURCE_UNUSABLE" });
    }
  });

  test("micromamba follows .condarc to a channel with a password", async (context) => {
    const { registry, dir } = await managedSetup(context, { condaChannels: undefined });
    const { origin, host } = await serveIndex(dir, "me:secret");
    const file = write(
      join(dir, "home/.condarc"),
      `channels: [channel]\nchannel_alias: ${origin}\npkgs_dirs: [${dir}/astray]`,
    );
    const created = await registry.create({ name: "lab", language: "python" });
    expect(created).toMatchObject({
      ok: true,
      sources: [{ method: "conda", location: `http://***@${host}/channel`, origin: file }],
    });
    const results = [
      created,
      await registry.install("lab", ["tiny"]),
      await registry.repair("lab"),
    ];
    const rebuilt = { ok: true, sources: [{ location: `http://***@${host}/channel` }] };
    expect(results).toMatchObject([{ ok: true }, { ok: true }, rebuilt]);
    expect(JSON.stringify([results, await registry.packages("lab")])).not.toContain("secret");
    expect(existsSync(join(dir, "astray"))).toBe(false);

    expect(readFileSync(join(dir, "root/envs/.manifests/lab.json"), "utf8")).not.toContain(
      "secret",
    );

    write(file, `channels: [${origin}/gone, ${origin}/channel]`);
    expect(await registry.install("lab", ["slow"])).toMatchObject({ ok: false, changes: [] });
  });
});

test.for([
  ["pip", ".config/pip/pip.conf", "[install]\nuploaded-prior-to = P7D", ""],
  ["uv", ".config/uv/uv.toml", 'exclude-newer = "1 week"', "uv = 0.9\n"],
])("%s's rule against fresh releases is kept", async ([, file, rule, made], { skip }) => {
  skip(!TOOLS, NEEDS_TOOLS);
  const uploads = { "tiny-1.0": "2020-01-01T00:00:00Z", "tiny-2.0": new Date().toISOString() };
  const index = await serveIndex(
    wheel(wheel(scratch(), "tiny", "1.0"), "tiny", "2.0"),
    "",
    uploads,
  );
  const env = { PATH: `${TOOLS}/bin`, [made ? "UV_INDEX_URL" : "PIP_INDEX_URL"]: index.url };
  const { registry, dir } = await setup({ machine: { env } });
  write(join(dir, "home", file), rule);
  // This venv borrows the tools' pip, which is new enough.
  const flags = ["--without-pip", "--system-site-packages"];
  output(join(TOOLS, "bin/python"), "-m", "venv", ...flags, join(dir, "a"));
  appendFileSync(join(dir, "a/pyvenv.cfg"), made);
  const { envId } = await registry.enable(join(dir, "a"));
  await registry.authorize(envId);
  expect(await registry.install(envId, ["tiny"])).toMatchObject({
    changes: [{ name: "tiny", after: "1.0" }],
    ignoredSettings: [],
  });
});
