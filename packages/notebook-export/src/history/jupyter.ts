import * as z from "zod";

// The parts of nbformat 4 that a cell carries as they are.

export const multiline = z.union(
  [z.string(), z.array(z.string())],
  "expected a string or its lines",
);
export const jsonObject = z.record(z.string(), z.unknown());

const display = { data: jsonObject, metadata: jsonObject.nullish() };

export const outputSchema = z.discriminatedUnion("output_type", [
  z.object({ output_type: z.literal("stream"), name: z.string(), text: multiline }),
  z.object({ output_type: z.literal("display_data"), ...display }),
  z.object({
    output_type: z.literal("execute_result"),
    ...display,
    execution_count: z.int().min(0).nullish(),
  }),
  z.object({
    output_type: z.literal("error"),
    ename: z.string(),
    evalue: z.string(),
    traceback: z.array(z.string()),
  }),
]);

/** One of nbformat's four output objects. Text is a string, or an array of its lines. */
export type JupyterOutput = z.infer<typeof outputSchema>;

/** One value in several forms, keyed by MIME type. */
export type MimeBundle = Record<string, unknown>;

export function isJsonType(mimeType: string): boolean {
  return /^application\/(.*\+)?json$/.test(mimeType);
}

/** Joins text that was saved as lines. Gives nothing for a value that is not text. */
export function textOf(value: unknown): string | undefined {
  if (typeof value === "string") return value;
  const isLines = Array.isArray(value) && value.every((line) => typeof line === "string");
  return isLines ? value.join("") : undefined;
}

/** Adjacent pieces of one stream as one output, since a redraw or a credential may span them. */
export function joinStreams(outputs: readonly JupyterOutput[]): JupyterOutput[] {
  const joined: JupyterOutput[] = [];
  for (const output of outputs) {
    const last = joined.at(-1);
    if (output.output_type !== "stream") joined.push(output);
    else if (last?.output_type === "stream" && last.name === output.name) {
      last.text += textOf(output.text) ?? "";
    } else joined.push({ ...output, text: textOf(output.text) ?? "" });
  }
  return joined;
}

export function mapValues<In, Out>(
  record: Record<string, In>,
  map: (value: In, key: string) => Out,
): Record<string, Out> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value, key)]));
}

/** The language that a notebook's metadata names, in lower case. */
export function kernelLanguage(metadata: Record<string, unknown>): string | undefined {
  const { kernelspec, language_info } = metadata as Record<string, Record<string, unknown> | null>;
  const named = [kernelspec?.language, language_info?.name, kernelspec?.name].find(
    (name): name is string => typeof name === "string" && name !== "",
  );
  return named
    ?.toLowerCase()
    .replace(/^ir$/, "r")
    .replace(/^.*python[\d.]*$/, "python");
}
