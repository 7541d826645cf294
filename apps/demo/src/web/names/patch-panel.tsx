import { type ReactNode, useState } from "react";
import type { NamesView } from "../../server/names-routes.ts";
import { count } from "../format.ts";
import { useAction } from "../ui/action.ts";
import { Button } from "../ui/button.tsx";
import { Failure, Loading } from "../ui/feedback.tsx";
import { Charts } from "./charts.tsx";
import { type Patch, post, useList } from "./client.ts";
import { MoveControls } from "./move-controls.tsx";
import { NameList } from "./name-list.tsx";
import { TextPicker } from "./text-picker.tsx";
import type { Side, WorkProps } from "./work.ts";

interface PatchPanelProps extends WorkProps {
  patch: Patch;
  view: NamesView;
}

export function PatchPanel({ patch, view, ...props }: PatchPanelProps): ReactNode {
  const { work, change } = props;
  const { runId, moves, nameClass, names, walks } = work[patch];
  const stats = view.stats[`patch_${patch}`];
  const problem = runId && (view.problems[patch] ?? stats.loading_error);
  const isReady = stats.corpus === runId && stats.loader_status === "ready";
  const title = `Patch ${patch.toUpperCase()}`;
  const classes = useList("name-classes").data?.classes ?? [];
  const { doing, error } = useAction();
  const [shortfall, setShortfall] = useState("");

  const changeSide = (fields: Partial<Side>): void =>
    change((last) => ({ [patch]: { ...last[patch], ...fields } }));
  const generate = async (run_id = runId): Promise<void> => {
    const found = await post("names", {
      run_id,
      ...moves,
      name_class: nameClass,
      count: work.count,
    });
    changeSide({ names: found.names, ...(run_id !== runId && { runId: run_id, walks: [] }) });
    setShortfall(found.shortfall?.message ?? "");
  };
  const walk = async (): Promise<void> => {
    const result = await post("walk", { patch, ...moves, count: 3, steps: 5 });
    changeSide({ walks: result.walks.map(({ syllables }) => syllables.join(" → ")) });
  };

  return (
    <section className="card stack" aria-label={title}>
      <div className="row baseline">
        <h3>{title}</h3>
        <span className="muted small">
          {isReady && count(stats.syllable_count, "syllable")}
          {!runId && "No text yet"}
        </span>
      </div>
      <TextPicker runId={runId} onPick={generate} />
      {runId && !isReady && !problem && <Loading />}
      {problem && <p className="notice bad">{problem}</p>}
      {isReady && (
        <>
          <MoveControls
            patch={patch}
            runId={runId}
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
            <Button text="Walk" onClick={doing(walk)} />
            <Button text="Generate" className="primary" onClick={doing(generate)} />
          </div>
          <Failure error={error} />
          {shortfall && <p className="notice warn">{shortfall}</p>}
          <NameList label="Generated names" names={names} {...props} />
          {walks.length > 0 && <pre className="whole">{walks.join("\n")}</pre>}
          <Charts patch={patch} runId={runId} />
        </>
      )}
    </section>
  );
}
