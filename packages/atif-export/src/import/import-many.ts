/** Imports several files at once, each of which may hold several conversations. */
import { append } from "../append.ts";
import { AtifExportError } from "../errors.ts";
import { parseOrThrow } from "../json/value.ts";
import { RepeatFinder } from "../repeats.ts";
import type { TextSource } from "../text-source.ts";
import { finish } from "./finish.ts";
import {
  type ImportLogOptions,
  type ImportResult,
  NO_NEIGHBOURS,
  readLog,
  readOptions,
  type Settings,
} from "./import.ts";
import { holdsSeveral, isWholeConversation } from "./log-reader.ts";
import { type LogRecord, readRecords } from "./log-records.ts";
import { type Neighbours, SUBAGENT_FILE, sessionInName, sessionOf } from "./related-logs.ts";

export interface LogFile {
  /** The file's name, or its path inside a folder. */
  name: string;
  /** May be called more than once, and must start from the beginning each time. */
  open(): TextSource;
  /** Read it only if it belongs to a session among the files. */
  onlyAsSubagent?: boolean;
}

type Outcome<Name extends string> =
  (ImportResult<Name> & { ok: true }) | { ok: false; error: AtifExportError };

export type ImportOutcome<Name extends string = never> = Outcome<Name> & {
  name: string;
  /** In a file of several conversations: this one's line, or else its position, from 1. */
  part?: number;
};

/** Claude Code's notes on its subagents, which hold no conversation. */
const SUBAGENT_NOTES = /(?:^|[\\/])(?:agent-[^\\/]*\.meta\.json|subagents[\\/].*journal\.jsonl)$/;

function failure(error: unknown): Outcome<never> {
  if (error instanceof AtifExportError) return { ok: false, error };
  throw error;
}

async function firstSessionIn(file: LogFile): Promise<string | undefined> {
  for await (const batch of readRecords(file.open())) {
    const session = batch.map(({ value }) => sessionOf(value)).find(Boolean);
    if (session) return session;
  }
  return undefined;
}

async function importPart(record: LogRecord, settings: Settings): Promise<Outcome<string>> {
  if (record.broken !== undefined) parseOrThrow(record.broken, JSON.parse, record.line);
  const { builder, format } = await readLog([[record]], settings, NO_NEIGHBOURS);
  return { ok: true, ...finish(builder, format), format };
}

async function* importDataset(
  file: LogFile,
  settings: Settings,
): AsyncGenerator<ImportOutcome<string>> {
  for await (const batch of readRecords(file.open())) {
    for (const record of batch) {
      const { value } = record;
      const isList = Array.isArray(value) && value.some(isWholeConversation);
      const parts = isList
        ? value.map((item, index) => ({ ...record, value: item, line: index + 1 }))
        : [record];
      for (const part of parts)
        yield {
          ...(await importPart(part, settings).catch(failure)),
          part: part.line,
          name: file.name,
        };
    }
  }
}

export async function* outcomesOf(
  file: LogFile,
  settings: Settings,
  neighbours: Neighbours,
  repeats?: RepeatFinder,
): AsyncGenerator<ImportOutcome<string>, void> {
  const { name } = file;
  try {
    const log = await readLog(readRecords(file.open()), settings, neighbours).catch((error) => {
      if (!holdsSeveral(error)) throw error;
    });
    if (!log) return yield* importDataset(file, settings);
    const { builder, format } = log;
    if (builder.others.length === 0) {
      const result = finish(builder, format, (draft) => repeats?.find(draft, name));
      return yield { ok: true, ...result, format, name };
    }
    const builders = [builder, ...builder.others].filter(({ steps }) => steps.size > 0);
    for (const [index, each] of builders.entries())
      yield { ok: true, ...finish(each, format), format, part: index + 1, name };
  } catch (error) {
    yield { ...failure(error), name };
  }
}

/**
 * Yields an outcome for each conversation, and goes on past a bad file or line.
 * A subagent's file is embedded in its session, or imported alone if that is not among the files.
 * Steps that several files share count in the first of them.
 */
export async function* importLogs<Name extends string = never>(
  files: Iterable<LogFile>,
  options: Omit<ImportLogOptions<Name>, "subagentLogs"> = {},
): AsyncGenerator<ImportOutcome<Name>, void> {
  const settings = readOptions(options);
  const logs = [...files].filter(({ name }) => !SUBAGENT_NOTES.test(name));
  const bySessionInName = new Map(logs.map((file) => [sessionInName(file.name), file]));
  const unclaimed = new Set(logs.filter(({ name }) => SUBAGENT_FILE.test(name)));
  const subagentsOf = new Map<string | undefined, LogFile[]>();
  for (const file of unclaimed) {
    // An unreadable file stays unclaimed, and is reported when its own turn comes.
    append(subagentsOf, await firstSessionIn(file).catch(() => undefined), file);
  }
  const neighbours: Neighbours = {
    *subagents(sessionIds) {
      for (const file of [...sessionIds].flatMap((id) => subagentsOf.get(id) ?? [])) {
        unclaimed.delete(file);
        yield { name: file.name, source: file.open() };
      }
    },
    session: async (id) => bySessionInName.get(id)?.open(),
  };
  const repeats = new RepeatFinder();
  const read = (file: LogFile, around: Neighbours) =>
    outcomesOf(file, settings, around, repeats) as AsyncGenerator<ImportOutcome<Name>>;
  for (const file of logs.filter((each) => !unclaimed.has(each))) yield* read(file, neighbours);
  for (const file of unclaimed) if (!file.onlyAsSubagent) yield* read(file, NO_NEIGHBOURS);
}
