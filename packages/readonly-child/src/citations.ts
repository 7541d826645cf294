import { posix } from "node:path";
import { foldName } from "./utf8.ts";

export interface Citation {
  /** Relative to `cwd`, unless the child cited something outside it. */
  path: string;
  startLine: number;
  endLine: number;
  /** Whether the child had all of those lines before it as it answered. It may still have misread them. */
  verified: boolean;
}

const MAX_PATH_LENGTH = 400;
/** Models use every kind of dash. One between spaces starts a remark if words follow the number. */
const RANGE = String.raw`L?\d{1,9}(?:(?:\p{Pd}|\.\.| [-–] (?=L?\d+(?! ?[\p{L}\d])))L?\d{1,9})?`;
/** What follows a path: `:7`, `:7-9`, or several of them as in `:7,12-14`. */
const LINES = new RegExp(String.raw`(?<=[^\s:])(?::|#(?=L))(${RANGE}(?:,${RANGE})*)(?!\w)`, "gu");
const DELIMITER = /[\s`"'*()[\]<>{},;|:=“”‘’、。，（）：—→]/;

/** Tells a file from a time, a ratio or a host with its port. */
const looksLikeFile = (word: string): boolean =>
  /\.\p{L}[\p{L}\p{N}]*$|[^/]\/.*\p{L}|^(?:[A-Z]\w*file|README|LICENSE)$/u.test(word) &&
  !/^\/\/|^[\w.-]+\.(?:com|org|net|io|dev|local)$/.test(word);

/** The files and lines that an answer cites, each checked against the lines that were `seen`. */
export function findCitations(
  answer: string,
  seen: ReadonlyMap<string, ReadonlySet<number>> = new Map(),
  root = "",
): Citation[] {
  const known = new Map([...seen.keys()].map((path) => [foldName(path), path]));
  const clean = (written: string): string =>
    posix.normalize(
      root && written.startsWith(`${root}/`) ? written.slice(root.length + 1) : written,
    );

  /** A name can hold spaces and brackets, so the longest that the child has seen wins. */
  const pathAtEndOf = (text: string): string | undefined => {
    const starts = [0];
    // Brackets around a folder's name, as in app/[id]/page.tsx, are part of the path.
    const masked = text.replace(/\(\w+\)\/|\[+[\w.-]+\]+\//g, (name) => "x".repeat(name.length));
    for (let at = 1; at < text.length; at++)
      if (DELIMITER.test(masked[at - 1] ?? "")) starts.push(at);
    const written = starts.map((start) => clean(text.slice(start)));
    const path = written
      .map((each) => (seen.has(each) ? each : known.get(foldName(each))))
      .find(Boolean);
    const word = text.slice(starts.at(-1));
    const quoted = text.split("`").length % 2 === 0 ? text.split("`").at(-1) : undefined;
    return path ?? (looksLikeFile(word) ? clean(quoted ?? word) : undefined);
  };

  const citations = new Map<string, Citation>();
  for (const { 1: ranges = "", index } of answer.matchAll(LINES)) {
    const line =
      answer
        .slice(Math.max(0, index - MAX_PATH_LENGTH), index)
        .split("\n")
        .at(-1) ?? "";
    const path = pathAtEndOf(line.replace(/[`*"']+$/, ""));
    if (path === undefined) continue;
    for (const range of ranges.split(",")) {
      const [startLine = 0, endLine = startLine] = range.match(/\d+/g)?.map(Number) ?? [];
      let unseen = startLine;
      while (unseen <= endLine && seen.get(path)?.has(unseen)) unseen++;
      const citation = {
        path,
        startLine,
        endLine,
        verified: startLine <= endLine && unseen > endLine,
      };
      citations.set(formatCitation(citation), citation);
    }
  }
  return [...citations.values()];
}

export function formatCitation({ path, startLine, endLine }: Citation): string {
  return `${path}:${startLine}${endLine === startLine ? "" : `-${endLine}`}`;
}
