import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { count } from "../format.ts";
import { Failure, Loading } from "../ui/feedback.tsx";
import { Charts } from "./charts.tsx";
import { type Patch, type PatchStats, post, useList, useWorkbenchAction } from "./client.ts";
import { MoveControls } from "./move-controls.tsx";
import { NameList } from "./name-list.tsx";
import { TextPicker } from "./text-picker.tsx";
import type { Side, WorkProps } from "./work.ts";

interface PatchPanelProps extends WorkProps {
  patch: Patch;
  stats: PatchStats;
}

export function PatchPanel({ patch, stats, ...props }: PatchPanelProps): ReactNode {
  const { work, change } = props;
  const { moves, nameClass, names } = work[patch];
  const { corpus, loader_status: status } = stats;
  const title = `Patch ${patch.toUpperCase()}`;
  const classes = useList("name-classes").data?.classes ?? [];
  const { mutate, error } = useWorkbenchAction();
  const [shortfall, setShortfall] = useState("");
  const [walks, setWalks] = useState<string[]>([]);
  // The page makes no selection of names, but a saved session or a call to the API may hold one.
  const selection = useQuery({
    queryKey: ["names", "selection", patch, corpus],
    queryFn: async () => (await post("export", { patch })).names,
    enabled: stats.has_selections,
  });

  const changeSide = (fields: Partial<Side>): void =>
    change((last) => ({ [patch]: { ...last[patch], ...fields } }));
  const generate = async (): Promise<void> => {
    const found = await post("names", {
      patch,
      ...moves,
      name_class: nameClass,
      count: work.count,
    });
    changeSide({ names: found.names });
    setShortfall(found.shortfall?.message ?? "");
  };
  const load = async (run_id: string): Promise<void> => {
    await post("load-corpus", { patch, run_id });
    setWalks([]);
    await generate();
  };
  const walk = async (): Promise<void> => {
    const result = await post("walk", { patch, ...moves, count: 3, steps: 5 });
    setWalks(result.walks.map(({ syllables }) => syllables.join(" → ")));
  };

  return (
    <section className="card stack" aria-label={title}>
      <div className="row baseline">
        <h3>{title}</h3>
        <span className="muted small">
          {corpus ? count(stats.syllable_count, "syllable") : "No text yet"}
        </span>
      </div>
      <TextPicker runId={corpus} onPick={load} />
      {status === "loading" && <Loading>{stats.loading_stage ?? "Loading"}…</Loading>}
      {status === "error" && <p className="notice bad">{stats.loading_error}</p>}
      {status === "ready" && corpus && (
        <>
          <MoveControls
            patch={patch}
            runId={corpus}
            moves={moves}
            onChange={(moves) => changeSide({ moves })}
          />
          <div className="row">
            <select
              aria-label="Name class"
              className="grow"
              value={nameClass}
              onChange={({ target }) => changeSide({ nameClass: target.value })}
            >
              <option value="">any kind of name</option>
              {classes.map(({ name }) => (
                <option key={name} value={name}>
                  {name.replaceAll("_", " ")}
                </option>
              ))}
            </select>
            <button type="button" onClick={() => mutate(walk)}>
              Walk
            </button>
            <button type="button" className="primary" onClick={() => mutate(generate)}>
              Generate
            </button>
          </div>
          <Failure error={error} />
          {shortfall && <p className="notice warn">{shortfall}</p>}
          <NameList label="Generated names" names={names} {...props} />
          {stats.has_selections && (
            <NameList label="Selected names" names={selection.data ?? []} {...props} />
          )}
          {stats.has_walks && walks.length > 0 && <pre className="whole">{walks.join("\n")}</pre>}
          <Charts patch={patch} runId={corpus} />
        </>
      )}
    </section>
  );
}
