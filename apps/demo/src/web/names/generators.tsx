import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { count } from "../format.ts";
import { Failure } from "../ui/feedback.tsx";
import { type Patch, type PatchStats, post, useList, useWorkbenchAction } from "./client.ts";
import type { Moves } from "./move-controls.tsx";

const NAMES_SHOWN = 16;

interface GeneratorsProps {
  patch: Patch;
  stats: PatchStats;
  moves: Moves;
}

/** From raw to refined: walks, then candidates to select from, then finished names in one step. */
export function Generators({ patch, stats, moves }: GeneratorsProps): ReactNode {
  const { mutate, error } = useWorkbenchAction();
  const classes = useList("name-classes").data?.classes ?? [];
  const [name_class, setNameClass] = useState("first_name");
  const [walks, setWalks] = useState<string[]>([]);
  const [note, setNote] = useState("");
  const [round, setRound] = useState(0);

  // Read from the server, so that a restored session shows its selection too.
  const selection = useQuery({
    queryKey: ["names", "selection", patch, stats.corpus],
    queryFn: async () => (await post("export", { patch })).names,
    enabled: stats.has_selections,
  });
  const finished = useQuery({
    queryKey: ["finished names", patch, stats.corpus, round],
    queryFn: () => post("names", { patch, ...moves, count: NAMES_SHOWN }),
    gcTime: 0,
  });

  const walk = async (): Promise<void> => {
    const result = await post("walk", { patch, ...moves, count: 3, steps: 5 });
    setWalks(result.walks.map(({ syllables }) => syllables.join(" → ")));
  };
  const combine = async (): Promise<void> => {
    const { unique } = await post("combine", {
      patch,
      ...moves,
      profile: "custom",
      syllables: [2, 3],
    });
    setNote(`${count(unique, "distinct candidate")} to select from.`);
  };
  const select = async (): Promise<void> => {
    const picked = await post("select", { patch, name_class, count: NAMES_SHOWN, order: "random" });
    setNote(`Selected ${count(picked.count, "name")}.`);
  };

  return (
    <>
      <div className="row">
        <h3>Names</h3>
        <button type="button" className="primary push" onClick={() => setRound(round + 1)}>
          Generate
        </button>
      </div>
      <NameList label="Generated names" names={finished.data?.names ?? []} />
      {finished.data?.shortfall && <p className="notice warn">{finished.data.shortfall.message}</p>}

      <div className="row">
        <h3>Step by step</h3>
        <button type="button" className="push" onClick={() => mutate(walk)}>
          Walk
        </button>
        <button type="button" onClick={() => mutate(combine)}>
          Combine
        </button>
        <select
          aria-label="Name class"
          value={name_class}
          onChange={({ target }) => setNameClass(target.value)}
        >
          {classes.map(({ name }) => (
            <option key={name} value={name}>
              {name.replaceAll("_", " ")}
            </option>
          ))}
        </select>
        <button type="button" disabled={!stats.has_candidates} onClick={() => mutate(select)}>
          Select
        </button>
      </div>
      {walks.length > 0 && <pre className="whole">{walks.join("\n")}</pre>}
      <p className="muted small" role="status">
        {note || "Combine joins walks into candidates; Select keeps those that suit a class."}
      </p>
      {stats.has_selections && <NameList label="Selected names" names={selection.data ?? []} />}
      <Failure error={error ?? finished.error} />
    </>
  );
}

function NameList({ label, names }: { label: string; names: string[] }): ReactNode {
  return (
    <ul className="name-list" aria-label={label}>
      {[...new Set(names)].map((name) => (
        <li key={name}>{name}</li>
      ))}
    </ul>
  );
}
