import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { untrustedMark } from "../discovery/managed-layout.ts";
import { type Runtime, scopeOf } from "../discovery/runtime.ts";
import type { Standing } from "../grants/catalog.ts";
import type { Launcher } from "../grants/launcher.ts";
import type { Probe } from "../grants/probe.ts";
import { prefixFolders, runtimeFolders } from "../grants/runtime-folders.ts";
import { contains, type Machine } from "../machine/machine.ts";
import { replaceFile } from "../machine/replace-file.ts";
import type { Program } from "../machine/run-program.ts";
import { confine, findSandbox, networkFiles } from "../machine/sandbox.ts";

/** The runtime that an installer starts, and whose request it is. */
export interface InstallSite {
  runtime: Runtime;
  probe: Pick<Probe, "libraries" | "editable">;
  /** The folder of R packages that the user has authorized. */
  library?: string;
  /** Given if the installer is to be confined: the folders that the asking session's cells can write. */
  workspaces?: string[];
}

/** What an installer needs beside the runtime. Addresses of servers are passed over. */
export interface Needs {
  readable?: string[];
  writable?: string[];
}

export async function siteOf(
  launcher: Launcher,
  { runtime, installLibrary: library }: Standing,
  workspaces: string[] | undefined,
): Promise<InstallSite> {
  if (runtime.provenance !== "user-own") return managedSite(runtime, workspaces);
  const probe = await launcher.probe(runtime, { fresh: runtime.language === "python" });
  return { runtime, library, workspaces, probe };
}

/** Once a sandboxed session has chosen some of its packages, everyone's installers are confined. */
export async function managedSite(runtime: Runtime, workspaces?: string[]): Promise<InstallSite> {
  const mark = untrustedMark(scopeOf(runtime));
  if (workspaces) {
    await mkdir(dirname(mark), { recursive: true });
    await replaceFile(mark, "");
  }
  return {
    runtime,
    workspaces: workspaces ?? (existsSync(mark) ? [] : undefined),
    // It may be too damaged to start, and holds no editable project.
    probe: { libraries: [], editable: [] },
  };
}

const FILE_VARIABLES = /(CERT|CERT_FILE|CERT_DIR|CA_BUNDLE|NETRC)$/;

/**
 * A package's build runs its own code, and Python's start imports from editable projects, which
 * cells can write. So for a sandboxed session an installer has the runtime, its sources and the
 * network, and nothing else. Anyone else's has all that the user has, except those projects.
 */
export async function confineInstaller(
  machine: Machine,
  program: Program,
  { runtime, probe, library, workspaces }: InstallSite,
  needs: Needs,
  scratch: string,
): Promise<Program> {
  if (!workspaces && probe.editable.length === 0) return program;
  const sources: string[] = [];
  for (const each of needs.readable ?? []) {
    const path = each.startsWith("file:") ? fileURLToPath(each) : each;
    const real = path.startsWith("/") && (await machine.fs.realpath(path));
    // A cell may have swapped a folder of wheels in its workspace for a link to anywhere.
    const isSwapped = (top: string): boolean => contains(top, path) && !contains(top, real || "");
    if (real && !workspaces?.some(isSwapped)) sources.push(path);
  }
  const own = await runtimeFolders(machine, runtime, probe, workspaces ?? probe.editable);
  if (!workspaces) return withoutFolders(machine, program, probe.editable, [...own, ...sources]);

  const { prefix = dirname(dirname(runtime.interpreterPath)) } = runtime;
  const files = Object.entries(program.env).flatMap(([name, value]) =>
    FILE_VARIABLES.test(name) && value?.startsWith("/") ? value : [],
  );
  const changed = library ? [library] : prefixFolders(machine, prefix, workspaces);
  for (const folder of needs.writable ?? []) await mkdir(folder, { recursive: true });
  const present = await Promise.all(changed.map((folder) => machine.fs.stat(folder)));
  const writable = [scratch, ...changed.filter((_, at) => present[at]), ...(needs.writable ?? [])];
  const readable = [program.command, ...own, ...sources, ...files, `${machine.home}/.netrc`];
  const confined = confine(program, {
    program: await findSandbox(machine, workspaces),
    network: true,
    home: machine.home,
    hidden: [],
    readable: [...readable, ...(await networkFiles())].filter(
      (path) => !writable.some((top) => contains(top, path)),
    ),
    writable,
  });
  // Downloads and builds can be larger than memory.
  return { ...confined, env: { ...confined.env, TMPDIR: scratch, XDG_CACHE_HOME: scratch } };
}

async function withoutFolders(
  machine: Machine,
  program: Program,
  absent: string[],
  kept: string[],
): Promise<Program> {
  // Where there is no sandbox, no cell was ever confined, and there is nothing to get out of.
  const command = await findSandbox(machine).catch(() => undefined);
  if (!command) return program;
  const mounts = ["--dev-bind", "/", "/"];
  for (const path of absent) {
    const real = await machine.fs.realpath(path);
    if (!real || kept.some((top) => contains(top, real)) || contains(real, machine.home)) continue;
    const isFile = (await machine.fs.stat(real))?.isFile;
    mounts.push(...(isFile ? ["--ro-bind", "/dev/null", real] : ["--tmpfs", real]));
    for (const inner of kept) if (contains(real, inner)) mounts.push("--bind-try", inner, inner);
  }
  return { command, args: [...mounts, "--", program.command, ...program.args], env: program.env };
}
