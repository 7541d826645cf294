// Compares what a cell shows, leaving out only what changes in every run.
import type { JupyterOutput, MimeBundle } from "@benchwork/runtime-registry";
import { outputText } from "@benchwork/runtime-registry/tools";

export interface Difference {
  recorded: string;
  now: string;
}

const ADDRESS = /(?<= at |<(?:environment|bytecode|pointer): )0x[\da-fA-F]{6,}/g;
const TIMING = /^(?:CPU times: |Wall time: |.{1,60} per loop \(mean ±|The slowest run took ).*$/gm;
/** On stderr: a note about a server's files, a warning with its line of code, or a progress bar. */
const NOISE =
  /^Sync: .*$|^.*(?:Warning\b.*(?:\n[ \t“].*)?|\d(?:it\/s|s\/it)[\],].*|\?it\/s\].*)$/gm;
/** statsmodels prints when it made its table. */
const SUMMARY_TIME = /\w{3}, \d\d \w{3} \d{4}|\d\d:\d\d:\d\d/g;
const RANDOM_MARKUP =
  /<(style|metadata)\b[\s\S]*?<\/\1>|\s(?:id|class|for|clip-path|xlink:href)="[^"]{0,200}"|[\da-f]{8}(?:-?[\da-f]{4}){3}-?[\da-f]{12}/g;
const PICTURE = /^image\/|plotly|vega/;
const WIDGET = /widget-view/;

export const withoutRandomMarkup = (markup: string): string => markup.replace(RANDOM_MARKUP, "");

function steady(text: string): string {
  const timeless = text.includes("Dep. Variable:") ? text.replace(SUMMARY_TIME, "") : text;
  return timeless
    .replace(ADDRESS, "0x")
    .replace(TIMING, "")
    .replace(/[ \t]+$|^\n/gm, "")
    .trim();
}

function printed(outputs: readonly JupyterOutput[], name: "stdout" | "stderr"): string {
  const parts = outputs.map((each) =>
    each.output_type === "stream" && each.name === name ? each.text : "",
  );
  const text = outputText({ output_type: "stream", name, text: parts.join("") });
  return steady(name === "stderr" ? text.replace(NOISE, "") : text);
}

/** Without widgets, and without the warnings that an export adds. */
function displays(outputs: readonly JupyterOutput[]): MimeBundle[] {
  return outputs.flatMap((each): MimeBundle[] => {
    if (!("data" in each) || Object(each.metadata?.benchwork).warning) return [];
    return Object.keys(each.data).some((type) => WIDGET.test(type)) ? [] : [each.data];
  });
}

const errors = (outputs: readonly JupyterOutput[]): string =>
  steady(
    outputs.map((each) => ("ename" in each ? `${each.ename}: ${each.evalue}` : "")).join("\n"),
  );

const sortedKeys = (_: string, value: unknown): unknown =>
  value instanceof Object && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

function formOf(data: MimeBundle, type: string): string {
  const form = data[type];
  if (typeof form !== "string") return JSON.stringify(form, sortedKeys) ?? "";
  if (/html|svg|javascript/.test(type)) return steady(withoutRandomMarkup(form));
  return type.startsWith("image/") ? form.replace(/\s/g, "") : steady(form);
}

const NOTHING: MimeBundle = { "text/plain": "" };

function displayDifference(recorded = NOTHING, now = NOTHING): Difference | undefined {
  // Kernels offer different forms of one value. They must share one, and every picture.
  const shared = Object.keys(recorded).filter((type) => type in now || PICTURE.test(type));
  const types = shared.length > 0 ? shared : Object.keys(recorded);
  const [type] = types
    .filter((each) => formOf(recorded, each) !== formOf(now, each))
    .sort((a, b) => Number(b === "text/plain") - Number(a === "text/plain"));
  if (!type) return undefined;
  if (PICTURE.test(type))
    return { recorded: "[A figure]", now: type in now ? "[Another figure]" : "" };
  return { recorded: formOf(recorded, type), now: formOf(now, type) };
}

export function firstDifference(
  recorded: readonly JupyterOutput[],
  now: readonly JupyterOutput[],
): Difference | undefined {
  const ofText = (read: (outputs: readonly JupyterOutput[]) => string): Difference | undefined => {
    const difference = { recorded: read(recorded), now: read(now) };
    return difference.recorded === difference.now ? undefined : difference;
  };
  const [before, after] = [displays(recorded), displays(now)];
  let found = ofText(errors) ?? ofText((outputs) => printed(outputs, "stdout"));
  for (let at = 0; !found && at < Math.max(before.length, after.length); at++)
    found = displayDifference(before[at], after[at]);
  return found ?? ofText((outputs) => printed(outputs, "stderr"));
}

export const hasFigure = (outputs: readonly JupyterOutput[]): boolean =>
  displays(outputs).some((data) => Object.keys(data).some((type) => PICTURE.test(type)));

/** The text that a reader sees, and that a comparison covers. */
export function shownText(outputs: readonly JupyterOutput[]): string {
  const texts = displays(outputs).map((data) => {
    if (Object.keys(data).some((type) => PICTURE.test(type))) return "";
    const text = formOf(data, "text/plain");
    if (text && !/^<.*>$/.test(text)) return text;
    const rich = ["text/markdown", "text/latex", "text/html"].find((type) => type in data);
    return rich
      ? formOf(data, rich).replace(/<script[\s\S]*?<\/script>|<[^<>]*>|&#?\w+;/g, " ")
      : "";
  });
  return [printed(outputs, "stdout"), printed(outputs, "stderr"), ...texts].join("\n");
}
