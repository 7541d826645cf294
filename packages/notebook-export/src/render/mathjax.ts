// Notebooks are written for MathJax, which knows or forgives some things that Temml does not.

/** Braces with what they hold, up to five deep. */
export const GROUP = [1, 2, 3, 4].reduce(
  (inner) => String.raw`\{(?:[^{}]|${inner})*\}`,
  String.raw`\{[^{}]*\}`,
);
const NAME = String.raw`\s*(?:\{\s*(\\[a-zA-Z]+|\\.)\s*\}|(\\[a-zA-Z]+))`;
const pattern = (source: string): RegExp => new RegExp(source, "g");

const PLAIN_TEX = {
  pmatrix: "pmatrix",
  cases: "cases",
  eqalign: "aligned",
  displaylines: "gathered",
};

const REWRITES: [RegExp, string][] = [
  // MathJax does not mind whether a name is taken.
  [pattern(String.raw`\\(?:re)?newcommand\*?${NAME}`), "\\def$1$2{}\\renewcommand{$1$2}"],
  [
    pattern(String.raw`\\DeclareMathOperator(\*?)${NAME}\s*(${GROUP})`),
    "\\def$2$3{\\operatorname$1$4}",
  ],
  [/\\begin\{eqnarray\*?\}/g, "\\begin{darray}{rcl}"],
  [/\\end\{eqnarray\*?\}/g, "\\end{darray}"],
  [/\\(begin|end)\{flalign\*?\}/g, "\\$1{align}"],
  [/\\(begin|end)\{(align|alignat|equation|gather|multline)\}/g, "\\$1{$2*}"],
  [/\\(?:require|class|cssId|style|href)\{[^{}]*\}|\\bbox(?:\[[^[\]]*\])?|\\hfill\b/g, ""],
  [/\\unicode\{x([\da-fA-F]{1,5})\}/g, '{\\char"$1}'],
  [/\\mbox\b/g, "\\text"],
];

export function forTemml(tex: string): string {
  return REWRITES.reduce((text, [from, to]) => text.replace(from, to), tex);
}

const TEXT_OR_DOLLAR = pattern(String.raw`\\text(?:rm|tt|bf|it|sf)?\s*${GROUP}|\\?\$`);
const COMMAND_AS_SCRIPT = pattern(
  String.raw`([_^])\s*(\\(?:hat|bar|tilde|vec|dot|sqrt|overline|boldsymbol|operatorname)\s*${GROUP}|\\(?:max|min|sup|inf)\b)`,
);
const PLAIN_MATRIX = pattern(String.raw`\\(${Object.keys(PLAIN_TEX).join("|")})\s*(${GROUP})`);

/** Mends what is an error in LaTeX, but which MathJax shows as its author meant. */
export function forgiven(tex: string): string {
  return tex
    .replace(TEXT_OR_DOLLAR, (match) => {
      if (match.endsWith("$")) return "\\$";
      return match.replace(/\$[^$]*\$|\\.|[_&#%^]/g, (part) =>
        part === "^" ? "\\textasciicircum{}" : part.length === 1 ? `\\${part}` : part,
      );
    })
    .replace(COMMAND_AS_SCRIPT, "$1{$2}")
    .replace(PLAIN_MATRIX, (_, command: keyof typeof PLAIN_TEX, group: string) => {
      const [name, rows] = [PLAIN_TEX[command], group.slice(1, -1).replace(/\\cr\b/g, "\\\\")];
      return `\\begin{${name}}${rows}\\end{${name}}`;
    })
    .replace(/(?<=\\begin\{array\})\{(?:[^{}]|\{[^{}]*\})*\}/g, (columns) =>
      columns.replace(/@\{[^{}]*\}|[^{}lcr|:]/g, ""),
    );
}
