import type * as z from "zod";
import { check, seedSchema } from "../check.ts";
import { SyllableWalkerError } from "../errors.ts";
import { Random } from "../math/random.ts";
import { nameFields } from "./generate.ts";
import { evenDraws } from "./keyed.ts";
import { shapeSchema } from "./rules.ts";
import { parseTemplate, syllablesFor } from "./template.ts";

const optionsSchema = shapeSchema.extend(nameFields);

/** With a `seed`, the same keys get other names. */
export type NameForOptions = z.input<typeof optionsSchema>;

const MAX_DRAWS = 300_000;

/** The same name for the same key and options, on every platform and with nothing stored. */
export function nameFor(key: string | number, options: NameForOptions = {}): string {
  const id = String(check(seedSchema, key, "nameFor: key"));
  const { seed = "", template = "{}", ...rest } = check(optionsSchema, options, "nameFor");
  const random = new Random(JSON.stringify([String(seed), id]));
  const { slots, fill } = parseTemplate(template, rest);
  // Two names together rarely collide, so neither needs an extra syllable.
  const mayGrow = rest.syllables === undefined && slots.filter(({ part }) => !part).length === 1;
  const draws = slots.map((slot) => {
    if (!slot.part) return evenDraws(slot.corpus, slot.rules, mayGrow);
    const syllables = syllablesFor(slot);
    return (): string | undefined => random.pick(syllables);
  });

  let parts: string[] = [];
  for (let left = MAX_DRAWS; left > 0; left--) {
    const part = draws[parts.length]?.(random);
    if (part) parts.push(part);
    if (parts.length < slots.length) continue;
    const name = fill(parts);
    if (name) return name;
    parts = [];
  }
  throw new SyllableWalkerError(
    "no_results",
    "nameFor: found no name that fits. Loosen the options, or use a longer text",
  );
}
