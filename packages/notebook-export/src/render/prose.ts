import { Marked } from "marked";
import { highlight } from "./code.ts";
import { escapeHtml, type RenderContext } from "./markup.ts";
import { formulaHtml, newTexContext } from "./tex.ts";

/** Any text up to the end of its paragraph, with an escaped character taken as one. */
const SPAN = String.raw`(?:\\[^]|(?!\n[ \t]*\n)[^\\$])`;
const CODE_OR_FORMULA = new RegExp(
  [
    "^[ \\t>]*(?<fence>`{3,}(?=[^`\\n]*$)|~{3,})[^]*?(?:^[ \\t>]*\\k<fence>|(?![^]))",
    "(?<!`)(?<ticks>`+)(?!`)(?:(?!\\n\\n)[^]){1,5000}?(?<!`)\\k<ticks>(?!`)",
    String.raw`\\\$`,
    String.raw`\$\$(?<display>[^]{1,20000}?)\$\$`,
    String.raw`\\\\\[(?<bracketed>[^]{1,20000}?)\\\\\]`,
    String.raw`(?<environment>\\begin\{(?<name>[a-zA-Z]+\*?)\}[^]{0,20000}?\\end\{\k<name>\})`,
    String.raw`\\\\\((?<parenthesised>[^]{1,5000}?)\\\\\)`,
    String.raw`(?<reference>\\(?:eq)?ref\{[^{}\n]{1,200}\})`,
    // Jupyter writes a pasted file's name as it is, though Markdown allows no space there.
    String.raw`\]\((?<attachment>attachment:(?:[^()<>"\n]|\([^()\n]{0,200}\)){1,500})\)`,
    // The second of two prices is no closing mark: "$5 or $10".
    String.raw`\$(?!\d${SPAN}{0,5000}\$\d)(?<inline>${SPAN}{1,5000})\$`,
  ].join("|"),
  "gm",
);
const PLACEHOLDER = /@@formula(\d+)@@/g;
const CODE_TAG_OR_PLACEHOLDER = /<code\b[\s\S]*?(?:<\/code>|$)|<[^<>]*>|@@formula(\d+)@@/g;

interface Formula {
  source: string;
  tex: string | undefined;
  isDisplay: boolean;
}

/** Inside a `>` quote, each further line of a formula starts with the quote's marks. */
function unquoted(tex: string, markdown: string, start: number): string {
  if (!/\n[ \t]*>/.test(tex)) return tex;
  const line = markdown.slice(markdown.lastIndexOf("\n", start) + 1, start);
  const depth = (/^[ \t>*+\d.-]*/.exec(line)?.[0] ?? "").split(">").length - 1;
  return tex.replace(new RegExp(`\\n(?:[ \\t]*>){0,${depth}}`, "g"), "\n");
}

/** As in Jupyter, formulas are lifted out first, or their `_` and `*` would become emphasis. */
function liftFormulas(markdown: string): { lifted: string; formulas: Formula[] } {
  const formulas: Formula[] = [];
  const lift = (formula: Formula): string => `@@formula${formulas.push(formula) - 1}@@`;
  const text = markdown
    .replace(/\r\n?/g, "\n")
    .replace(PLACEHOLDER, (source) => lift({ source, tex: undefined, isDisplay: false }));
  const lifted = text.replace(CODE_OR_FORMULA, (source, ...rest) => {
    const groups: Record<string, string | undefined> = rest.at(-1);
    if (groups.attachment) return `](<${groups.attachment.trimEnd()}>)`;
    const display = groups.display ?? groups.bracketed ?? groups.environment;
    const tex = display ?? groups.inline ?? groups.parenthesised ?? groups.reference;
    if (tex === undefined) return source;
    return lift({
      source,
      tex: unquoted(tex, text, rest.at(-3)),
      isDisplay: display !== undefined,
    });
  });
  return { lifted, formulas };
}

export function formulasIn(markdown: string): string[] {
  return liftFormulas(markdown).formulas.flatMap(({ tex }) => tex ?? []);
}

/** Jupyter's Markdown as HTML that is not yet sanitised. */
export function proseHtml(markdown: string, context: RenderContext): string {
  const { lifted, formulas } = liftFormulas(markdown);
  const restore = (text: string, encode = (source: string) => source): string =>
    text.replace(PLACEHOLDER, (match, at) => encode(formulas[Number(at)]?.source ?? match));

  const marked = new Marked({
    renderer: {
      code: ({ text, lang }) => highlight(restore(text), lang?.split(/\s/)[0] ?? ""),
      heading({ tokens, depth, text }) {
        // Jupyter's rule for anchors, which tables of contents rely on.
        const id = escapeHtml(
          text
            .replace(/<[^<>]*>|[*`]/g, "")
            .trim()
            .replaceAll(" ", "-"),
        );
        return `<h${depth} id="${id}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
      },
    },
  });
  context.tex ??= newTexContext();
  return marked.parse(lifted, { async: false }).replace(CODE_TAG_OR_PLACEHOLDER, (match, at) => {
    const formula = at === undefined ? undefined : formulas[Number(at)];
    if (formula?.tex === undefined) return restore(match, escapeHtml);
    const math = formulaHtml(formula.tex, formula.isDisplay, context);
    if (math !== undefined) return math;
    context.onOmit?.("a formula, which appears as its source");
    return `<code class="nb-missing" title="This formula could not be typeset">${escapeHtml(formula.source)}</code>`;
  });
}
