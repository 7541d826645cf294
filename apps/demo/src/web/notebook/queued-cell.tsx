import { type ReactNode, useMemo } from "react";
import type { WaitingCell } from "../../sessions/waiting.ts";
import { sessionApi } from "../api.ts";
import { LANGUAGE_NAMES } from "../format.ts";
import { useAction } from "../ui/action.ts";
import { Badge, Failure } from "../ui/feedback.tsx";
import type { ComposerHandle } from "./composer.tsx";
import { Code } from "./syntax.tsx";

interface QueuedProps {
  id: string;
  cell: WaitingCell;
  onEdit: ComposerHandle["edit"];
}

export function Queued({ id, cell, onEdit }: QueuedProps): ReactNode {
  const { mutate, error } = useAction();
  const refusal = useMemo(() => (cell.refusal ? new Error(cell.refusal) : null), [cell.refusal]);
  const state = cell.refusal ? "Refused" : "Queued";
  const remove = (): Promise<unknown> =>
    sessionApi.queue[":cell"].$delete({ param: { id, cell: String(cell.id) } });
  const resend = (): Promise<unknown> =>
    sessionApi.queue.$post({ param: { id }, json: cell }).then(remove);
  return (
    <article className="cell" aria-label={`${state} cell`}>
      <header className="row small">
        <span className="muted">
          {cell.cellType === "markdown" ? "Markdown" : LANGUAGE_NAMES[cell.language]}
        </span>
        <Badge tone={cell.refusal ? "bad" : ""}>{state}</Badge>
        {cell.replaces && <span className="muted">in place of {cell.replaces}</span>}
        <button
          type="button"
          className="quiet push"
          title="Move the code back into the editor"
          onClick={() => mutate(() => remove().then(() => onEdit(cell)))}
        >
          Edit
        </button>
        {cell.refusal && (
          <button type="button" className="quiet" onClick={() => mutate(resend)}>
            Try again
          </button>
        )}
        <button type="button" className="quiet" onClick={() => mutate(remove)}>
          Remove
        </button>
      </header>
      <Code code={cell.code} language={cell.language} />
      <Failure error={error ?? refusal} />
    </article>
  );
}
