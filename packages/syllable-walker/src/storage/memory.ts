import { checkPath, type WorkbenchStorage } from "./storage.ts";

export function createMemoryStorage(): WorkbenchStorage {
  const files = new Map<string, Uint8Array>();
  return {
    read: async (path) => files.get(checkPath(path))?.slice(),
    async write(path, bytes) {
      files.set(checkPath(path), new Uint8Array(bytes));
    },
    async create(path, bytes) {
      if (files.has(checkPath(path))) return false;
      files.set(path, new Uint8Array(bytes));
      return true;
    },
    async list(folder) {
      const prefix = checkPath(folder) && `${folder}/`;
      const inside = [...files.keys()].filter((path) => path.startsWith(prefix));
      return [
        ...new Set(inside.map((path) => path.slice(prefix.length).replace(/\/.*/, ""))),
      ].sort();
    },
    locate: (path) => `memory:/${checkPath(path)}`,
  };
}
