import { type ReactNode, useState } from "react";
import { MAX_LABEL_LENGTH } from "../../limits.ts";
import type { NotebookView } from "../../sessions/view.ts";
import { json, sessionApi } from "../api.ts";
import { onFields, useAction } from "../ui/action.ts";
import { Failure } from "../ui/feedback.tsx";
import { NameDialog } from "../ui/name-dialog.tsx";
import { BranchTree, type TreeActions } from "./branch-tree.tsx";

export function HistoryPanel({ id, view }: { id: string; view: NotebookView }): ReactNode {
  const { mutate, error, isPending } = useAction();
  const [forkFrom, setForkFrom] = useState<string>();
  const [made, setMade] = useState({ checkpointId: "", gaps: "" });
  const param = { id };
  const actions: TreeActions = {
    fork: setForkFrom,
    revert: (checkpointId) =>
      mutate(() => sessionApi.revert.$post({ param, json: { checkpointId } })),
    open: (branchId) => mutate(() => sessionApi.branch.$put({ param, json: { branchId } })),
  };
  const checkpoint = onFields((field, form) => {
    const label = field("label") || undefined;
    mutate(async () => {
      const { id: checkpointId, state } = await json(
        sessionApi.checkpoints.$post({ param, json: { label } }),
      );
      const { problem, unsaved = [] } = state ?? {};
      const gaps = [problem, ...unsaved.map(({ name, reason }) => `${name} (${reason})`)];
      setMade({ checkpointId, gaps: gaps.filter(Boolean).join("; ") });
      form.reset();
    });
  });
  const gaps = made.checkpointId === view.checkpoints.at(-1)?.id && made.gaps;
  const canUndo = view.checkpoints.some(
    ({ revert, branchId }) => revert && branchId === view.branchId,
  );

  return (
    // Not `disabled`, which would take the keyboard's focus away.
    <fieldset className="card stack" aria-label="History" aria-disabled={isPending}>
      <div className="row">
        <h2>History</h2>
        {canUndo && (
          <button
            type="button"
            className="quiet push"
            onClick={() => mutate(() => sessionApi.undo.$post({ param }))}
          >
            Undo revert
          </button>
        )}
      </div>
      <BranchTree view={view} actions={actions} />
      <form className="row nowrap" onSubmit={checkpoint}>
        <input
          name="label"
          aria-label="Checkpoint label"
          placeholder="Label (optional)"
          maxLength={MAX_LABEL_LENGTH}
        />
        <button type="submit">Checkpoint</button>
      </form>
      {isPending && (
        <p className="muted small" role="status">
          {view.running ? "Waiting for the running cell…" : "Saving variables and files…"}
        </p>
      )}
      {gaps && <p className="notice warn small">The last checkpoint lacks: {gaps}</p>}
      <Failure error={error} />
      {forkFrom && (
        <NameDialog
          title={`Fork from ${forkFrom}`}
          verb="Fork"
          maxLength={MAX_LABEL_LENGTH}
          onName={(name) =>
            sessionApi.fork.$post({
              param,
              json: { checkpointId: forkFrom, name: name || undefined },
            })
          }
          onClose={() => setForkFrom(undefined)}
        />
      )}
    </fieldset>
  );
}
