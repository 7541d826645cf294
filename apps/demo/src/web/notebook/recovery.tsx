import { type ReactNode, useState } from "react";
import type { NotebookView } from "../../sessions/view.ts";
import { count } from "../format.ts";
import { useSession } from "../queries.ts";
import { useAction } from "../ui/action.ts";
import { Button } from "../ui/button.tsx";
import { Failure } from "../ui/feedback.tsx";

/** Says what a move or a replay brought back, and offers a replay for what is missing or stale. */
export function Recovery({ view, isHidden }: { view: NotebookView; isHidden: boolean }): ReactNode {
  const { sessionApi } = useSession();
  const { doing, error, isPending } = useAction();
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
          {canReplay && <Button text="Replay" onClick={doing(() => sessionApi.replay.$post())} />}
          {(account || stale.length > 0) && (
            <Button text="Dismiss" onClick={() => setDismissed(view)} />
          )}
        </div>
      )}
      <Failure error={error} />
    </>
  );
}
