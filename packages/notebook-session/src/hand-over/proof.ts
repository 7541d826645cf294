import * as z from "zod";

const text = z.string();
const numbers = z.array(z.int());

const findingSchema = z.object({
  /** Absent if it concerns no single cell. */
  cell: z.int().optional(),
  reason: text,
  /** The likely cause, where it is plain. */
  cause: text.optional(),
  /** Both outputs, cut to the part that differs. */
  recorded: text.optional(),
  now: text.optional(),
});
export type Finding = z.infer<typeof findingSchema>;

export const proofSchema = z.object({
  version: z.literal(1),
  verdict: z.enum(["reproduced", "differs", "not-checked"]),
  /** Why it is not `reproduced`. The first finding's `cell` and `reason` stand here too. */
  findings: z.array(findingSchema),
  cell: z.int().optional(),
  reason: text.optional(),
  /** The code cells that were kept and run, and those that were left out. */
  cells: numbers,
  dropped: numbers,
  /** The kept cells whose outputs had to be the same. */
  results: numbers,
  /** Other kept cells, whose outputs were not. The notebook shows those of the check. */
  varying: numbers,
  inputs: z.array(
    z.object({
      path: text,
      sha256: text,
      /** Why the bundle lacks it. */
      withheld: text.optional(),
      /** Where the bundle holds it, if one of its own files has that path. */
      storedAs: text.optional(),
    }),
  ),
  /** The files that the results wrote. One that was too large to compare has no digest. */
  files: z.array(z.object({ path: text, cell: z.int(), digest: text.optional() })),
  /** Each number in the notes, with the cell that shows it. */
  claims: z.array(z.object({ text, cell: z.int().nullable() })),
  notebooks: z.array(text),
  /** Packages that the check loaded, and that came from a folder or a URL. */
  unpublished: z.array(text).optional(),
  /** How many credentials were masked in the notebooks. */
  masked: z.int().optional(),
});
export type Proof = z.infer<typeof proofSchema>;

export const EMPTY_PROOF: Proof = {
  ...{ version: 1, verdict: "not-checked", findings: [], cells: [], dropped: [], results: [] },
  ...{ varying: [], inputs: [], files: [], claims: [], notebooks: [] },
};

export function withVerdict(
  proof: Proof,
  verdict: Proof["verdict"],
  findings: Finding[] = [],
): Proof {
  return { ...proof, verdict, findings, cell: findings[0]?.cell, reason: findings[0]?.reason };
}

const VERDICTS: Record<Proof["verdict"], string> = {
  reproduced: "This work was run again from nothing, and gave the same results.",
  differs: "This work was run again from nothing, and did not give the same results.",
  "not-checked": "This work could not be run again, so its results are not confirmed.",
};

export const count = (n: number, noun: string): string => `${n} ${noun}${n === 1 ? "" : "s"}`;

/** In plain words, for a person or a model: the verdict in one sentence, then a paragraph for each point. */
export function describeProof(proof: Proof): [verdict: string, ...details: string[]] {
  const { findings, cells, dropped, varying, inputs, files, claims } = proof;
  const unsourced = claims.filter(({ cell }) => cell === null).map(({ text }) => text);
  const uncompared = files.filter(({ digest }) => !digest).map(({ path }) => path);
  const list = (items: (string | number)[]): string =>
    items.slice(0, 20).join(", ") + (items.length > 20 ? ` and ${items.length - 20} more` : "");
  const details = [
    ...findings.map(({ reason, cause, recorded, now }) =>
      [
        [reason, cause].join(" ").trim(),
        ...(now === undefined
          ? []
          : [`Recorded: ${recorded || "nothing"}`, `Now: ${now || "nothing"}`]),
      ].join("\n"),
    ),
    dropped.length > 0 &&
      `The results need ${cells.length} of the ${count(cells.length + dropped.length, "code cell")}. The others were left out.`,
    inputs.length > 0 && `Read from: ${list(inputs.map(({ path }) => path))}.`,
    ...inputs.map(
      ({ path, withheld }) => withheld && `${path} is not in the bundle, as ${withheld}.`,
    ),
    proof.unpublished?.[0] &&
      `The package lists cannot install ${list(proof.unpublished)}, which came from a folder or a URL.`,
    uncompared.length > 0 && `Too large or too many to compare: ${list(uncompared)}.`,
    varying.length > 0 &&
      `Not a result, and different the second time: the output of cell ${list(varying)}.`,
    unsourced.length > 0 && `No output shows these numbers in the notes: ${list(unsourced)}.`,
    claims.length > unsourced.length &&
      `Outputs show ${claims.length - unsourced.length} of the ${count(claims.length, "number")} in the notes. That tells where a number could come from, not that its sentence is true.`,
    proof.masked && `Masked: ${count(proof.masked, "credential")}.`,
  ];
  return [VERDICTS[proof.verdict], ...details.filter((each) => typeof each === "string")];
}
