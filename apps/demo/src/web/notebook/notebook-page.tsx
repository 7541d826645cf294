import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useCallback, useRef } from "react";
import { CELLS_PER_PAGE } from "../../limits.ts";
import { packageGap } from "../../session/kernels.ts";
import type { NotebookView, ProgressView } from "../../session/view.ts";
import { json, saveResponse, sessionApi } from "../api.ts";
import { LANGUAGE_NAMES } from "../format.ts";
import { useNotebook } from "../queries.ts";
import { useAction } from "../ui/action.ts";
import { Failure, Loaded } from "../ui/feedback.tsx";
import { SampleOffer } from "../welcome.tsx";
import { AgentPanel } from "./agent-panel.tsx";
import { Cell } from "./cell.tsx";
import { CellList } from "./cell-list.tsx";
import { Composer, type ComposerHandle } from "./composer.tsx";
import { FilesPanel } from "./files-panel.tsx";
import { useFollowOutput } from "./follow-output.ts";
import { HistoryPanel } from "./history-panel.tsx";
import { OpenNotebook } from "./open-notebook.tsx";
import { Queued } from "./queued-cell.tsx";
import { Recovery } from "./recovery.tsx";
import { SessionHeader } from "./session-header.tsx";
import "./notebook.css";

const DOWNLOADS = {
  python: "Python notebook",
  r: "R notebook",
  html: "HTML report",
  markdown: "Markdown report",
  bundle: "ZIP bundle",
};

export function NotebookPage({ id }: { id: string }): ReactNode {
  return <Loaded query={useNotebook(id)}>{(view) => <Notebook id={id} view={view} />}</Loaded>;
}

function Notebook({ id, view }: { id: string; view: NotebookView }): ReactNode {
  const { revisions, running, queued, branchId, lastUpdater } = view;
  const { data: progress = {} } = useQuery({
    queryKey: [`activity/${id}`],
    queryFn: () => json<ProgressView>(sessionApi.progress.$get({ param: { id } })),
  });
  const composer = useRef<ComposerHandle>(null);
  const edit = useCallback<ComposerHandle["edit"]>((cell) => composer.current?.edit(cell), []);
  const { column, follow } = useFollowOutput(running !== null || revisions.length > CELLS_PER_PAGE);
  const live = progress.cell?.revision === running?.revision ? progress.cell?.outputs : undefined;
  const isBusy = Boolean(progress.cell ?? progress.batch);

  return (
    <div className="notebook">
      <div className="stack" ref={column}>
        <SessionHeader id={id} view={view} />
        {revisions.length === 0 && !running && queued.length === 0 && (
          <div className="empty">
            <h2>No cells yet</h2>
            <p>Write one below, open a notebook, or see a finished session first.</p>
            <SampleOffer />
          </div>
        )}
        <CellList
          key={branchId}
          id={id}
          revisions={revisions}
          lastUpdater={lastUpdater}
          onEdit={edit}
        />
        {running && (
          <div className="live">
            <Cell sessionId={id} cell={{ ...running, jupyterOutputs: live ?? [] }} onEdit={edit} />
          </div>
        )}
        {queued.map((cell) => (
          <Queued key={cell.id} id={id} cell={cell} onEdit={edit} />
        ))}
        <div className="dock stack">
          <ProgressNotices {...progress} />
          <Recovery id={id} view={view} isHidden={Boolean(progress.batch)} />
          <Composer
            ref={composer}
            id={id}
            bindings={view.bindings}
            isBusy={isBusy}
            onSend={follow}
          />
        </div>
      </div>
      <aside className="stack" aria-label="Session">
        <AgentPanel id={id} isSandboxed={view.isSandboxed} onStart={follow} />
        <HistoryPanel id={id} view={view} />
        <OpenNotebook key={branchId} id={id} onStart={follow} />
        <FilesPanel id={id} />
        <Downloads id={id} bindings={view.bindings} />
      </aside>
    </div>
  );
}

function ProgressNotices({ batch, unsaved }: ProgressView): ReactNode {
  const verb = batch?.kind === "replay" ? "Replaying" : "Running";
  return (
    <>
      {unsaved && (
        <p className="notice warn" role="alert">
          The last result is not saved yet, because {unsaved}. It will be once the store is back, so
          leave the demo running.
        </p>
      )}
      {batch && (
        <div className="notice" role="status">
          <span>{`${verb} cell ${batch.done + 1} of ${batch.total}`}</span>
          <progress value={batch.done} max={batch.total} aria-label={verb} />
        </div>
      )}
    </>
  );
}

function Downloads({ id, bindings }: { id: string } & Pick<NotebookView, "bindings">): ReactNode {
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
      {Object.values(bindings)
        .filter(packageGap)
        .map((binding) => (
          <p key={binding.language} className="notice warn small">
            The bundle lists no {LANGUAGE_NAMES[binding.language]} packages: {packageGap(binding)}.
          </p>
        ))}
      <Failure error={error} />
    </section>
  );
}
