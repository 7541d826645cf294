import { type ReactNode, useState } from "react";
import type { NotebookView } from "../../sessions/view.ts";
import { sessionApi } from "../api.ts";
import { count } from "../format.ts";
import { useAction } from "../ui/action.ts";
import { Failure } from "../ui/feedback.tsx";

interface RecoveryProps {
  id: string;
  view: NotebookView;
  isHidden: boolean;
}

/** Says what a move or a replay brought back, and offers a replay for what is missing or stale. */
export function Recovery({ id, view, isHidden }: RecoveryProps): ReactNode {
  const { mutate, error, isPending } = useAction();
  const [dismissed, setDismissed] = useState<Partial<NotebookView>>({});
  const { variablesLost } = view;
  const stale = view.stale[0] === dismissed.stale?.[0] ? [] : view.stale;
  const account = view.recovery === dismissed.recovery ? undefined : view.recovery;
  const canReplay = variablesLost || account?.lacksVariables || stale.length > 0;
  const isWhole = !canReplay && account?.details.length === 0;
  return (
    <>
      {(account || canReplay) && !isPending && !isHidden && (
        <div className={`notice recovery ${isWhole ? "good" : "warn"}`} role="status">
          <div tabIndex={isWhole ? undefined : 0}>
            {account?.headline}
            <ul>
              {account?.details.map((line) => (
                <li key={line}>{line}</li>
              ))}
            </ul>
            {variablesLost && `${variablesLost} `}
            {stale.length > 0 &&
              `The output of ${count(stale.length, "cell")} may not follow from the cells above. `}
            {canReplay && "A replay runs the cells again, in order."}
          </div>
          {canReplay && (
            <button
              type="button"
              onClick={() => mutate(() => sessionApi.replay.$post({ param: { id } }))}
            >
              Replay
            </button>
          )}
          {(account || stale.length > 0) && (
            <button type="button" onClick={() => setDismissed(view)}>
              Dismiss
            </button>
          )}
        </div>
      )}
      <Failure error={error} />
    </>
  );
}
