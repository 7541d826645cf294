import * as z from "zod";
import { check } from "../check.ts";

export const NAME_STYLES = ["title", "upper", "lower"] as const;
export type NameStyle = (typeof NAME_STYLES)[number];

export const styleSchema = z.enum(NAME_STYLES).default("title");

export function applyStyle(name: string, style: NameStyle): string {
  if (style === "upper") return name.toUpperCase();
  // Corpora hold one sigma, but Greek writes another at the end of a word.
  const lower = name.endsWith("σ") ? `${name.slice(0, -1)}ς` : name;
  if (style === "lower") return lower;
  const [initial = ""] = lower;
  return initial.toUpperCase() + lower.slice(initial.length);
}

export function renderName(name: string, style?: NameStyle): string {
  return applyStyle(name.toLowerCase(), check(styleSchema, style, "style"));
}

/** Pairs two lists by position, up to the shorter one. */
export function fullNames(
  first: readonly string[],
  last: readonly string[],
  style?: NameStyle,
): string[] {
  return first
    .slice(0, last.length)
    .map((name, place) => `${renderName(name, style)} ${renderName(last[place] ?? "", style)}`);
}
