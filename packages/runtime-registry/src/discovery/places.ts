import type { Disk } from "./disk.ts";

/** Where to look, and which `Inspector` method makes sense of each match. */
export interface Place {
  holds: "bin" | "environment" | "managed" | "prefix" | "named" | "registered";
  /** Taken literally. A place whose base is unset or relative is passed over. */
  base: string | undefined;
  /** Relative to the base; `*` stands for part of one name. */
  patterns: string[];
}

export interface SourceContext extends Disk {
  /** The workspace, and any other folders whose own environments are wanted. */
  projects: string[];
  /** Notes a problem that should not end the search of this source. */
  report(error: unknown): void;
}

export type Source = (context: SourceContext) => Place[] | Promise<Place[]>;

const placeOf =
  (holds: Place["holds"]) =>
  (base: string | undefined, ...patterns: string[]): Place => ({
    holds,
    base,
    patterns: patterns.length > 0 ? patterns : ["."],
  });
export const bins = placeOf("bin");
export const prefixes = placeOf("prefix");
export const environments = placeOf("environment");
export const managed = placeOf("managed");
export const named = placeOf("named");
export const registered = placeOf("registered");
