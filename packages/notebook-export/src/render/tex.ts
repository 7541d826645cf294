import temml from "temml";
import { forgiven, forTemml, GROUP } from "./mathjax.ts";

/** What a formula needs to know of the rest of its notebook. */
export interface TexContext {
  /** Those that earlier formulas defined. Replaced, never changed, so a shallow copy is a snapshot. */
  macros: Record<string, unknown>;
  /** The number or tag of each `\label` in the notebook. */
  labels: ReadonlyMap<string, string>;
}

const DEFINES = /\\(?:(?:new|renew|provide)command|DeclareMathOperator|def|let)(?![a-zA-Z])/;
const LABEL = /\\label\s*\{([^{}]*)\}/g;
const LABEL_AND_ROW = /\\label\s*\{([^{}]*)\}([\s\S]*?)(?=\\\\|\\end\{|$)/g;
const REFERENCE = /\\(eq)?ref\s*\{([^{}]*)\}/g;
const TAG = new RegExp(String.raw`\\tag\*?\s*(${GROUP})`);
const DISPLAY_ONLY = /\\begin\{(align|alignat|equation|gather|multline|split|CD)\*?\}|\\tag\b/;

/** Each label of a formula, with the `\tag` of its row if there is one. */
function labelsIn(tex: string): [name: string, tag: string | undefined][] {
  const rows = (tex.match(LABEL)?.length ?? 0) > 1 ? tex.split("\\\\") : [tex];
  return rows.flatMap((row) =>
    Array.from(row.matchAll(LABEL), ([, name = ""]): [string, string | undefined] => [
      name,
      TAG.exec(row)?.[1]?.slice(1, -1),
    ]),
  );
}

/** Numbers the labelled formulas in order. As in Jupyter, the others have no number. */
function numberLabels(formulas: readonly string[]): Map<string, string> {
  const labels = new Map<string, string>();
  let count = 0;
  for (const [name, tag] of formulas.flatMap(labelsIn)) {
    if (!labels.has(name)) labels.set(name, tag ?? String(++count));
  }
  return labels;
}

function withNumbers(tex: string, { labels }: TexContext, onOmit?: (what: string) => void): string {
  const own = new Map(labelsIn(tex));
  const numberOf = (name: string): string | undefined =>
    own.get(name) ? undefined : labels.get(name);
  // A formula takes one `\tag`, so where there are several each number is written at its row's end.
  const numbered =
    own.size > 1 || TAG.test(tex)
      ? tex.replace(LABEL_AND_ROW, (_, name, row) =>
          numberOf(name) ? `${row}\\qquad\\text{(${numberOf(name)})}` : row,
        )
      : tex.replace(LABEL, (_, name) => (numberOf(name) ? `\\tag{${numberOf(name)}}` : ""));
  return numbered.replace(REFERENCE, (_, isEquation, name) => {
    if (!labels.has(name)) onOmit?.(`the number of ${name}, which no formula has as its label`);
    const number = labels.get(name) ?? "???";
    return `\\text{${isEquation ? `(${number})` : number}}`;
  });
}

/** Adds the macros that a formula defines to the context. */
export function learnMacros(source: string, context: TexContext): void {
  if (!DEFINES.test(source)) return;
  try {
    const options = { macros: { ...context.macros }, displayMode: true };
    context.macros = { ...context.macros, ...temml.definePreamble(forTemml(source), options) };
  } catch {
    // The formula is shown as its source, which says that it failed.
  }
}

/** MathML, or nothing for TeX that cannot be typeset. */
export function formulaHtml(
  source: string,
  isDisplay: boolean,
  { tex: context = newTexContext(), onOmit }: { tex?: TexContext; onOmit?(what: string): void },
): string | undefined {
  const tex = forTemml(withNumbers(source, context, onOmit));
  const displayMode = isDisplay || DISPLAY_ONLY.test(tex);
  const render = (text: string): string | undefined => {
    try {
      const macros = { ...context.macros };
      return temml.renderToString(text, { displayMode, throwOnError: true, macros });
    } catch {
      return undefined;
    }
  };
  const html = render(tex) ?? render(forgiven(tex));
  learnMacros(source, context);
  return html;
}

export function newTexContext(formulas: readonly string[] = []): TexContext {
  return { macros: {}, labels: numberLabels(formulas) };
}
