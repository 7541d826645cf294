import { stripVTControlCharacters } from "node:util";
import { isRemote } from "../../discovery/remote/address.ts";
import { isCutNotice } from "../../kernels/output-budget.ts";
import type { RunResult } from "../../sessions/session.ts";
import type { JupyterOutput, MimeBundle } from "../../shapes/jupyter.ts";
import type { RuntimeRegistryErrorCode } from "../../shapes/schemas.ts";

/** What a model is shown. The content has MCP's shape, and starts with its one text. */
export interface ModelResult {
  ok: boolean;
  content: ({ type: "text"; text: string } | { type: "image"; data: string; mimeType: string })[];
}

const MAX_TEXT_BYTES = 48_000;
/** The final value or the error gets this much, however much was printed before it. */
const ENDING_BYTES = 16_000;
const FILE_LIST_BYTES = 600;
const MAX_IMAGES = 6;
/** In base64. Providers refuse an image of more than 5 MB. */
const MAX_IMAGE_LENGTH = 4_000_000;

const ADVICE: Partial<Record<RuntimeRegistryErrorCode, string>> = {
  RUNTIME_NOT_ENABLED: "Only the user can enable a runtime.",
  INSTALL_NOT_AUTHORIZED: "Ask the user to allow installs into this runtime, or to install it.",
  SANDBOX_UNAVAILABLE: "Only the user can put that right.",
};

const ENDINGS: Partial<Record<RunResult["status"], string>> = {
  error: "The cell failed.",
  interrupted: "The cell was interrupted.",
  timeout: "The cell was stopped at its time limit.",
  cancelled: "The cell was cancelled.",
  crashed: "The kernel has ended.",
};

/** Keeps the start and the end. */
function shorten(text: string, maxBytes: number): string {
  const bytes = Buffer.from(text);
  if (bytes.length <= maxBytes) return text;
  const half = Math.floor(maxBytes / 2);
  const start = bytes.toString("utf8", 0, half).replace(/\ufffd$/, "");
  const end = bytes.toString("utf8", bytes.length - half).replace(/^\ufffd+/, "");
  return `${start}\n[... ${bytes.length - 2 * half} bytes left out ...]\n${end}`;
}

/** As a terminal would leave it: without colours, and with a progress bar's last state alone. */
function plain(text: string): string {
  const lines = stripVTControlCharacters(text).split("\n");
  return lines
    .map((line) => line.split("\r").findLast(Boolean) ?? "")
    .join("\n")
    .trimEnd();
}

export function textResult(text: string, ok = true): ModelResult {
  return { ok, content: [{ type: "text", text: shorten(plain(text), MAX_TEXT_BYTES) }] };
}

export function refusalResult(
  { code, error }: { code: string; error: string },
  log = "",
): ModelResult {
  const advice = ADVICE[code as RuntimeRegistryErrorCode];
  return textResult([`${code}: ${error}`, advice, log].filter(Boolean).join("\n"), false);
}

export function toModelResult(result: RunResult, files = result.files): ModelResult {
  if (result.status === "refused") return refusalResult(result);
  const images: ModelResult["content"] = [];

  function textOfBundle(data: MimeBundle): string {
    const mimeType = ["image/png", "image/jpeg"].find((type) => typeof data[type] === "string");
    if (mimeType) {
      const image = String(data[mimeType]).replace(/\s/g, "");
      if (image.length > MAX_IMAGE_LENGTH) return "[A figure is too large to show.]";
      if (images.length === MAX_IMAGES)
        return `[A figure is left out: ${MAX_IMAGES} are shown for a cell.]`;
      return `[Figure ${images.push({ type: "image", data: image, mimeType })}]`;
    }
    const text = data["text/plain"];
    if (typeof text === "string" && !/^<IPython\.\S+ object>$/.test(text)) return text;
    const rich = data["text/markdown"] ?? data["text/latex"] ?? data["text/html"];
    return String(rich ?? `[An output that cannot be shown: ${Object.keys(data).join(", ")}]`);
  }

  function textOf(output: JupyterOutput): string {
    if (output.output_type === "stream") return output.text;
    if (output.output_type !== "error") return textOfBundle(output.data);
    const traceback = plain(output.traceback.join("\n"));
    return traceback.includes(plain(output.evalue)) && traceback
      ? traceback
      : `${traceback}\n${output.ename}: ${output.evalue}`;
  }

  const outputs = result.jupyterOutputs;
  const texts = [...outputs.map(textOf), ...(result.pages ?? []).map(textOfBundle)].map(plain);
  const isText = (output: JupyterOutput): boolean =>
    !("data" in output && (output.data["image/png"] || isCutNotice(output)));
  const last = (kind: JupyterOutput["output_type"]): number =>
    outputs.findLastIndex((output) => output.output_type === kind && isText(output));
  // R's final value is a display.
  const ending =
    [result.ok ? -1 : last("error"), last("execute_result"), last("display_data")].find(
      (at) => at !== -1,
    ) ?? texts.length;
  const [before = "", final = "", after = ""] = [
    texts.slice(0, ending),
    texts.slice(ending, ending + 1),
    texts.slice(ending + 1),
  ].map((some) => some.filter(Boolean).join("\n"));
  const size = Buffer.byteLength;
  const forFinal = Math.min(
    size(final),
    Math.max(ENDING_BYTES, MAX_TEXT_BYTES - size(before + after)),
  );
  const room = MAX_TEXT_BYTES - forFinal;
  const forAfter = Math.min(size(after), Math.max(room / 2, room - size(before)));
  const lines = [
    shorten(before, room - forAfter),
    shorten(final, forFinal),
    shorten(after, forAfter),
    result.outcomeUnknown
      ? "Check what the cell did before you run it again."
      : ENDINGS[result.status],
    result.stateLost && "All variables are lost. The next cell starts a new kernel.",
    result.freshKernel &&
      !result.stateLost &&
      result.target.selection !== "unresolved" &&
      `[This was the first cell of a new kernel, in ${result.target.label}.]`,
    result.freshKernel &&
      result.target.selection !== "unresolved" &&
      isRemote(result.target.runtimeId) &&
      "[It runs on a server. The user's local files are not there, and changed files are not reported.]",
    ...Object.entries(files ?? {}).map(
      ([change, names]: [string, string[]]) =>
        names.length > 0 && `Files ${change}: ${shorten(names.join(", "), FILE_LIST_BYTES)}`,
    ),
  ];
  const text = lines.filter(Boolean).join("\n") || "[No output]";
  return { ok: result.ok, content: [{ type: "text", text }, ...images] };
}
