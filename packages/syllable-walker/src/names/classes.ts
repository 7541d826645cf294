import * as z from "zod";
import { check, wholeNumber } from "../check.ts";
import { FEATURES, type Feature, packFeatures } from "../corpus/features.ts";
import { LIMITS } from "../limits.ts";

const syllableCount = wholeNumber(1, LIMITS.syllablesPerName);
const stanceSchema = z
  .string()
  .toLowerCase()
  .pipe(z.enum(["preferred", "tolerated", "discouraged"]));

export const nameClassSchema = z.object({
  description: z
    .string()
    .nullish()
    .transform((text) => text ?? ""),
  syllable_range: z
    .tuple([syllableCount, syllableCount])
    .refine(([min, max]) => min <= max, "expected [min, max]"),
  features: z.partialRecord(z.enum(FEATURES), stanceSchema).default({}),
});

/** What suits one kind of name. A feature that is not listed is tolerated. */
export type NameClass = z.output<typeof nameClassSchema>;

function nameClass(
  description: string,
  syllable_range: [number, number],
  preferredBits: number[],
  discouragedBits: number[] = [],
): NameClass {
  const features: NameClass["features"] = {};
  FEATURES.forEach((feature, bit) => {
    if (preferredBits.includes(bit)) features[feature] = "preferred";
    if (discouragedBits.includes(bit)) features[feature] = "discouraged";
  });
  return { description, syllable_range, features };
}

export const NAME_CLASSES = {
  first_name: nameClass("Easy to call out, with a soft ending", [2, 3], [0, 5, 7, 9], [2, 11]),
  last_name: nameClass("Solid, and closed by a consonant", [2, 3], [1, 3, 4, 6, 8, 10, 11], [9]),
  place_name: nameClass("Long and flowing: lands and cities", [2, 4], [1, 4, 5, 8, 9]),
  location_name: nameClass("Textured: inns and landmarks", [1, 3], [1, 2, 3, 4, 5, 6, 8, 10, 11]),
  object_item: nameClass("Short and hard: tools and relics", [1, 2], [1, 2, 3, 4, 7, 11], [9]),
  organisation: nameClass("Weighty: guilds and firms", [2, 4], [1, 2, 3, 4, 5, 6, 8, 10, 11]),
  title_epithet: nameClass("Brief and forceful: ranks", [1, 2], [1, 2, 3, 4, 8, 11], [7, 9]),
} satisfies Record<string, NameClass>;

export type NameClassName = keyof typeof NAME_CLASSES;
export type NameClassInput = NameClassName | z.input<typeof nameClassSchema>;

export function pickNameClass(classes: Record<string, NameClass>, name: string): NameClass {
  return classes[check(z.enum(Object.keys(classes)), name, "name class")] as NameClass;
}

export function resolveNameClass(input: NameClassInput): NameClass {
  return typeof input === "string"
    ? pickNameClass(NAME_CLASSES, input)
    : check(nameClassSchema, input, "name class");
}

/** The features that a class treats in one way, as a signature. */
export function bitsWith({ features }: NameClass, stance: NameClass["features"][Feature]): number {
  return packFeatures(
    Object.fromEntries(FEATURES.map((name) => [name, features[name] === stance])),
  );
}
