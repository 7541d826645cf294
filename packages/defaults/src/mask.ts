/**
 * Finds unmistakable credentials: a provider's prefix with its length, a private key block, or a
 * password in a URL. It never guesses from how random text looks. Each search gives up within a
 * fixed distance, so time is linear in the text.
 */

export const MASK = "[masked]";

export type CredentialKind = "api_key" | "token" | "private_key" | "url_password";

/** Model-written, from the providers' published formats. A new prefix may need `LAST_TWO` widened. */
export const PREFIXED: readonly [kind: CredentialKind, prefix: RegExp, rest: RegExp][] = [
  ["api_key", /sk-/, /(?:ant|proj|svcacct|admin|or|lf)-[\w-]{32,400}/], // Anthropic, OpenAI, OpenRouter, Langfuse
  ["api_key", /sk-/, /[A-Za-z\d]{48}|[a-f\d]{32}/], // Older OpenAI, DeepSeek
  ["api_key", /(?<!g)[sr]k_/, /(?:live|test)_[A-Za-z\d]{24,250}/], // Stripe
  ["api_key", /A[KS]I/, /A[A-Z\d]{16}/], // AWS
  ["api_key", /AI/, /za[\w-]{35}/], // Google
  ["api_key", /gsk_/, /[A-Za-z\d]{52}/], // Groq
  ["api_key", /xai-/, /[A-Za-z\d]{80}/],
  ["api_key", /pplx-/, /[A-Za-z\d]{48}/], // Perplexity
  ["api_key", /nvapi-/, /[\w-]{64}/], // NVIDIA
  ["api_key", /r8_/, /[A-Za-z\d]{37}/], // Replicate
  ["api_key", /lsv2_/, /(?:pt|sk)_[a-f\d]{32}_[a-f\d]{10}/], // LangSmith
  ["api_key", /whsec_/, /[A-Za-z\d]{32,64}/], // Webhook secrets
  ["api_key", /SG\./, /[\w-]{22}\.[\w-]{43}/], // SendGrid
  ["api_key", /GOCSPX-/, /[\w-]{28}/], // Google OAuth clients
  ["token", /gh[pousr]_/, /[A-Za-z\d]{36,255}/], // GitHub
  ["token", /github_pat_/, /\w{82}/],
  ["token", /glpat-/, /[\w-]{20,300}(?:\.[a-z\d]{2}\.[a-z\d]{9})?/], // GitLab
  ["token", /hf_/, /[A-Za-z\d]{34}/], // Hugging Face
  ["token", /npm_/, /[A-Za-z\d]{36}/],
  ["token", /pypi-/, /AgE[\w-]{50,1000}/],
  ["token", /ya29\./, /[\w.-]{50,2000}/], // Google OAuth
  ["token", /(?:xox[abeprs]|xapp)-/, /\d{1,14}-[A-Za-z\d-]{20,250}/], // Slack
];

// Looking for a prefix's last two characters, and then back, is twice as fast as trying every
// prefix at every letter.
const LAST_TWO = "[a-cefikmo-ux289AGKRSX][-_.I]";
const PREFIXES = [...new Set(PREFIXED.map(([, prefix]) => prefix.source))].join("|");
const PREFIX_END = new RegExp(`${LAST_TWO}(?<=(${PREFIXES}))`, "g");
/** Most text has no prefix and no `PRIVATE`, and is done with after this one pass. */
const HINT = new RegExp(`${LAST_TWO}(?<=${PREFIXES}|PRI)`);
const TOKENS = PREFIXED.map(([kind, prefix, rest]) => ({
  kind,
  pattern: new RegExp(`${prefix.source}(?:${rest.source})(?![A-Za-z\\d])`, "y"),
}));
/** Text that ends in the middle of a word. An escape, a colour code or `%3D` is no part of one. */
const INSIDE_WORD = /[A-Za-z\d](?<!\\[nrt]|\[[\d;]*m|%[\dA-F]{2}|\\u[\dA-Fa-f]{4})[-_]{0,3}$/;
/** What follows a chance hit in base64, or stands before one, perhaps on the line above. */
const BASE64_AFTER = /^(?:[+=]|\/[A-Za-z\d+/]{12})/;
const BASE64_BEFORE = /[A-Za-z\d+/]{12}[+/]$|[A-Za-z\d+/]{60}(?:\r?\n|\\n|\\n",\s*")$/;
const SAMPLE_TOKEN = /x{12}|X{12}|EXAMPLE|[-_](?:your|YOUR)[-_]|^[a-z]+(?:[-_][a-z]+){4,}$/;

/** What may stand between a key's lines: escapes, quotes, line numbers, and the marks of a diff. */
const GAP = String.raw`(?:[\s\0"',+#>|-]|\\{1,4}[nrt"]|\d{1,6}[\t:→]){1,40}`;
const PRIVATE_KEY = new RegExp(
  `-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----` +
    String.raw`(?:${GAP}(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\\0]{1,80}){0,2}` +
    // Output is often cut short, so a key without its last line goes too.
    `(?:(?=(?:${GAP})?[A-Za-z\\d+/]{16})(?:(?!-----)[^]){16,16000}-----END [A-Z ]{0,50}-----` +
    `|(?:${GAP}[A-Za-z\\d+/]{32}[A-Za-z\\d+/=]*){1,400})`,
  "g",
);

/** A password may hold an `@`. A port before a query, and an image's tag before its digest, are none. */
const URL_PASSWORD =
  /(:(?:\/\/|\\\/\\\/)[^\s/:?#,"'\\]{0,200}:)(?!\d+[?#,;&|)])([^\s/@"\\]{1,200}(?:@[^\s/@"'\\,;?<>()]{1,60}){0,3})(?=@(?!sha256:)[\w[{$<%/])/g;
const SAMPLE_PASSWORD =
  /\{.*\}|<.*>|&lt;|^\[.*\]$|^'.*'$|^\$(?:[A-Z_][A-Z\d_]*|[A-Za-z_]+|\d|\(.*)$|^%(?:\(\w+\))?[sv]$|^%[A-Z_]{3,}%$|^(?:\*+|x+|X+|\.{3}|…)$/;
const NAMES_PASSWORD = /^(?:(?:your|my|db|user)[-_]?)*(?:pass(?:w(?:or)?d)?|pwd?|token)$/i;

/** Text that is shorter can only hold a password in a URL. */
const SHORTEST_TOKEN = 20;
const ENCODED_FILE = /^(?:data:[\w/]+;base64,)?(?:iVBORw0KGgo|\/9j\/|R0lGOD|UklGR|JVBERi)/;

/** Looking for one character costs almost nothing, even in megabytes. */
const isEncodedFile = (text: string): boolean =>
  text.length > 1000 && ENCODED_FILE.test(text) && ![...' -_@"'].some((c) => text.includes(c));

type Replace = (kind: CredentialKind, secret: string) => string;

function isCredential(token: string, before: string, after: string): boolean {
  if (INSIDE_WORD.test(before) || SAMPLE_TOKEN.test(token)) return false;
  return /[-_]/.test(token) || !(BASE64_BEFORE.test(before) || BASE64_AFTER.test(after));
}

function replaceTokens(text: string, replace: Replace): string {
  let replaced = "";
  let from = 0;
  PREFIX_END.lastIndex = 0;
  for (let hit = PREFIX_END.exec(text); hit; hit = PREFIX_END.exec(text)) {
    const start = PREFIX_END.lastIndex - (hit[1] as string).length;
    for (const { kind, pattern } of TOKENS) {
      pattern.lastIndex = start;
      if (start < from || !pattern.test(text)) continue;
      const end = pattern.lastIndex;
      const token = text.slice(start, end);
      const before = text.slice(Math.max(from, start - 80), start);
      if (!isCredential(token, before, text.slice(end, end + 13))) continue;
      replaced += text.slice(from, start) + replace(kind, token);
      from = PREFIX_END.lastIndex = end;
    }
  }
  return from === 0 ? text : replaced + text.slice(from);
}

/** The text with each credential replaced by what `replace` returns, which must be in brackets. */
export function replaceCredentials(text: string, replace: Replace): string {
  if (isEncodedFile(text)) return text;
  const rest =
    text.length >= SHORTEST_TOKEN && HINT.test(text)
      ? replaceTokens(
          text.replace(PRIVATE_KEY, (key) => replace("private_key", key)),
          replace,
        )
      : text;
  if (!rest.includes("@")) return rest;
  return rest.replace(URL_PASSWORD, (whole, start: string, password: string) =>
    SAMPLE_PASSWORD.test(password) || NAMES_PASSWORD.test(password)
      ? whole
      : start + replace("url_password", password),
  );
}

function isPlainObject(value: object): value is Record<string, unknown> {
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || !prototype || !Object.getPrototypeOf(prototype);
}

/** Replaces credentials with `[masked]`, and counts them. Masking twice changes nothing more. */
export class Masker {
  count = 0;
  readonly #onCopy: ((original: object, copy: object) => void) | undefined;
  readonly #replace = (): string => {
    this.count++;
    return MASK;
  };

  /** `onCopy` is told of each array and object that `value` had to copy. */
  constructor(onCopy?: (original: object, copy: object) => void) {
    this.#onCopy = onCopy;
  }

  text(text: string): string {
    return replaceCredentials(text, this.#replace);
  }

  /**
   * JSON data with its strings and keys masked. Only what changes is copied. Anything but an array
   * or a plain object, such as bytes, a `Map` or an `Error`, is passed on as it is.
   */
  value<T>(value: T): T {
    if (typeof value === "string") return this.text(value) as T;
    if (typeof value !== "object" || value === null) return value;
    let masked: object = value;
    if (Array.isArray(value)) masked = this.#array(value);
    else if (isPlainObject(value)) masked = this.#object(value);
    if (masked !== value) this.#onCopy?.(value, masked);
    return masked as T;
  }

  #array(original: unknown[]): unknown[] {
    const items = this.#withoutSplitKeys(original);
    let copy = items;
    for (let index = 0; index < items.length; index++) {
      const masked = this.value(items[index]);
      if (Object.is(masked, items[index])) continue;
      if (copy === original) copy = original.slice();
      copy[index] = masked;
    }
    return copy;
  }

  /** Notebooks store text as a list of lines, so one private key can span many items. */
  #withoutSplitKeys(items: unknown[]): unknown[] {
    if (!items.some((item) => typeof item === "string" && item.includes("PRIVATE KEY")))
      return items;
    if (!items.every((item) => typeof item === "string" && !item.includes("\0"))) return items;
    const joined = items.join("\0");
    const masked = joined.replace(PRIVATE_KEY, this.#replace);
    return masked === joined ? items : masked.split("\0");
  }

  #object(original: Record<string, unknown>): object {
    let changes: Map<string, [key: string, value: unknown]> | undefined;
    for (const key in original) {
      const member = original[key];
      const name = this.text(key);
      const masked = this.value(member);
      if (name === key && Object.is(masked, member)) continue;
      changes ??= new Map();
      changes.set(key, [name, masked]);
    }
    if (!changes) return original;
    const uses = new Map<string, number>();
    const entries = Object.keys(original).map((key) => {
      const [name, member] = changes.get(key) ?? [key, original[key]];
      if (name === key) return [key, member];
      // Keys that differed must still differ, or one member would replace another.
      let unique: string;
      do {
        const use = (uses.get(name) ?? 0) + 1;
        uses.set(name, use);
        unique = use === 1 ? name : `${name} (${use})`;
      } while (Object.hasOwn(original, unique) || (unique !== name && uses.has(unique)));
      uses.set(unique, uses.get(unique) ?? 1);
      return [unique, member];
    });
    return Object.fromEntries(entries);
  }
}
