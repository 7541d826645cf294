// Cells and snapshots in a large workspace, beside git. The argument is the number of files.
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openRegistry } from "../dist/index.js";
import { startKernel } from "../dist/kernel.js";
import { createTools } from "../dist/tools.js";
import { printTable, report, succeed, timed } from "./timing.ts";

const count = Number(process.argv[2] ?? 50_000);
const dir = realpathSync(mkdtempSync(join(tmpdir(), "bench-")));
const cwd = join(dir, "work");
const registry = await openRegistry({ root: join(dir, "root"), startKernel });
const git = async (...args: string[]): Promise<unknown> =>
  execFileSync(
    "git",
    ["-c", "gc.auto=0", "-c", "user.name=A", "-c", "user.email=a@example.org", ...args],
    { cwd },
  );
const FILES = { variables: false, files: true };

try {
  for (let n = 0; n < count; n++) {
    const folder = join(cwd, `part-${Math.floor(n / 2500)}`, `day-${Math.floor(n / 50)}`);
    if (n % 50 === 0) mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${n}.csv`), randomBytes(512).toString("hex"));
  }
  writeFileSync(join(cwd, ".gitignore"), "huge.bin");
  writeFileSync(join(cwd, "huge.bin"), "");
  truncateSync(join(cwd, "huge.bin"), 20e9);
  // git reads a file again and again while it is as new as its index.
  await sleep(1100);

  const [first, add] = [[], []] as [number[], number[]];
  for (let round = 0; round < (count > 100_000 ? 1 : 3); round++) {
    await registry.session("s", { cwd }).close({ forget: true });
    rmSync(join(cwd, ".git"), { recursive: true, force: true });
    await git("init", "-q");
    first.push(await timed(() => succeed(registry.session("s", { cwd }).snapshot(FILES))));
    add.push(await timed(() => git("add", "-A")));
  }
  await git("commit", "-qm", "All");
  report(`First snapshot of ${count} files`, first, "`git add -A`", add, "at least 1");

  const session = registry.session("s");
  const python = execFileSync("python3", ["-c", "import sys; print(sys.executable, end='')"]);
  await registry.enable(String(python));
  const { run_cell } = createTools(session);
  const [cell, next, status] = [[], [], []] as [number[], number[], number[]];
  let addedBytes = 0;
  for (let round = 0; round <= 11; round++) {
    const times = [
      await timed(() =>
        session.changedByOthers().then(() => succeed(run_cell.execute({ code: "1" }))),
      ),
      await timed(() => git("status", "--short")),
    ];
    await succeed(run_cell.execute({ code: `open('part-0/day-0/0.csv', 'w').write('${round}')` }));
    times.push(await timed(async () => ({ addedBytes } = await succeed(session.snapshot(FILES)))));
    if (round > 0)
      for (const [at, list] of [cell, status, next].entries()) list.push(times[at] ?? 0);
  }
  report("A trivial cell through the tools", cell, "`git status`", status, "at least 1");
  report("The next snapshot, after one change", next, "`git status`", status, "about 1");
  console.log(`That snapshot added ${addedBytes} bytes (target: 100 KB).`);
  console.log(`The host held ${Math.round(process.memoryUsage.rss() / 2 ** 20)} MiB.\n`);
} finally {
  await registry.close();
  rmSync(dir, { recursive: true });
}
printTable();
