import { type ReactNode, useCallback, useRef } from "react";
import { CELLS_PER_PAGE } from "../../limits.ts";
import type { NotebookView, ProgressView } from "../../sessions/view.ts";
import { useNotebook, useProgress } from "../queries.ts";
import { Badge, Loaded, Loading } from "../ui/feedback.tsx";
import { SampleOffer } from "../welcome.tsx";
import { AgentPanel } from "./agent-panel.tsx";
import { CellList } from "./cell-list.tsx";
import { Composer, type ComposerHandle } from "./composer.tsx";
import { FilesPanel } from "./files-panel.tsx";
import { useFollowOutput } from "./follow-output.ts";
import { HistoryPanel } from "./history-panel.tsx";
import { OpenNotebook } from "./open-notebook.tsx";
import { Markdown } from "./outputs.tsx";
import { Queued } from "./queued-cell.tsx";
import { Recovery } from "./recovery.tsx";
import { TexOf, useTexOf } from "./rendering.ts";
import { SessionHeader } from "./session-header.tsx";
import { TakeAway } from "./take-away.tsx";
import "./notebook.css";

const VERBS = { replay: "Replaying", notebook: "Running", check: "Checking" };

export function NotebookPage(): ReactNode {
  return <Loaded query={useNotebook()}>{(view) => <Notebook view={view} />}</Loaded>;
}

function Notebook({ view }: { view: NotebookView }): ReactNode {
  const { numbers, running, queued, branchId } = view;
  const progress = useProgress();
  const texOf = useTexOf(view);
  const composer = useRef<ComposerHandle>(null);
  const edit = useCallback<ComposerHandle["edit"]>((cell) => composer.current?.edit(cell), []);
  const { column, follow } = useFollowOutput(
    running !== undefined || numbers.length > CELLS_PER_PAGE,
  );
  const isBusy = Boolean(progress.cell ?? progress.batch);

  return (
    <div className="notebook">
      <div className="stack" ref={column}>
        <SessionHeader view={view} />
        {numbers.length === 0 && queued.length === 0 && (
          <div className="empty">
            <h2>No cells yet</h2>
            <p>Write one below, open a notebook, or see a finished session first.</p>
            <SampleOffer />
          </div>
        )}
        <TexOf value={texOf}>
          <CellList key={branchId} view={view} onReuse={edit} />
          {progress.reply && <Reply {...progress.reply} />}
        </TexOf>
        {queued.map((cell) => (
          <Queued key={cell.id} cell={cell} onEdit={edit} />
        ))}
        <div className="dock stack">
          <ProgressNotices {...progress} />
          <Recovery view={view} isHidden={Boolean(progress.batch)} />
          <Composer ref={composer} bindings={view.bindings} isBusy={isBusy} onSend={follow} />
        </div>
      </div>
      <aside className="stack" aria-label="Session">
        <TakeAway view={view} />
        <AgentPanel isSandboxed={view.isSandboxed} onStart={follow} />
        <HistoryPanel view={view} />
        <FilesPanel />
        <OpenNotebook key={branchId} onStart={follow} />
      </aside>
    </div>
  );
}

function ProgressNotices({ batch, unsaved }: ProgressView): ReactNode {
  const verb = VERBS[batch?.kind ?? "notebook"];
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

/** The agent's reply as it comes. Once it is whole, it is a note. */
function Reply({ draft, isWaitingForModel }: Required<ProgressView>["reply"]): ReactNode {
  return (
    <>
      {draft && (
        <article className="note remark" aria-label="Reply so far">
          <Markdown number={0} code={draft} />
          <Badge tone="accent">Agent</Badge>
        </article>
      )}
      {isWaitingForModel && (
        <Loading>{draft ? "The agent is writing…" : "Waiting for the model…"}</Loading>
      )}
    </>
  );
}
