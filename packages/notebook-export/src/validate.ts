import * as z from "zod";
import { toDotPath } from "zod/v4/core";
import { CELL_ID } from "./formats/cell-ids.ts";
import { isJsonType, multiline } from "./history/jupyter.ts";

export interface NotebookIssue {
  /** A JSON path, such as `$.cells[2].outputs[0].text`. */
  path: string;
  message: string;
}

export interface NotebookVerdict {
  ok: boolean;
  issues: NotebookIssue[];
}

const FIRST_MINOR_WITH_IDS = 5;
const LATEST_MINOR = 5;

const anyObject = z.looseObject({});
const count = z.number().refine(Number.isInteger, "expected an integer").min(0);

const mimeBundle = z.record(z.string(), z.unknown()).superRefine((bundle, context) => {
  for (const [type, value] of Object.entries(bundle)) {
    if (isJsonType(type) || multiline.safeParse(value).success) continue;
    context.addIssue({ code: "custom", path: [type], message: "expected a string or its lines" });
  }
});

const cellMetadata = z.looseObject({
  name: z
    .string()
    .regex(/^[^\n]+$/, "expected one line of text")
    .optional(),
  tags: z
    .array(z.string().regex(/^[^,]+$/, "expected a non-empty tag without commas"))
    .refine((tags) => new Set(tags).size === tags.length, "expected each tag once")
    .optional(),
  jupyter: anyObject.optional(),
});

const codeMetadata = cellMetadata.extend({
  execution: z.record(z.string(), z.string()).optional(),
  collapsed: z.boolean().optional(),
  scrolled: z.literal([true, false, "auto"]).optional(),
});

const notebookMetadata = z.looseObject({
  kernelspec: z.looseObject({ name: z.string(), display_name: z.string() }).optional(),
  language_info: z
    .looseObject({
      name: z.string(),
      codemirror_mode: z.union([z.string(), anyObject], "expected a string or object").optional(),
      file_extension: z.string().optional(),
      mimetype: z.string().optional(),
      pygments_lexer: z.string().optional(),
    })
    .optional(),
  orig_nbformat: count.min(1).optional(),
  title: z.string().optional(),
  authors: z.array(z.unknown()).optional(),
});

function notebookSchema(minor: number): z.ZodType {
  // A later minor version may add fields, cell types and output types.
  const isFuture = minor > LATEST_MINOR;
  const object = (shape: z.ZodRawShape): z.ZodObject =>
    isFuture ? z.looseObject(shape) : z.strictObject(shape);

  const variants = (key: string, shapes: Record<string, z.ZodRawShape>): z.ZodType => {
    const options = Object.entries(shapes).map(([type, shape]) =>
      object({ ...shape, [key]: z.literal(type) }),
    );
    const known = z.discriminatedUnion(key, options as [z.ZodObject, ...z.ZodObject[]]);
    const newType = z.looseObject({ [key]: z.string().refine((t) => !Object.hasOwn(shapes, t)) });
    return isFuture ? z.union([known, newType]) : known;
  };

  const output = variants("output_type", {
    execute_result: { data: mimeBundle, metadata: anyObject, execution_count: count.nullable() },
    display_data: { data: mimeBundle, metadata: anyObject },
    stream: { name: z.string(), text: multiline },
    error: { ename: z.string(), evalue: z.string(), traceback: z.array(z.string()) },
  });

  const id = z.string().regex(CELL_ID, "expected 1 to 64 of A-Z, a-z, 0-9, - and _");
  const common = { source: multiline, ...(minor >= FIRST_MINOR_WITH_IDS && { id }) };
  const attachments = z.record(z.string(), mimeBundle).optional();
  const rawMetadata = cellMetadata.extend({ format: z.string().optional() });
  const cell = variants("cell_type", {
    raw: { ...common, metadata: rawMetadata, attachments },
    markdown: { ...common, metadata: cellMetadata, attachments },
    code: {
      ...common,
      metadata: codeMetadata,
      outputs: z.array(output),
      execution_count: count.nullable(),
    },
  });

  return object({
    nbformat: z.literal(4),
    nbformat_minor: count,
    metadata: notebookMetadata,
    cells: z.array(cell),
  });
}

const schemas = new Map<number, z.ZodType>();

/** Checks parsed JSON against nbformat 4, and that no two cells share an id. */
export function validateNotebook(notebook: unknown): NotebookVerdict {
  const { nbformat_minor: minor, cells } = (notebook ?? {}) as Record<string, unknown>;
  // All earlier minor versions share one schema, and so do all later ones.
  const generation =
    LATEST_MINOR + (typeof minor === "number" ? Math.sign(minor - LATEST_MINOR) : 0);
  const schema = schemas.get(generation) ?? notebookSchema(generation);
  schemas.set(generation, schema);

  const issues = (schema.safeParse(notebook).error?.issues ?? [])
    .map(({ path, message }) => ({
      path: toDotPath(["$", ...path]),
      message: message.replace(/^Invalid input: /, ""),
    }))
    .concat(Array.isArray(cells) ? repeatedIds(cells) : []);
  return { ok: issues.length === 0, issues };
}

function repeatedIds(cells: readonly ({ id?: unknown } | null)[]): NotebookIssue[] {
  const firstUse = new Map<string, number>();
  return cells.flatMap((cell, at) => {
    if (typeof cell?.id !== "string") return [];
    const first = firstUse.get(cell.id) ?? at;
    firstUse.set(cell.id, first);
    return first === at ? [] : { path: `$.cells[${at}].id`, message: `cell ${first} has this id` };
  });
}
