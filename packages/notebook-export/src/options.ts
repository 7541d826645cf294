import * as z from "zod";
import { utf8 } from "./bytes.ts";
import { NotebookExportError, quote } from "./errors.ts";
import type { JupyterOutput } from "./history/jupyter.ts";
import type { ProjectBranchOptions } from "./history/projection.ts";
import type { Cell } from "./history/records.ts";
import type { Awaitable } from "./history/store.ts";

export const FORMATS = ["python", "r", "markdown", "bundle", "html", "ipynb"] as const;
export type ExportFormat = (typeof FORMATS)[number];

export interface Producer {
  /** The key of this package's notebook and cell metadata: `[a-z][a-z0-9_]*`. */
  namespace: string;
  /** The product name that readers see: `[A-Za-z][A-Za-z0-9]*`. */
  name: string;
}

export interface Figure {
  /** PNG, JPEG, GIF, WebP and SVG are embedded. */
  mimeType: string;
  /** The file's bytes. A string is markup for SVG, and base64 for the other types. */
  data: Uint8Array | string;
}

export interface CitedInput {
  name: string;
  versionId?: string;
}

export type PackageLists = Readonly<
  Record<string, readonly { name: string; version: string }[] | undefined>
>;

const summarySchema = z.object({
  /** One sentence. */
  verdict: z.string(),
  /** Default: `neutral`. */
  tone: z.enum(["good", "bad", "neutral"]).optional(),
  /** Each is a paragraph, with its line breaks kept. */
  details: z.array(z.string()).readonly().optional(),
});

export type ReportSummary = z.infer<typeof summarySchema>;

export interface ExportHistoryOptions<C extends Cell = Cell> extends ProjectBranchOptions {
  /** In any letter case. Default: `bundle`. */
  format?: ExportFormat | (string & {}) | null;
  /** Default: `{ namespace: "history", name: "History" }`. */
  producer?: Partial<Producer> | null;
  /** Runs after projection; a cell is exported if it returns true. */
  filter?: ((cell: C) => boolean) | null;
  /** `false` leaves out streams, errors, figures and prompt numbers. */
  outputs?: boolean | null;
  /** Gives a file that a cell's `figures` name, or that a note shows as an image, or nothing. */
  loadFigure?: ((name: string, cell: C) => Awaitable<Figure | null | undefined>) | null;
  /**
   * Gives a code cell's `jupyterOutputs` when its turn comes, so that only one cell's are in memory.
   * Asked only about cells that have none, and possibly more than once.
   */
  loadOutputs?: ((cell: C) => Awaitable<readonly JupyterOutput[] | null | undefined>) | null;
  /** Gives the source of plotly.js. Called only for an HTML report that has a Plotly figure. */
  plotlyScript?: (() => Awaitable<string>) | null;
  /** Plain text for the top of the HTML report. */
  summary?: ReportSummary | null;
  /** Folds each cell's code and traceback away in the HTML report, for a reader to open. */
  foldCode?: boolean | null;
  /** `false` leaves credentials in. */
  mask?: boolean | null;
  /** Adds the HTML report to a bundle. */
  report?: boolean | null;
  /** Adds to a bundle the files that the branch's messages cite, except credential files. */
  loadInput?: ((input: CitedInput) => Awaitable<Uint8Array | null | undefined>) | null;
  /** Adds to a bundle the installed packages, keyed by language. */
  packages?: PackageLists | null;
}

const KNOWN_OPTIONS: Record<keyof ExportHistoryOptions, true> = {
  branchId: true,
  format: true,
  producer: true,
  filter: true,
  outputs: true,
  loadFigure: true,
  loadOutputs: true,
  plotlyScript: true,
  summary: true,
  foldCode: true,
  mask: true,
  report: true,
  loadInput: true,
  packages: true,
};

const packagesSchema = z.record(
  z.string(),
  z.array(z.object({ name: z.string(), version: z.string() })).optional(),
);

/** Keys that the notebook schema types, and the three that Jupyter drops when it saves. */
const RESERVED_NAMESPACES = new Set(
  `authors collapsed execution format jupyter kernelspec language_info name orig_nbformat scrolled
   tags title orig_nbformat_minor signature trusted`.split(/\s+/),
);

const MAX_STEM_BYTES = 120;

export function resolveFormat(format: unknown): ExportFormat {
  const name = typeof format === "string" ? format.toLowerCase() : (format ?? "bundle");
  const known = FORMATS.find((candidate) => candidate === name);
  if (known) return known;
  const message = `format must be one of ${FORMATS.join(", ")}; got ${quote(format)}`;
  throw new NotebookExportError("unsupported_format", message, { field: "format" });
}

export function resolveProducer(producer: ExportHistoryOptions["producer"]): Producer {
  if (producer != null && typeof producer !== "object") {
    throw badOption("producer", "an object with a namespace and a name", producer);
  }
  const namespace = producer?.namespace ?? "history";
  const name = producer?.name ?? "History";
  if (typeof namespace !== "string" || !/^[a-z][a-z0-9_]*$/.test(namespace)) {
    throw badOption("producer.namespace", "a-z, then any of a-z, 0-9 and _", namespace);
  }
  if (RESERVED_NAMESPACES.has(namespace)) {
    throw badOption("producer.namespace", "a key that Jupyter does not use", namespace);
  }
  if (typeof name !== "string" || !/^[A-Za-z][A-Za-z0-9]*$/.test(name)) {
    throw badOption("producer.name", "an ASCII letter, then letters and digits", name);
  }
  return { namespace, name };
}

export function unknownOptions(options: object): string[] {
  return Object.keys(options).filter((name) => !Object.hasOwn(KNOWN_OPTIONS, name));
}

export function resolvePackages(packages: unknown): PackageLists | undefined {
  if (packages == null) return undefined;
  const { data } = packagesSchema.safeParse(packages);
  if (data) return data;
  throw badOption("packages", "a list of { name, version } for each language", packages);
}

export function resolveSummary(summary: unknown): ReportSummary | undefined {
  if (summary == null) return undefined;
  const { data } = summarySchema.safeParse(summary);
  if (data) return data;
  throw badOption("summary", "{ verdict, tone?: good, bad or neutral, details?: lines }", summary);
}

/** The part of a session id that is safe in a file name on every system. */
export function fileStem(sessionId: string): string {
  let stem = "";
  for (const [character] of sessionId.matchAll(/[\p{L}\p{N}_-]/gu)) {
    if (utf8(stem + character).length > MAX_STEM_BYTES) break;
    stem += character;
  }
  if (!stem) throw badOption("sessionId", "an id with a letter, number, - or _", sessionId);
  return stem;
}

function badOption(field: string, expected: string, value: unknown): NotebookExportError {
  const message = `${field} must be ${expected}; got ${quote(value)}`;
  return new NotebookExportError("invalid_argument", message, { field });
}
