import { preview } from "../check.ts";
import { SyllableWalkerError } from "../errors.ts";

/** Files under one root. Paths are relative, with `/` between their parts. */
export interface WorkbenchStorage {
  /** Undefined if there is no such file. */
  read(path: string): Promise<Uint8Array | undefined>;
  /** Writes whole or not at all. */
  write(path: string, bytes: Uint8Array): Promise<void>;
  /** Writes only if the path is free, and says whether it was. Of two at once, one wins. */
  create(path: string, bytes: Uint8Array): Promise<boolean>;
  /** The names in a folder, sorted; none if it is missing. The root is `""`. */
  list(folder: string): Promise<string[]>;
  /** The path as a person should be shown it. */
  locate(path: string): string;
}

/** Manifests name files too, so even paths that no request spelt are checked. */
export function checkPath(path: string): string {
  if (path !== "" && path.split("/").some((part) => /^\.{0,2}$|[\\:\0]/.test(part))) {
    throw new SyllableWalkerError("invalid_option", `the path ${preview(path)} leaves its folder`);
  }
  return path;
}

export function subfolder(storage: WorkbenchStorage, folder: string): WorkbenchStorage {
  const inside = (path: string): string => (path ? `${folder}/${path}` : folder);
  return {
    read: (path) => storage.read(inside(path)),
    write: (path, bytes) => storage.write(inside(path), bytes),
    create: (path, bytes) => storage.create(inside(path), bytes),
    list: (path) => storage.list(inside(path)),
    locate: (path) => storage.locate(inside(path)),
  };
}
