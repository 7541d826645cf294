import { isCutNotice } from "../../kernels/output-budget.ts";
import type { RunResult } from "../../sessions/session.ts";
import type { JupyterOutput } from "../../shapes/jupyter.ts";
import type { RuntimeRegistryErrorCode } from "../../shapes/schemas.ts";
import { bundleText, outputText, plain } from "./output-text.ts";

type Image = { type: "image"; data: string; mimeType: string };

/** What a model is shown. The content has MCP's shape, and starts with its one text. */
export interface ModelResult {
  ok: boolean;
  content: ({ type: "text"; text: string } | Image)[];
}

/** Each result is paid for again with every later call. */
const OUTPUT_LENGTH = 8000;
/** The final value or the error gets this much, however much was printed before it. */
const ENDING_LENGTH = 3000;
const TEXT_LENGTH = 48_000;
const FILE_LIST_LENGTH = 600;
const MAX_IMAGES = 6;
/** In base64. Providers refuse an image of more than 5 MB. */
const MAX_IMAGE_LENGTH = 4_000_000;

const ADVICE: Partial<Record<RuntimeRegistryErrorCode, string>> = {
  RUNTIME_NOT_CHOSEN: "Call use_runtime.",
  SANDBOX_UNAVAILABLE:
    "Only the user can let cells run without it: with --no-sandbox, or the option `sandbox: false`.",
  SANDBOX_LOSES_STATE: "Ask the user to delete those variables, or to restart the kernel.",
};

const ENDINGS: Partial<Record<RunResult["status"], string>> = {
  error: "The cell failed.",
  interrupted: "The cell was interrupted.",
  timeout: "The cell was stopped at its time limit.",
  cancelled: "The cell was cancelled.",
  crashed: "The kernel has ended.",
};

/** Keeps the start and the end. */
export function shorten(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const half = Math.floor(maxLength / 2);
  const gap = `\n[... ${text.length - 2 * half} characters left out ...]\n`;
  return (text.slice(0, half) + gap + text.slice(text.length - half)).toWellFormed();
}

export function withText<Result extends ModelResult>(
  result: Result,
  change: (text: string) => string,
): Result {
  const content = result.content.map((part) =>
    part.type === "text" ? { ...part, text: change(part.text) } : part,
  );
  return { ...result, content };
}

export function textResult(text: string, ok = true): ModelResult {
  return { ok, content: [{ type: "text", text: shorten(plain(text), TEXT_LENGTH) }] };
}

export function refusalResult(
  { code, error }: { code: string; error: string },
  advice = ADVICE[code as RuntimeRegistryErrorCode],
): ModelResult {
  return textResult([`${code}: ${error}`, advice].filter(Boolean).join("\n"), false);
}

/** Outputs as one short text, and the figures that it names. */
export function outputsResult(outputs: readonly JupyterOutput[]): {
  text: string;
  images: Image[];
} {
  const images: Image[] = [];
  const imageTypeOf = (output: JupyterOutput): string | undefined =>
    ["image/png", "image/jpeg"].find((type) => "data" in output && output.data[type]);
  const texts = outputs.map((output) => {
    const mimeType = imageTypeOf(output);
    if (!mimeType || !("data" in output)) return outputText(output, { brief: true });
    const data = String(output.data[mimeType]).replace(/\s/g, "");
    if (data.length > MAX_IMAGE_LENGTH) return "[A figure is too large to show.]";
    if (images.length === MAX_IMAGES)
      return `[A figure is left out: ${MAX_IMAGES} are shown for a cell.]`;
    return `[Figure ${images.push({ type: "image", data, mimeType })}]`;
  });

  const last = (kind: JupyterOutput["output_type"]): number =>
    outputs.findLastIndex(
      (each) => each.output_type === kind && !imageTypeOf(each) && !isCutNotice(each),
    );
  // R's final value is a display.
  const ending =
    [last("error"), last("execute_result"), last("display_data")].find((at) => at !== -1) ??
    texts.length;
  const [before = "", final = "", after = ""] = [
    texts.slice(0, ending),
    texts.slice(ending, ending + 1),
    texts.slice(ending + 1),
  ].map((some) => some.filter(Boolean).join("\n"));
  const forFinal = Math.min(
    final.length,
    Math.max(ENDING_LENGTH, OUTPUT_LENGTH - (before + after).length),
  );
  const room = OUTPUT_LENGTH - forFinal;
  const forAfter = Math.min(after.length, Math.max(room / 2, room - before.length));
  const parts = [
    shorten(before, room - forAfter),
    shorten(final, forFinal),
    shorten(after, forAfter),
  ];
  return { text: parts.filter(Boolean).join("\n"), images };
}

const serverNotice = (unsynced: { name: string }[]): string =>
  unsynced.some(({ name }) => name === ".")
    ? "[It runs on a server, whose files are not in step with the user's.]"
    : "[It runs on a server, in a copy of the workspace. Use relative paths: files written there come back after each cell. Names that start with a dot are not copied either way.]";

export function toModelResult(result: RunResult, files = result.files): ModelResult {
  if (result.status === "refused") return refusalResult(result);
  const { text, images } = outputsResult(result.jupyterOutputs);
  const lines = [
    text,
    ...(result.pages ?? []).map((page) => shorten(plain(bundleText(page)), OUTPUT_LENGTH)),
    result.outcomeUnknown
      ? "Check what the cell did before you run it again."
      : ENDINGS[result.status],
    result.stateLost && "All variables are lost. The next cell starts a new kernel.",
    result.freshKernel &&
      !result.stateLost &&
      result.target.selection !== "unresolved" &&
      `[This was the first cell of a new kernel, in ${result.target.label}.]`,
    result.freshKernel && result.unsynced && serverNotice(result.unsynced),
    ...Object.entries(files ?? {}).map(
      ([change, names]: [string, string[]]) =>
        names.length > 0 && `Files ${change}: ${shorten(names.join(", "), FILE_LIST_LENGTH)}`,
    ),
  ];
  const whole = lines.filter(Boolean).join("\n") || "[No output]";
  return { ok: result.ok, content: [{ type: "text", text: whole }, ...images] };
}
