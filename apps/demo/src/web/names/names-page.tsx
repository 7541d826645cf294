import type { WorkbenchRequest } from "@benchwork/syllable-walker/workbench";
import type { ReactNode } from "react";
import { saveResponse } from "../api.ts";
import { useAction } from "../ui/action.ts";
import { Button } from "../ui/button.tsx";
import { Failure, Loading } from "../ui/feedback.tsx";
import { send, urlOf } from "./client.ts";
import { NameMaker } from "./name-maker.tsx";
import { PatchPanel } from "./patch-panel.tsx";
import { SavedSessions } from "./saved-sessions.tsx";
import { useWork } from "./work.ts";
import "./names.css";

export function NamesPage(): ReactNode {
  const { view, error, ...props } = useWork();
  const download = useAction();
  if (!view) return error ? <Failure error={error} /> : <Loading />;
  const { kept, names: generated, a, b } = props.work;
  const names = {
    ...{ kept, generated, patch_a: a.names, patch_b: b.names },
    ...{ walks_a: a.walks, walks_b: b.walks },
  };
  // The workbench's own results may be of a text that the page no longer shows.
  const everything = {
    ...{ name: "names", names, include_walks_a: false, include_walks_b: false },
    ...{ include_candidates: false, include_selections: false },
  } satisfies WorkbenchRequest<"package">;
  return (
    <>
      <div className="row">
        <h1>Names</h1>
        <Button
          text="Download everything"
          className="push"
          disabled={Object.values(names).flat().length === 0}
          onClick={download.doing(() => saveResponse(send(urlOf("package"), everything)))}
        />
      </div>
      <p className="muted">
        Make names from a starter or your own text, keep the good ones, and ask for more like them.
      </p>
      <Failure error={error ?? download.error} />
      <NameMaker {...props} />
      <SavedSessions {...props} />
      <h2>Compare two texts</h2>
      <p className="muted">
        A name is a walk between syllables that sound alike. Give each side, called a patch, a text,
        and tune how its walk moves.
      </p>
      {a.runId && b.runId && view.stats.patch_comparison.corpus_hash_relation === "same" && (
        <p className="notice">Both patches hold the same text, so only their settings differ.</p>
      )}
      <div className="patches">
        <PatchPanel patch="a" view={view} {...props} />
        <PatchPanel patch="b" view={view} {...props} />
      </div>
    </>
  );
}
