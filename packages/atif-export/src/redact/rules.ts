/** What redaction replaces beyond the credentials that are always masked. Model-written. */
import { PREFIXED } from "@benchwork/defaults/mask";

export interface RedactionRule {
  /** Names the placeholder and the count. */
  name: string;
  /** If it has a group named `secret`, only that group is replaced. */
  pattern: RegExp;
}

/** The start of a word, also where JSON text has an escaped line break before it. */
const START = String.raw`(?:(?<![A-Za-z\d])|(?<=\\[nrt]))`;
const anyOf = (...shapes: RegExp[]): RegExp =>
  new RegExp(`${START}(?:${shapes.map(({ source }) => source).join("|")})`);

const SECRET_WORD =
  "(?:passw(?:or)?d|passphrase|secret|token|credentials?|(?:api|access|secret|private|account)[_-]?key)";
/** A field or variable whose value is a secret, whatever that looks like. */
export const SECRET_FIELD = new RegExp(
  `(?:${SECRET_WORD}|authorization|cookie|passwords|api[_-]?keys)$`,
  "i",
);

/** What follows a name and a colon in source code, where it is a type and no secret. */
const NO_VALUE = "(?:string|number|boolean|unknown|undefined|object|SecretStr|required|optional)";
const VALUE_END = String.raw`(?:$|\\?["']|\\[nr])`;

/** Every repetition is bounded or ends the pattern, so that time stays linear in the text. */
export const RULES: readonly RedactionRule[] = [
  {
    name: "url_password",
    // Also one that looks like a sample, such as `password`.
    pattern: /:\/\/[^\s/:@"'\\]{0,200}:(?<secret>[^\s/"\\]{1,200})@/,
  },
  {
    name: "secret",
    // Other programs have a `-u` too, so `curl` must come shortly before it.
    pattern:
      /\s(?:-[a-zA-Z]{0,8}[uU] ?|--(?:proxy-)?user[ =])(?<=curl[^|]{1,1000})\\?["']?[^\s:"'/]{0,200}:(?!\$|\/\/)\\?["']?(?<secret>(?<=["'][^\s"']{0,200})[^"'\\\n]{1,200}|[^\s"'\\`]{1,200})/,
  },
  {
    name: "secret",
    pattern:
      /(?:\bsshpass -p ?|\b(?:mysql|mariadb)[\w-]{0,10} (?:[^\n|;&]{0,200}? )?-p|\blogin (?:[^\n|;&]{0,200}? )?-p )\\?["']?(?<secret>[^\s"'\\`$-][^\s"'\\`]{0,200})/,
  },
  // A provider's prefix at any length, as when output has cut a key short.
  ...["api_key", "token"].map((name) => {
    const prefixes = PREFIXED.flatMap(([kind, prefix]) => (kind === name ? prefix.source : []));
    const rest = String.raw`(?<=[-_.]|A[KS]I(?=A[A-Z\d]{16})|AI(?=za))(?=[\w-]{0,40}(?:\d|[a-z][A-Z])|[A-Z]{17})[\w-]{16,}`;
    return { name, pattern: anyOf(new RegExp(`(?:${prefixes.join("|")})${rest}`)) };
  }),
  {
    name: "token",
    pattern: anyOf(
      /(?<!-)eyJ[\w-]{8,2000}\.eyJ[\w-]{4,20000}\.[\w-]*/,
      /hooks\.slack\.com\/services\/[\w/]{20,}/,
    ),
  },
  {
    name: "token",
    pattern:
      /(?:authorization\\?["']?:\s{0,3}\\?["']?(?:basic|bearer|token) |bearer (?=[\w.~+/-]{16}))(?<secret>[\w.~+/-]{8,}=*)/i,
  },
  {
    name: "secret",
    pattern: new RegExp(
      String.raw`${SECRET_WORD}\\?["']? {0,3}[:=] {0,3}\\?(["'])(?<secret>(?:(?!\1)[^\n\\]){4,500})\\?\1`,
      "i",
    ),
  },
  {
    name: "secret",
    // Unquoted, as in a shell or a query string. After a colon or a flag it needs a digit, to spare prose.
    pattern: new RegExp(
      String.raw`${SECRET_WORD}(?:=|(?:: ?| = | (?<=--[a-z-]{1,30} ))(?=[\w+/.-]{0,40}\d))(?<secret>[^\s"'\\&,;()<>[\]{}$=\x60][^\s"'\\&,;()<>[\]{}\x60]{5,})`,
      "i",
    ),
  },
  {
    name: "secret",
    // A header, or a line of YAML: one word that ends the line or the quoted argument.
    pattern: new RegExp(
      String.raw`(?:${SECRET_WORD}|authorization): ?(?!${NO_VALUE}${VALUE_END})(?<secret>[\w+/~-][\w+/~!@#%^*=-]{5,500})(?=${VALUE_END})`,
      "im",
    ),
  },
  {
    name: "secret",
    pattern: /\bcookie: ?(?<secret>[\w.-]{1,100}=[^\n"'\\]{1,4000})/i,
  },
  {
    name: "home_folder",
    pattern:
      /(?:(?<![\w.-])|(?<=\\[nrt]|\/mnt\/[a-z]))(?:(?:\/(?:home|Users)\/|[A-Za-z]:(?:\\{1,8}|\/)[Uu]sers(?:\\{1,8}|\/))(?:[\p{L}\d_]+ [\p{L}\d_]+(?=\\)|[\p{L}\p{M}\d_.@-]*[\p{L}\p{M}\d_])|\/root(?=\/))/u,
  },
  // Claude Code names a project's folder after its path, with dashes for slashes.
  { name: "home_folder", pattern: /(?:(?<![\w-])|(?<=\\[nrt]))-(?:home|Users)-[\p{L}\d_]+(?=-)/u },
];
