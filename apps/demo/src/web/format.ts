export const LANGUAGE_NAMES = { python: "Python", r: "R" };

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function bytes(size: number): string {
  if (size < 1000) return count(size, "byte");
  return size < 1e6 ? `${(size / 1e3).toFixed(1)} kB` : `${(size / 1e6).toFixed(1)} MB`;
}

export function duration(ms: number): string {
  return ms < 1000 ? `${Math.ceil(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

/** A runtime's label ends with its name, or else with a whole path, which is too long for a header. */
export function shortLabel(label: string): string {
  return label.replace(/ \((\/|\w:\\).*\)$/, "");
}

export function dateOf(time: number): string {
  return new Date(time).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
}
