import type { JsonObject } from "../json/value.ts";
import type { Builder } from "./builder.ts";

/** Other files that a log may depend on. */
export interface RelatedLogs {
  /** Passes each record of the subagent logs of these sessions to `add`. */
  readSubagents(sessionIds: ReadonlySet<string>, add: (record: JsonObject) => void): Promise<void>;
  /** The steps of the session with this id, if its log is at hand. */
  readSession(id: string): Promise<Builder | undefined>;
}

/** Takes the records of one log in file order: its lines, or the items of its array. */
export interface Reader {
  add(record: JsonObject): void;
  finish?(related: RelatedLogs): void | Promise<void>;
}

export interface Format {
  /** Whether this record proves that the log is of this format. */
  recognizes(record: JsonObject): boolean;
  read(builder: Builder): Reader;
}
