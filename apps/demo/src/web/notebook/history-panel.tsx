import type { ReactNode } from "react";
import { MAX_LABEL_LENGTH } from "../../limits.ts";
import type { NotebookView } from "../../sessions/view.ts";
import { useSession } from "../queries.ts";
import { onFields, useAction } from "../ui/action.ts";
import { Button } from "../ui/button.tsx";
import { useDialog } from "../ui/dialog.tsx";
import { Failure } from "../ui/feedback.tsx";
import { NameDialog } from "../ui/name-dialog.tsx";
import { BranchTree, type TreeActions } from "./branch-tree.tsx";

export function HistoryPanel({ view }: { view: NotebookView }): ReactNode {
  const { sessionApi } = useSession();
  const { mutate, doing, error, isPending } = useAction();
  const [forkFrom, setForkFrom, close] = useDialog<string>();
  const actions: TreeActions = {
    fork: setForkFrom,
    revert: (checkpointId) => mutate(() => sessionApi.revert.$post({ json: { checkpointId } })),
    open: (branchId) => mutate(() => sessionApi.branch.$put({ json: { branchId } })),
  };
  const checkpoint = onFields((field, form) => {
    const label = field("label") || undefined;
    mutate(() => sessionApi.checkpoints.$post({ json: { label } }).then(() => form.reset()));
  });
  // After a move, the notice under the cells has the account.
  const last = view.checkpoints.at(-1);
  const gaps = last?.state && !last.revert ? last.gaps : [];
  const canUndo = view.checkpoints.some(
    ({ revert, branchId }) => revert && branchId === view.branchId,
  );

  return (
    // Not `disabled`, which would take the keyboard's focus away.
    <fieldset className="card stack" aria-label="History" aria-disabled={isPending}>
      <div className="row">
        <h2>History</h2>
        {canUndo && (
          <Button
            text="Undo revert"
            className="quiet push"
            onClick={doing(() => sessionApi.undo.$post())}
          />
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
        <Button text="Checkpoint" type="submit" />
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
            sessionApi.fork.$post({ json: { checkpointId: forkFrom, name: name || undefined } })
          }
          onClose={close}
        />
      )}
    </fieldset>
  );
}
