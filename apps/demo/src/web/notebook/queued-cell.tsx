import { type ReactNode, useMemo } from "react";
import type { WaitingCell } from "../../sessions/waiting.ts";
import { LANGUAGE_NAMES } from "../format.ts";
import { useSession } from "../queries.ts";
import { useAction } from "../ui/action.ts";
import { Button } from "../ui/button.tsx";
import { Badge, Failure } from "../ui/feedback.tsx";
import type { ComposerHandle } from "./composer.tsx";
import { Code } from "./syntax.tsx";

interface QueuedProps {
  cell: WaitingCell;
  onEdit: ComposerHandle["edit"];
}

export function Queued({ cell, onEdit }: QueuedProps): ReactNode {
  const { sessionApi } = useSession();
  const { doing, error } = useAction();
  const refusal = useMemo(() => (cell.refusal ? new Error(cell.refusal) : null), [cell.refusal]);
  const state = cell.refusal ? "Refused" : "Queued";
  const remove = (): Promise<unknown> =>
    sessionApi.queue[":cell"].$delete({ param: { cell: String(cell.id) } });
  const resend = (): Promise<unknown> => sessionApi.queue.$post({ json: cell }).then(remove);
  return (
    <article className="cell" aria-label={`${state} cell`}>
      <header className="row small">
        <span className="muted">
          {cell.cellType === "markdown" ? "Markdown" : LANGUAGE_NAMES[cell.language]}
        </span>
        <Badge tone={cell.refusal ? "bad" : ""}>{state}</Badge>
        {cell.replaces && <span className="muted">in place of {cell.replaces}</span>}
        <Button
          text="Edit"
          className="quiet push"
          title="Move the code back into the editor"
          onClick={doing(() => remove().then(() => onEdit(cell)))}
        />
        {cell.refusal && <Button text="Try again" className="quiet" onClick={doing(resend)} />}
        <Button text="Remove" className="quiet" onClick={doing(remove)} />
      </header>
      <Code code={cell.code} language={cell.language} />
      <Failure error={error ?? refusal} />
    </article>
  );
}
