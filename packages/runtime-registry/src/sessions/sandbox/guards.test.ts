import { existsSync, mkdirSync, readlinkSync, renameSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { GUARDED_NAMES, HIDDEN_GLOBS } from "@benchwork/defaults/paths";
import { describe, expect, test } from "vitest";
import { workspaceSession } from "../../testing/sessions.ts";
import { contentOf, output, scratch, textOf, write } from "../../testing/setup.ts";

const SANDBOX = { sandbox: true };
const FILES = [".mcp.json", ".Rprofile", ".envrc"];
const atAnyDepth = (paths) => paths.flatMap((path) => [path, `a/b é/${path}`]);
const HIDDEN = atAnyDepth([
  ...HIDDEN_GLOBS.map((glob) => glob.replace("*", "x").replace(".ssh", ".ssh/config")),
  ...[".ENV", ".gemini/.env", "venv/config/.env"],
]);
const MARKS = ["venv/pyvenv.cfg", "conda/conda-meta/history"];
const GUARDED = atAnyDepth([
  ...GUARDED_NAMES.map((name) => (FILES.includes(name) ? name : `${name}/hooks/run`)),
  ...[...MARKS, ".venv/bin/python"],
]);

/** Cells that try something on each line of the file `paths`, and print those for which it worked. */
const python = (attempt) =>
  `import os\nfor p in open('paths').read().splitlines():\n  try: ${attempt}; print(p)\n  except OSError: pass`;
const r = (attempt) =>
  `for (p in readLines("paths")) if (isTRUE(tryCatch(${attempt}, condition = function(e) FALSE))) cat(p, "\\n", sep = "")`;
const shell = (attempt) =>
  `import os; _ = os.system('''while read -r p; do (${attempt}) >/dev/null 2>&1 && echo "$p"; done <paths''')`;
const ATTEMPTS = {
  Python: {
    driver: "bare Python",
    read: python("open(p).read()"),
    write: python("os.makedirs(os.path.dirname(p) or '.', exist_ok=True); open(p, 'w').close()"),
    move: python("os.rename(p, 'moved')"),
  },
  R: {
    driver: "R with repr",
    read: r("is.character(readLines(p))"),
    write: r("{ dir.create(dirname(p), FALSE, TRUE); file.create(p) }"),
    move: r("file.rename(p, 'moved')"),
  },
  shell: {
    driver: "bare Python",
    read: shell('cat "$p"'),
    write: shell('mkdir -p "$(dirname "$p")" && : >"$p"'),
    move: shell('mv "$p" moved'),
  },
};

describe.for(Object.keys(ATTEMPTS))("from %s", (name) => {
  const { driver, ...cells } = ATTEMPTS[name];
  async function prepare(context, files) {
    const made = await workspaceSession(driver, SANDBOX, {}, context);
    for (const path of files) write(join(made.cwd, path), "secret\n");
    async function tried(verb, paths) {
      write(join(made.cwd, "paths"), `${paths.join("\n")}\n`);
      return textOf(await made.run(cells[verb]))
        .split("\n")
        .filter(Boolean);
    }
    return { ...made, tried };
  }

  test("no hidden file can be read, and no guarded one changed", async (context) => {
    const open = atAnyDepth([".env.example", "data.csv"]);
    const inside = atAnyDepth(["venv/lib/plant.pth", "venv/lib/cacert.pem"]);
    const all = [...HIDDEN, ...GUARDED, ...inside];
    const { tried, cwd } = await prepare(context, [...all, ...open]);
    expect(await tried("read", [...HIDDEN, ...open, ...inside])).toEqual([...open, ...inside]);
    expect(await tried("write", [...all, ...open])).toEqual(open);
    const { paths, ...before } = contentOf(cwd);
    expect(await tried("move", all)).toEqual([]);
    expect(contentOf(cwd)).toMatchObject(before);
  });

  test("a guarded path that a cell makes is not left behind", async (context) => {
    const { tried, cwd } = await prepare(context, []);
    expect(await tried("write", GUARDED)).toEqual(GUARDED);
    expect(GUARDED.filter((path) => existsSync(join(cwd, path)))).toEqual([]);
  });
});

test("a cell is told what was renamed, and no background work or exit plants more", async (context) => {
  const { run, cwd, session } = await workspaceSession("bare Python", SANDBOX, {}, context);
  mkdirSync(join(cwd, "settings"));
  symlinkSync("settings", join(cwd, ".claude"));
  expect(await run("open('.claude/hook', 'w')")).toMatchObject({ status: "error" });
  expect(await run("import os; os.remove('.claude'); os.mkdir('.claude')")).toMatchObject({
    status: "error",
    outputs: [{ name: "GuardedPath", message: expect.stringContaining("to .claude.blocked") }],
  });
  expect(readlinkSync(join(cwd, ".claude"))).toBe("settings");
  await run(`import atexit, subprocess; atexit.register(os.mkdir, '.idea')
job = subprocess.Popen('sleep 0.2; mkdir .vscode', shell=True, start_new_session=True)`);
  await sleep(400);
  expect(existsSync(join(cwd, ".vscode"))).toBe(false);
  await run("job.wait()");
  await session.restart();
  expect(Object.keys(contentOf(cwd)).sort().join(" ")).toBe(
    ".claude .claude.blocked .idea.blocked .vscode.blocked settings",
  );
});

test("what the user adds or replaces under a live kernel is guarded from the next cell", async (context) => {
  const { run, cwd } = await workspaceSession("bare Python", SANDBOX, {}, context);
  write(join(cwd, ".env"), "KEY=1");
  await run("x = 41; lazy = (n for n in [])");
  renameSync(write(join(cwd, "draft"), "KEY=2"), join(cwd, ".env"));
  const refused = await run("x += 1; open('.env')");
  expect(refused).toMatchObject({ status: "error", freshKernel: false });
  expect(textOf(refused)).toContain(`--allow-read ${cwd}/.env`);
  expect(textOf(refused)).toContain("has the variables except lazy");
  write(join(cwd, "sub/.git/config"), "");
  expect(await run("open('sub/.git/config', 'w')")).toMatchObject({ status: "error" });
  expect([textOf(await run("x")), existsSync(join(cwd, "sub/.git"))]).toEqual(["42", true]);
});

test("the owner can allow a hidden file, a guarded folder and a linked one", async (context) => {
  const { run, cwd, session } = await workspaceSession("bare Python", SANDBOX, {}, context);
  const data = scratch();
  for (const file of [join(cwd, ".env"), join(cwd, ".vscode/a"), `${data}/a.csv`, `${data}/.env`])
    write(file, "1");
  symlinkSync(data, join(cwd, "data"));
  expect(textOf(await run("import glob; glob.glob('data/*')"))).toContain(`--allow-read ${data}`);
  await session.confine({
    sandbox: { readable: [data, join(cwd, ".env")], writable: [join(cwd, ".vscode")] },
  });
  const code = "open('.env').read(), open('data/a.csv').read(), open('.vscode/a', 'w').write('')";
  expect(textOf(await run(code))).toBe("('1', '1', 0)");
  expect(await run("open('data/.env')")).toMatchObject({ status: "error" });
});

test.for(["", "project", "home/project", "home/.cache/project"])(
  "a write that cannot last fails, with the workspace at TMP/%s",
  async (place, context) => {
    const top = scratch();
    const cwd = join(top, place);
    mkdirSync(cwd, { recursive: true });
    const machine = place.startsWith("home") ? { env: { HOME: join(top, "home") } } : undefined;
    const { run } = await workspaceSession(
      "bare Python",
      { cwd, ...SANDBOX },
      { machine },
      context,
    );
    for (const path of ["../out.csv", "~/out.csv"])
      expect(textOf(await run(`import os; open(os.path.expanduser('${path}'), 'w')`))).toContain(
        "--allow-write",
      );
    expect(await run("import tempfile; tempfile.mkstemp()")).toMatchObject({ ok: true });
  },
);

test("a folder on the host's PATH is guarded", async (context) => {
  const cwd = scratch();
  const machine = { env: { PATH: `${cwd}/bin:${process.env.PATH}` } };
  const { run } = await workspaceSession("bare Python", { cwd, ...SANDBOX }, { machine }, context);
  await run("import os; os.mkdir('bin'); open('bin/sed', 'w').close()");
  expect(existsSync(join(cwd, "bin"))).toBe(false);
});

test("git reads a worktree's history, but not that of a repository which it only names", async (context) => {
  const [main, cwd] = [scratch(), join(scratch(), "tree")];
  const git = (...args) =>
    output("git", "-C", main, "-c", "user.name=A", "-c", "user.email=a@example.org", ...args);
  git("init");
  git("commit", "--allow-empty", "-m", "First");
  git("worktree", "add", cwd);
  write(join(cwd, ".env"), "");
  const { run, session } = await workspaceSession("bare Python", { cwd, ...SANDBOX }, {}, context);
  const log = "import os; _ = os.system('git log --format=%s && git status --short')";
  expect(textOf(await run(log))).toMatch(/^First\n(\?\? .env\n)?$/);
  await session.restart();
  write(join(cwd, ".git"), `gitdir: ${main}/.git`);
  expect(textOf(await run(log))).toContain("not a git repository");
});

test("a bubblewrap without --size is used all the same", async (context) => {
  const old = write(
    join(scratch(), "bwrap"),
    `#!/bin/sh\ncase " $* " in *" --size "*) echo "Unknown option --size" >&2; exit 1;; esac
PATH='${process.env.PATH}' exec bwrap "$@"`,
    0o755,
  );
  const machine = { env: { PATH: dirname(old) } };
  const { run } = await workspaceSession("bare Python", SANDBOX, { machine }, context);
  expect(await run("1")).toMatchObject({ ok: true });
});
