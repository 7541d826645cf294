import * as z from "zod";

const names = z.array(z.string());

export const cellEffectsSchema = z.object({
  /** Variables, and `<settings>` and the like for state outside them. A change in place is in both. */
  reads: names,
  writes: names,
  /** Files of the workspace that the interpreter opened for their content. Python only. */
  opened: names,
  /** Files that its code or its variables name, which it may have read in some other way. */
  named: names,
});
/** A good guess at what a cell depends on. Large values are sampled, so a change can be missed. */
export type CellEffects = z.infer<typeof cellEffectsSchema>;

export const variableSchema = z.object({
  name: z.string(),
  type: z.string(),
  /** Its length, or its size in each dimension. */
  shape: z.array(z.number()).optional(),
  /** The first 200 of a data frame. */
  columns: z.array(z.object({ name: z.string(), type: z.string() })).optional(),
});
export type Variable = z.infer<typeof variableSchema>;
