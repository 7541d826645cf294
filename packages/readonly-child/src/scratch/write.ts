import { createHash, randomUUID } from "node:crypto";
import {
  appendFile,
  mkdir,
  mkdtemp,
  readdir,
  readFile,
  rename,
  rm,
  writeFile,
} from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { messageOf, ReadOnlyChildError, systemCode } from "../errors.ts";
import {
  FILE_MODE,
  FOLDER_MODE,
  LISTS_FOLDER,
  requireOwnFolder,
  requireRealFolder,
  scratchBase,
} from "./base.ts";

interface Place {
  scratchDir?: string;
  runId?: string;
  step: string;
}

export const sha256Of = (bytes: Uint8Array): string =>
  createHash("sha256").update(bytes).digest("hex");

async function makeRunFolder({ scratchDir, runId }: Place): Promise<string> {
  const base = scratchBase(scratchDir);
  await mkdir(base, { recursive: true, mode: FOLDER_MODE });
  if (scratchDir === undefined) await requireOwnFolder(base);
  if (runId === undefined) return mkdtemp(join(base, "child-"));
  const folder = join(base, runId);
  await mkdir(folder, { recursive: true, mode: FOLDER_MODE });
  await requireRealFolder(folder);
  return folder;
}

/** Takes a free name with an empty file, since a rename alone would replace another answer. */
async function claimName(folder: string, step: string): Promise<string> {
  for (let suffix = 1; ; suffix++) {
    const path = join(folder, suffix === 1 ? `${step}.md` : `${step}-${suffix}.md`);
    try {
      await writeFile(path, "", { flag: "wx", mode: FILE_MODE });
      return path;
    } catch (error) {
      if (systemCode(error) !== "EEXIST") throw error;
      // Listing the taken names once is cheaper than trying each of them in turn.
      if (suffix === 1)
        suffix += (await readdir(folder)).filter((name) => name.startsWith(`${step}-`)).length;
    }
  }
}

async function write(
  bytes: Uint8Array,
  sha256: string,
  place: Place,
  flush: boolean,
): Promise<string> {
  const folder = await makeRunFolder(place);
  const temporary = join(folder, `.${randomUUID()}.tmp`);
  try {
    await writeFile(temporary, bytes, { flag: "wx", mode: FILE_MODE, flush });
    const lists = join(dirname(folder), LISTS_FOLDER);
    await mkdir(lists, { recursive: true, mode: FOLDER_MODE });
    const path = await claimName(folder, place.step);
    try {
      const entry = `${sha256} ${basename(path)}\n`;
      await appendFile(join(lists, basename(folder)), entry, { mode: FILE_MODE });
      await rename(temporary, path);
    } catch (error) {
      await rm(path, { force: true });
      throw error;
    }
    return path;
  } finally {
    await rm(temporary, { force: true });
  }
}

/** Saves text under a name of its own, and reports the path only after reading it back. */
export async function saveScratch(
  text: string,
  place: Place,
  { flush }: { flush: boolean },
): Promise<{ path: string; sha256: string }> {
  const bytes = Buffer.from(text);
  const sha256 = sha256Of(bytes);
  const path = await write(bytes, sha256, place, flush).catch((cause) => {
    throw new ReadOnlyChildError(
      "scratch-write",
      `The answer could not be saved: ${messageOf(cause)}`,
      { cause },
    );
  });
  const saved = await readFile(path).catch(() => undefined);
  if (saved?.length === bytes.length && sha256Of(saved) === sha256) return { path, sha256 };
  await rm(path, { force: true }).catch(() => {});
  throw new ReadOnlyChildError("scratch-verify", "The saved answer did not read back whole.");
}
