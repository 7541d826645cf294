import { mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Dialect, SqliteAdapter, SqliteDialect, type SqliteStatement } from "kysely";
import sqlite, { type JSValue } from "node-sqlite3-wasm";
import { DemoError } from "../errors.ts";

class TransactionalDialect extends SqliteDialect {
  // SQLite can roll back a schema change. Saying so makes a killed migration leave nothing behind.
  override createAdapter(): SqliteAdapter {
    return Object.create(new SqliteAdapter(), { supportsTransactionalDdl: { value: true } });
  }
}

/** Without a file, the database is in memory. */
export function sqliteDialect(file?: string): Dialect {
  return new TransactionalDialect({
    database: async () => {
      const release = file === undefined ? undefined : claim(file);
      let db: sqlite.Database;
      try {
        db = new sqlite.Database(file);
      } catch (error) {
        release?.();
        throw error;
      }
      // This driver has no shared memory, so it can use a write-ahead log only when it is alone.
      db.exec("pragma locking_mode = exclusive");
      return {
        prepare: (text): SqliteStatement => ({
          reader: /^\s*(select|with|pragma)\b|\breturning\b/i.test(text),
          all: (values) => db.all(text, values as JSValue[]),
          run: (values) => db.run(text, values as JSValue[]),
          iterate: (values) => db.all(text, values as JSValue[]).values(),
        }),
        close() {
          db.close();
          release?.();
        },
      };
    },
  });
}

/**
 * The driver's lock is a folder, which outlives a killed process and names no owner. A pid file
 * beside it tells a stale lock from a live one.
 */
function claim(file: string): () => void {
  mkdirSync(dirname(file), { recursive: true });
  const pidFile = join(realpathSync(dirname(file)), `${basename(file)}.pid`);
  try {
    writeFileSync(pidFile, String(process.pid), { flag: "wx" });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    const owner = Number(readFileSync(pidFile, "utf8"));
    if (isAlive(owner)) {
      const message = `process ${owner} is using ${file}; if that is no demo, delete ${pidFile}`;
      throw new DemoError("database_in_use", message);
    }
    writeFileSync(pidFile, String(process.pid));
  }
  rmSync(`${file}.lock`, { recursive: true, force: true });
  return () => rmSync(pidFile, { force: true });
}

function isAlive(pid: number): boolean {
  try {
    // In a container, the killed owner may have had the same pid as this process.
    return pid > 0 && pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
