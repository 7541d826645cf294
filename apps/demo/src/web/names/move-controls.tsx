import { PROFILES } from "@benchwork/syllable-walker";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "../ui/button.tsx";
import { Failure } from "../ui/feedback.tsx";
import { type Patch, post } from "./client.ts";

export interface Moves {
  max_flips: number;
  temperature: number;
  frequency_weight: number;
}

const SLIDERS = [
  { field: "max_flips", label: "Largest step", min: 1, max: 3, step: 1 },
  { field: "temperature", label: "Temperature", min: 0.1, max: 5, step: 0.1 },
  { field: "frequency_weight", label: "Favour common", min: -2, max: 2, step: 0.1 },
] as const;

function movesOf(profile: (typeof PROFILES)[keyof typeof PROFILES]): Moves {
  const { maxFlips, temperature, frequencyWeight } = profile;
  return { max_flips: maxFlips, temperature, frequency_weight: frequencyWeight };
}

export const DEFAULT_MOVES = movesOf(PROFILES.dialect);

interface MoveControlsProps {
  patch: Patch;
  runId: string;
  moves: Moves;
  onChange(moves: Moves): void;
}

export function MoveControls({ patch, runId, moves, onChange }: MoveControlsProps): ReactNode {
  const { data: reach, error } = useQuery({
    queryKey: ["reach", patch, runId, moves],
    queryFn: () => post("reach", { patch, ...moves }),
    placeholderData: keepPreviousData,
  });
  return (
    <>
      <div className="row profiles">
        {Object.entries(PROFILES).map(([name, profile]) => (
          <Button
            key={name}
            text={name}
            aria-pressed={SLIDERS.every(({ field }) => movesOf(profile)[field] === moves[field])}
            onClick={() => onChange(movesOf(profile))}
          />
        ))}
      </div>
      {SLIDERS.map(({ field, label, ...range }) => (
        <label key={field} className="gauge">
          <span>{label}</span>
          <input
            type="range"
            {...range}
            value={moves[field]}
            onChange={({ target }) => onChange({ ...moves, [field]: target.valueAsNumber })}
          />
          <span>{moves[field]}</span>
        </label>
      ))}
      <p className="notice accent" role="status">
        {reach
          ? `Reach ${reach.reach} of ${reach.total} syllables a step · perplexity ${reach.perplexity.toFixed(1)}`
          : "Measuring reach…"}
      </p>
      <Failure error={error} />
    </>
  );
}
