import { messageOf } from "../errors.ts";

const KEY_LIKE = /\bsk-[\w*-]{8,}|(?<=\bBearer )[\w.~+/=-]{8,}/g;
/** Replacing a shorter dummy key would garble the message. */
const MIN_KEY_LENGTH = 4;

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

/** The few facts worth keeping of a provider's error, which also holds the whole request. */
export class ProviderFailure extends Error {
  readonly canRetry: boolean;
  readonly retryAfterMs: number | undefined;

  constructor(thrown: unknown, keys: readonly unknown[] = []) {
    const { statusCode, isRetryable, responseHeaders } = Object(thrown);
    const isHttpError = typeof statusCode === "number" && statusCode >= 300;
    super(redact(`${isHttpError ? `HTTP ${statusCode}: ` : ""}${messageOf(thrown)}`, keys));
    this.canRetry = isHttpError
      ? statusCode === 408 || statusCode === 429 || statusCode >= 500
      : isRetryable === true;
    this.retryAfterMs = readRetryAfter(responseHeaders);
  }
}
