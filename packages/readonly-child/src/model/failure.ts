import { messageOf, ReadOnlyChildError, type ReadOnlyChildErrorCode } from "../errors.ts";
import { cutLine } from "../utf8.ts";

const KEY_LIKE = /\bsk-[\w*-]{8,}|(?<=\bBearer )[\w.~+/=-]{8,}/g;
/** Replacing a shorter dummy key would garble the message. */
const MIN_KEY_LENGTH = 4;
const MAX_MESSAGE_LENGTH = 1000;
/** How llama.cpp, vLLM, OpenAI, Anthropic, Gemini and LM Studio say that a prompt is too long. */
const OVERFLOW =
  /exceed_context_size|context[_ ](length|size|window)|maximum (context|model) length|prompt is too long|input token count.*exceeds/i;
const WINDOW_SIZE =
  /(?:"n_ctx":\s*|context (?:length|size) (?:is|of) (?:only )?|model length of |tokens > )(\d+)/i;
/** An error inside a stream has no status, only a type or a code. */
const TRANSIENT =
  /overload|rate.?limit|server.?error|api_error|unavailable|timeout|^(408|429|5\d\d)$/i;

export function keysIn(headers: RequestInit["headers"]): string[] {
  return [...new Headers(headers)]
    .filter(([name]) => /auth|key|token/.test(name))
    .map(([, value]) => value.replace(/^Bearer /, ""));
}

export function redact(text: string, keys: readonly unknown[]): string {
  let redacted = text;
  for (const key of keys) {
    const secret = typeof key === "string" ? key.trim() : "";
    if (secret.length >= MIN_KEY_LENGTH) redacted = redacted.replaceAll(secret, "[redacted]");
  }
  return redacted.replace(KEY_LIKE, "[redacted]");
}

function readRetryAfter(
  headers: Record<string, string | undefined> | undefined,
): number | undefined {
  const milliseconds = Number.parseFloat(headers?.["retry-after-ms"] ?? "");
  const value = headers?.["retry-after"] ?? "";
  const wait =
    milliseconds ||
    (/^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now());
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

/** Servers put their words in many places: `error.message`, `error`, `detail`, or inside a list. */
function wordsOf(body: unknown): string | undefined {
  if (typeof body === "string") return body.trim() || undefined;
  if (Array.isArray(body)) return wordsOf(body[0]);
  const { error, message, detail } = Object(body);
  const inner = error ?? message ?? detail;
  return inner === undefined ? undefined : wordsOf(inner);
}

function describeBody(body: string): string | undefined {
  try {
    return wordsOf(JSON.parse(body)) ?? body;
  } catch {
    return wordsOf(body);
  }
}

/** The few facts worth keeping of a provider's error, which also holds the whole request. */
export class ProviderFailure extends Error {
  readonly code: ReadOnlyChildErrorCode;
  readonly canRetry: boolean;
  readonly retryAfterMs: number | undefined;
  /** The model's window in tokens, if the server named it in refusing a long prompt. */
  readonly window: number | undefined;

  constructor(thrown: unknown, keys: readonly unknown[] = []) {
    const { statusCode, isRetryable, responseHeaders, responseBody, type, code, cause } =
      Object(thrown);
    // The AI SDK wraps what the body of a response throws.
    const own = [thrown, cause].find((each) => each instanceof ReadOnlyChildError);
    const isHttpError = typeof statusCode === "number" && statusCode >= 300;
    const body = isHttpError && typeof responseBody === "string" ? responseBody : "";
    const words = redact(own?.message ?? describeBody(body) ?? messageOf(thrown), keys);
    super(`${isHttpError ? `HTTP ${statusCode}: ` : ""}${cutLine(words, MAX_MESSAGE_LENGTH)}`);

    const isOverflow = statusCode !== 429 && OVERFLOW.test(`${words} ${code} ${body}`);
    this.code = own?.code ?? (isOverflow ? "context-window" : "provider");
    this.window = Number(WINDOW_SIZE.exec(`${body} ${words}`)?.[1]) || undefined;
    const isTransient = isHttpError
      ? statusCode === 408 || statusCode === 429 || statusCode >= 500
      : isRetryable === true || [type, code].some((each) => TRANSIENT.test(String(each)));
    this.canRetry = isTransient && this.code === "provider";
    this.retryAfterMs = readRetryAfter(responseHeaders);
  }
}
