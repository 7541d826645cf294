import { stripVTControlCharacters } from "node:util";
import type { JupyterOutput, MimeBundle } from "../../shapes/jupyter.ts";

const LIBRARY_FRAME = /^\s*File .*(-packages[/\\]|[/\\]lib[/\\]python\d|\.pyx|\.pxi|<frozen )/;

/** As a terminal would leave it: without colours, and with a progress bar's last state alone. */
export function plain(text: string): string {
  const lines = stripVTControlCharacters(text).split("\n");
  return lines
    .map((line) => line.split("\r").findLast(Boolean) ?? "")
    .join("\n")
    .trimEnd();
}

export function bundleText(data: MimeBundle): string {
  const text = data["text/plain"];
  if (typeof text === "string" && !/^<IPython\.\S+ object>$/.test(text)) return text;
  const rich = data["text/markdown"] ?? data["text/latex"] ?? data["text/html"];
  return String(rich ?? `[An output that cannot be shown: ${Object.keys(data).join(", ")}]`);
}

/** The frames of the user's own code, from the last error in a chain. */
function ownFrames(traceback: string): string {
  const start = Math.max(0, traceback.lastIndexOf("Traceback (most recent call last)"));
  const frames = traceback.slice(start).split(/^(?=\s*(?:File |Cell In))/m);
  return frames
    .filter((frame) => !LIBRARY_FRAME.test(frame))
    .join("")
    .trimEnd();
}

/** An output as plain text. `brief` leaves the frames of libraries out of a traceback. */
export function outputText(output: JupyterOutput, { brief = false } = {}): string {
  if (output.output_type === "stream") return plain(output.text);
  if (output.output_type !== "error") return plain(bundleText(output.data));
  const whole = plain(output.traceback.join("\n"));
  const traceback = brief ? ownFrames(whole) : whole;
  const error = plain(`${output.ename}: ${output.evalue}`);
  const isNamed =
    traceback === whole ? whole.includes(plain(output.evalue)) : traceback.includes(error);
  return whole && isNamed ? traceback : `${traceback}\n${error}`.trimStart();
}
