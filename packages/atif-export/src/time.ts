const HOUR = "(?:[01]\\d|2[0-3])";
const SIXTY = "[0-5]\\d";

const RFC_3339 = new RegExp(
  `^\\d{4}-\\d\\d-\\d\\d[Tt]${HOUR}:${SIXTY}:${SIXTY}(?:\\.\\d+)?(?:[Zz]|[+-]${HOUR}:${SIXTY})$`,
);
/** RFC 3339, plus the space and the short offsets that databases print. */
const INSTANT = new RegExp(
  `^(\\d{4}-\\d\\d-\\d\\d)[Tt ](${HOUR}:${SIXTY}:${SIXTY})(?:\\.(\\d+))?(?:[Zz]|([+-]${HOUR})(?::?(${SIXTY}))?)$`,
);
/** The form of nearly every time in a log, which needs no taking apart. */
const AS_JAVASCRIPT_WRITES = new RegExp(
  `^\\d{4}-\\d\\d-\\d\\dT${HOUR}:${SIXTY}:${SIXTY}\\.\\d{3}Z$`,
);
/** What Python's `datetime.fromisoformat` reads, less week dates. */
const ISO_8601 = new RegExp(
  `^\\d{4}(-?)\\d\\d\\1\\d\\d(?:.${HOUR}(?:(:?)${SIXTY}(?:\\2${SIXTY}(?:[.,]\\d+)?)?)?` +
    `(?:Z|[+-]${HOUR}(?:(:?)${SIXTY}(?:\\3${SIXTY}(?:[.,]\\d+)?)?)?)?)?$`,
  "su",
);

/** Checked here because `Date` turns February 30 into March 2. */
function startsWithRealDate(text: string): boolean {
  const dash = text[4] === "-" ? 1 : 0;
  const year = Number(text.slice(0, 4));
  const month = Number(text.slice(4 + dash, 6 + dash));
  const day = Number(text.slice(6 + 2 * dash, 8 + 2 * dash));
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const days = [31, isLeap ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1];
  return year >= 1 && days !== undefined && day >= 1 && day <= days;
}

export function isIsoTimestamp(text: string): boolean {
  return ISO_8601.test(text) && startsWithRealDate(text);
}

export function isRfc3339(text: string): boolean {
  return RFC_3339.test(text);
}

function format(milliseconds: number, microseconds: string): string | undefined {
  const date = new Date(milliseconds);
  const year = date.getUTCFullYear();
  return year >= 1 && year <= 9999
    ? `${date.toISOString().slice(0, -1)}${microseconds}Z`
    : undefined;
}

/**
 * A time in UTC with six fraction digits, or `undefined` if the value names no instant.
 * The width is fixed, so comparing two results as strings compares them to the microsecond.
 */
export function toTimestamp(time: unknown): string | undefined {
  if (time instanceof Date) return format(time.getTime(), "000");
  if (typeof time === "bigint") {
    const remainder = ((time % 1000n) + 1000n) % 1000n;
    return format(Number((time - remainder) / 1000n), String(remainder).padStart(3, "0"));
  }
  if (typeof time === "string" && AS_JAVASCRIPT_WRITES.test(time))
    return startsWithRealDate(time) ? `${time.slice(0, -1)}000Z` : undefined;
  const match = typeof time === "string" ? INSTANT.exec(time) : null;
  if (!match || !startsWithRealDate(match[0])) return undefined;
  const [, date, clock, fraction = "", zoneHours, zoneMinutes = "00"] = match;
  const digits = fraction.padEnd(6, "0").slice(0, 6);
  if (zoneHours === undefined) return `${date}T${clock}.${digits}Z`;
  const local = `${date}T${clock}.${digits.slice(0, 3)}${zoneHours}:${zoneMinutes}`;
  return format(Date.parse(local), digits.slice(3));
}
