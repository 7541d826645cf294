// What both sides of a copy hold, and which names never travel.
import { ENVIRONMENT_MARKS, isGuarded, isHidden } from "@benchwork/defaults/paths";
import * as z from "zod";
import { RuntimeRegistryError } from "../../../errors.ts";

export const MIB = 2 ** 20;
/** Files and folders. Jupyter takes about a millisecond to list each, before and after every cell. */
export const MAX_ITEMS = 10_000;
const MAX_PATH_LENGTH = 1000;

/** Its stamp differs after any change. */
export interface FileItem {
  kind: "file";
  size: number;
  stamp: string;
}

/** What is `left` stays on its side, with all that it holds. */
export type Item = FileItem | { kind: "folder" } | { kind: "left"; reason: string; stamp?: string };

/** By relative path, written with `/`. Each folder comes before what it holds. */
export type Items = Map<string, Item>;

/** A file's stamp on each side when they last held the same, and the hash of that. */
const agreedFileSchema = z.object({ here: z.string(), there: z.string(), hash: z.string() });
export const agreedSchema = z.union([agreedFileSchema, z.literal("folder")]);
export type Agreed = Map<string, z.infer<typeof agreedSchema>>;

export const tooLarge = (root: string, limit: string): RuntimeRegistryError =>
  new RuntimeRegistryError(
    "WORKSPACE_TOO_LARGE",
    `${root} holds ${limit}, so it was not copied to the server. Choose a smaller workspace, or register the server with --no-sync (sync: false).`,
  );

export const RUN_UNASKED = "other programs run what it holds";
export const SECRET = "it may hold credentials";
export const LINK = "it is a link";

/** Jupyter itself refuses names that start with a dot, so nobody expects these to travel. */
export const isPassedOver = (name: string): boolean =>
  name.startsWith(".") || name === "__pycache__";

export const isEnvironmentMark = (name: string): boolean =>
  ENVIRONMENT_MARKS.includes(name.toLowerCase());

/** Windows drops a final dot or space, and reads what follows a colon as part of another file. */
const UNUSABLE = process.platform === "win32" ? /^$|[\p{Cc}/\\:]|[. ]$/u : /^$|[\p{Cc}/\\]/u;

/** Why a file or, without a size, a folder may not travel in either direction. */
export function objectionTo(
  folder: string,
  name: string,
  size: number | undefined,
  maxFileBytes: number,
): string | undefined {
  if (UNUSABLE.test(name) || !name.isWellFormed()) return "its name cannot be used on both sides";
  if (folder.length + name.length > MAX_PATH_LENGTH) return "its path is too long";
  if (isGuarded(name) || isEnvironmentMark(name)) return RUN_UNASKED;
  if (size === undefined) return undefined;
  if (isHidden(name)) return SECRET;
  return size > maxFileBytes ? `it is larger than ${maxFileBytes / MIB} MiB` : undefined;
}

export const pathIn = (folder: string, name: string): string =>
  folder ? `${folder}/${name}` : name;

/** "" for what is at the top. */
export const folderOf = (path: string): string => path.slice(0, Math.max(path.lastIndexOf("/"), 0));
