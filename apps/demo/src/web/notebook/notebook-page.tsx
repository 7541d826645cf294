import { useQuery } from "@tanstack/react-query";
import { type ReactNode, type RefObject, useCallback, useEffect, useRef } from "react";
import type { NotebookView } from "../../session/session.ts";
import { json, saveResponse, sessionApi } from "../api.ts";
import { count } from "../format.ts";
import { useNotebook } from "../queries.ts";
import { useAction } from "../ui/action.ts";
import { Failure, Loaded } from "../ui/feedback.tsx";
import { SampleOffer } from "../welcome.tsx";
import { Cell } from "./cell.tsx";
import { CellList } from "./cell-list.tsx";
import { Composer, type ComposerHandle } from "./composer.tsx";
import { FilesPanel } from "./files-panel.tsx";
import { HistoryPanel } from "./history-panel.tsx";
import { QueuedCells } from "./queued-cells.tsx";
import { ReplayOffer } from "./replay-offer.tsx";
import "./notebook.css";

const DOWNLOADS = {
  python: "Python notebook",
  r: "R notebook",
  markdown: "Markdown report",
  bundle: "ZIP bundle",
};

export function NotebookPage({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useNotebook(id)}>
      {(view) => (
        <div className="notebook">
          <Cells id={id} view={view} />
          <aside className="stack" aria-label="Session">
            <HistoryPanel id={id} view={view} />
            <FilesPanel id={id} inputs={view.inputs} />
            <Downloads id={id} />
          </aside>
        </div>
      )}
    </Loaded>
  );
}

function Cells({ id, view }: { id: string; view: NotebookView }): ReactNode {
  const { revisions, running, queued, branchId } = view;
  const { data: activity = null } = useQuery({
    queryKey: [`activity/${id}`],
    queryFn: () => json(sessionApi.activity.$get({ param: { id } })),
  });
  const composer = useRef<ComposerHandle>(null);
  const edit = useCallback<ComposerHandle["edit"]>((cell) => composer.current?.edit(cell), []);
  const column = useFollowOutput();
  const isLive = activity?.kind === "cell" && activity.revision === running?.revision;

  return (
    <div className="stack" ref={column}>
      <div className="row baseline">
        <h1>{id}</h1>
        <span className="muted">
          {branchId === id ? "root branch" : `branch ${branchId}`} ·{" "}
          {count(revisions.length, "cell")}
        </span>
      </div>
      {revisions.length === 0 && !running && queued.length === 0 && (
        <div className="empty">
          <h2>No cells yet</h2>
          <p>Write one below, or see a finished session first.</p>
          <SampleOffer />
        </div>
      )}
      <CellList key={branchId} id={id} revisions={revisions} onEdit={edit} />
      {running && (
        <Cell
          sessionId={id}
          cell={running}
          liveOutput={isLive ? activity.output : ""}
          onEdit={edit}
        />
      )}
      <QueuedCells id={id} cells={queued} onEdit={edit} />
      <div className="dock stack">
        <ReplayOffer id={id} cause={view.variablesLost} activity={activity} />
        <Composer ref={composer} id={id} bindings={view.bindings} isBusy={Boolean(activity)} />
      </div>
    </div>
  );
}

/** While the editor has the focus, keeps the newest output in view as the column grows. */
function useFollowOutput(): RefObject<HTMLDivElement | null> {
  const column = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = column.current as HTMLDivElement;
    const observer = new ResizeObserver(() => {
      if (document.activeElement?.closest(".editor")) element.scrollIntoView({ block: "end" });
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return column;
}

function Downloads({ id }: { id: string }): ReactNode {
  const { mutate, error } = useAction();
  const download = (format: string): void =>
    mutate(() => saveResponse(sessionApi.downloads[":format"].$get({ param: { id, format } })));
  return (
    <section className="card stack" aria-label="Download">
      <h2>Download this branch</h2>
      <div className="downloads">
        {Object.entries(DOWNLOADS).map(([format, name]) => (
          <button key={format} type="button" onClick={() => download(format)}>
            {name}
          </button>
        ))}
      </div>
      <Failure error={error} />
    </section>
  );
}
