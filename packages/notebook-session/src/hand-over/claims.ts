// Finds the numbers in a note, and the output that each could come from.
import type { JupyterOutput } from "@benchwork/runtime-registry";
import { shownText } from "../compare/outputs.ts";
import type { Cell } from "../record/entries.ts";
import type { History } from "../record/history.ts";

export interface Claim {
  /** The number as it is written, without its unit. */
  text: string;
  /** The cell that shows it. */
  cell: number | null;
  note: number;
  /** Where it is in the note. */
  start: number;
}

const MONTH =
  "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\\b\\.?";
const YEAR = String.raw`(?:19|20)\d\d(?![\d%]|[.,]\d)`;
const NO_CLAIM = new RegExp(
  [
    /^[ \t]*(`{3,}|~{3,})[\s\S]*?(?:^[ \t]*\1|$(?![\s\S]))/.source,
    /\]\([^)\n]*\)|<\/?[A-Za-z][^<>]*>|https?:\/\/\S+|&#?\w+;|\[\^?\d+\]/.source,
    /^[ \t>]*(?:\*\*)?\d+[.)](?=\s|\*)|^#+ +\d+(?:\.\d+)*[.)]?(?= )/.source,
    /\d{4}-\d\d(?:-\d\d)?(?!\d)|\d{1,4}(?:\/\d{1,2}\/|\.\d{1,2}\.)\d{1,4}|\d{1,2}:\d\d(?::\d\d)?|\d+(?:st|nd|rd|th)\b/
      .source,
    String.raw`(?:\d{1,2} )?\b${MONTH}(?: \d{1,2}(?![\d%]|\.\d))?(?:,? ${YEAR})?`,
    String.raw`\b(?:[Ii]n|[Ss]ince|[Ff]rom|[Uu]ntil|[Dd]uring|[Bb]etween|[Yy]ear|FY|[QH][1-4]) ${YEAR}(?:(?: to | and |[-–])${YEAR})?`,
    /\b(?:[Cc]ells?|[Ff]ig(?:ure|\.)|[Tt]able|[Ss]ection|[Ss]tep) \d+/.source,
  ].join("|"),
  "gm",
);
const GROUPED = String.raw`\d{1,3}(?:[,'\u00a0\u202f]\d{3})+(?!\d)`;
const NUMBER = new RegExp(
  String.raw`(?<![\p{L}\p{N}_]|[\d.]\.|\d,|\p{L}-)[-−]?(?:${GROUPED}(?:\.\d+)?|\d+,\d{1,2}(?![\d,]\d|\d)|\d*\.?\d+)(?:[eE][-+]?\d+)?`,
  "gu",
);
const SHOWN = /(?<![\p{L}\d_])-?\d*\.?\d+(?:[eE][-+]?\d+)?(?: ?%)?/gu;
const SHOWN_GROUPED = new RegExp(String.raw`(?<![\d.])-?${GROUPED}(?:\.\d+)?`, "gu");
const SCALES: [RegExp, number][] = [
  [/^\\? ?(?:%|per ?cent|pp\b)/i, 0.01],
  [/^(?:k\b| thousand)/i, 1e3],
  [/^(?: ?M\b|m\b| million)/, 1e6],
  [/^(?: ?bn\b|B\b| billion)/, 1e9],
];

interface Wanted extends Claim {
  value: number;
  /** Half a unit of its last digit. */
  tolerance: number;
  scale: number;
}

function numbersInNote({ number: note, code }: Note): Wanted[] {
  const prose = code.replace(NO_CLAIM, (found) => " ".repeat(found.length));
  return [...prose.matchAll(NUMBER)].map(({ 0: text, index: start }) => {
    const plain = text
      .replace("−", "-")
      .replace(/,(?=\d{1,2}$)/, ".")
      .replace(/[^-+\d.eE]/g, "");
    const [, decimals = "", exponent = 0] = /(?:\.(\d+))?(?:e([-+]?\d+))?$/i.exec(plain) ?? [];
    const after = prose.slice(start + text.length, start + text.length + 12);
    const [, scale = 1] = SCALES.find(([unit]) => unit.test(after)) ?? [];
    const tolerance = 0.5000001 * 10 ** (Number(exponent) - decimals.length);
    return { text, cell: null, note, start, value: Number(plain), tolerance, scale };
  });
}

function numbersShown(text: string): number[] {
  const found = text.match(SHOWN) ?? [];
  const percents = found
    .filter((each) => each.endsWith("%"))
    .map((each) => Number.parseFloat(each) / 100);
  const grouped = (text.match(SHOWN_GROUPED) ?? []).map((each) => each.replace(/[^-\d.]/g, ""));
  return [...[...found, ...grouped].map(Number.parseFloat), ...percents];
}

function isShown({ value, tolerance, scale }: Wanted, shown: number[]): boolean {
  return shown.some((each) => {
    // "Fell by 3.2" is written for -3.2, but a minus in the note must be in the output too.
    const candidate = value < 0 ? each : Math.abs(each);
    return (
      Math.abs(candidate - value) <= tolerance || Math.abs(candidate / scale - value) <= tolerance
    );
  });
}

type Note = Pick<Cell, "number" | "code">;

/** In a notebook's order. Only a cell that worked has `outputs`. */
export type Sources = readonly { number: number; outputs?(): Promise<JupyterOutput[]> }[];

/** Each claim goes to the nearest cell above its note that shows it, or else to one below. */
export async function trace(
  sources: Sources,
  notes: readonly Note[],
  tasks: string[],
): Promise<Claim[]> {
  const given = new Set(
    tasks.flatMap((code) => numbersInNote({ number: 0, code })).map(({ value }) => value),
  );
  const claims = notes.flatMap(numbersInNote).filter(({ value }) => !given.has(value));
  const placeOf = new Map(sources.map(({ number }, at) => [number, at]));
  const below = new Map<Claim, number>();
  let open = claims;
  for (const [at, { number, outputs }] of [...sources.entries()].reverse()) {
    if (!outputs || open.length === 0) continue;
    const numbers = numbersShown(shownText(await outputs()));
    for (const claim of open.filter((each) => isShown(each, numbers))) {
      if (at < (placeOf.get(claim.note) ?? Infinity)) claim.cell = number;
      else below.set(claim, number);
    }
    open = open.filter((claim) => claim.cell === null);
  }
  return claims.map((claim) => {
    const { text, cell, note, start } = claim;
    return { text, cell: cell ?? below.get(claim) ?? null, note, start };
  });
}

export function traceClaims(
  history: History,
  shown: readonly Cell[],
  notes: readonly Cell[],
): Promise<Claim[]> {
  const tasks = history.entries.flatMap((entry) =>
    entry.type === "prompt" && entry.kind === "task" ? entry.text : [],
  );
  const sources = shown.map((cell) => ({
    number: cell.number,
    ...(cell.status === "ok" && {
      outputs: async () => (await history.withOutputs(cell, shown)).jupyterOutputs,
    }),
  }));
  return trace(sources, notes, tasks);
}

/** Code, formulas and the text of links can hold no link. */
const VERBATIM =
  /`[^`]+`|\$\$[^$]+\$\$|\$[^$\s](?:[^$\n]*[^$\s])?\$(?!\d)|\[[^[\]]*\](?=\()|^ {4}.*/gm;

/** The note with each number linked to its cell, or marked as having none. */
export function annotate(
  note: string,
  claims: Claim[],
  anchorOf: (cell: number) => string,
): string {
  const plain = note.replace(VERBATIM, (found) => " ".repeat(found.length));
  return claims.reduceRight((text, { text: number, cell, start }) => {
    if (!plain.startsWith(number, start)) return text;
    const shown =
      cell === null
        ? `<mark title="No output shows this number">${number}</mark>`
        : `[${number}](#${anchorOf(cell)})`;
    return text.slice(0, start) + shown + text.slice(start + number.length);
  }, note);
}
