// Finds the inputs that no program read, from the times of their last access.
import { existsSync } from "node:fs";
import { readFile, stat, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { isRemote, type NotebookLanguage, type Session } from "@benchwork/runtime-registry";
import { printedBy } from "./packages.ts";

const LONG_AGO = new Date(1000);

/** Each prints the files that were read after they were written. */
const READ_ON_SERVER: Record<NotebookLanguage, string> = {
  python: `exec("""
import pathlib
for path in pathlib.Path().rglob("*"):
    if path.is_file() and path.stat().st_atime_ns > path.stat().st_mtime_ns: print(path.as_posix())
""", {})`,
  r: `local(envir = new.env(parent = baseenv()), {
  found <- file.info(list.files(recursive = TRUE))
  writeLines(rownames(found)[which(found$atime > found$mtime)])
})`,
};

export const markUnread = (file: string): Promise<void> => utimes(file, LONG_AGO, new Date());

const isUnread = async (file: string): Promise<boolean> =>
  (await stat(file).catch(() => undefined))?.atimeMs === LONG_AGO.getTime();

/** Gives nothing if that cannot be told. `scratch` is a free path on the workspace's file system. */
export async function unreadAmong(
  paths: string[],
  session: Session,
  scratch: string,
): Promise<Set<string> | undefined> {
  const bindings = Object.values(await session.bindings());
  const onServers = bindings.filter(({ runtimeId }) => isRemote(runtimeId));
  if (onServers.length === 0) {
    await writeFile(scratch, "-");
    await markUnread(scratch);
    await readFile(scratch);
    // Some mounts keep no such times.
    if (await isUnread(scratch)) return undefined;
    const unread = new Set<string>();
    for (const path of paths) if (await isUnread(join(session.cwd, path))) unread.add(path);
    return unread;
  }
  // Every file here was read in order to send it, so only a server's own copies can tell.
  if (onServers.length < bindings.length) return undefined;
  const unread = new Set(paths.filter((path) => existsSync(join(session.cwd, path))));
  for (const { language } of onServers) {
    const printed = await printedBy(session, language, READ_ON_SERVER[language]);
    if (printed === undefined) return undefined;
    for (const path of printed.split("\n")) unread.delete(path);
  }
  return unread;
}
