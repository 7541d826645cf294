import { type ReactNode, useState } from "react";
import { MAX_LABEL_LENGTH } from "../../limits.ts";
import type { NotebookView } from "../../sessions/view.ts";
import { sessionApi } from "../api.ts";
import { onFields, useAction } from "../ui/action.ts";
import { Failure } from "../ui/feedback.tsx";
import { NameDialog } from "../ui/name-dialog.tsx";
import { BranchTree, gapsIn, type TreeActions } from "./branch-tree.tsx";

export function HistoryPanel({ id, view }: { id: string; view: NotebookView }): ReactNode {
  const { mutate, error, isPending } = useAction();
  const [forkFrom, setForkFrom] = useState<string>();
  const param = { id };
  const actions: TreeActions = {
    fork: setForkFrom,
    revert: (checkpointId) =>
      mutate(() => sessionApi.revert.$post({ param, json: { checkpointId } })),
    open: (branchId) => mutate(() => sessionApi.branch.$put({ param, json: { branchId } })),
  };
  const checkpoint = onFields((field, form) => {
    const label = field("label") || undefined;
    mutate(() => sessionApi.checkpoints.$post({ param, json: { label } }).then(() => form.reset()));
  });
  // After a move, the notice under the cells has the account.
  const last = view.checkpoints.at(-1);
  const gaps = last?.state && !last.revert ? gapsIn(last.state) : [];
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
      {gaps.length > 0 && (
        <p className="notice warn small">
          The last checkpoint is partial. {gaps.slice(0, 3).join(" ")}
          {gaps.length > 3 && ` And ${gaps.length - 3} more.`}
        </p>
      )}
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
