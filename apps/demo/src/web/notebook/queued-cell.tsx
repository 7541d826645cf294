import { type ReactNode, useMemo } from "react";
import type { QueuedCell } from "../../session/queue.ts";
import { sessionApi } from "../api.ts";
import { LANGUAGE_NAMES } from "../format.ts";
import { useAction } from "../ui/action.ts";
import { Badge, Failure } from "../ui/feedback.tsx";
import type { ComposerHandle } from "./composer.tsx";
import { Code } from "./syntax.tsx";

interface QueuedProps {
  id: string;
  cell: QueuedCell;
  onEdit: ComposerHandle["edit"];
}

export function Queued({ id, cell, onEdit }: QueuedProps): ReactNode {
  const { mutate, error } = useAction();
  const refusal = useMemo(() => (cell.refusal ? new Error(cell.refusal) : null), [cell.refusal]);
  const state = cell.refusal ? "Refused" : "Queued";
  const remove = (): Promise<unknown> =>
    sessionApi.queue[":cell"].$delete({ param: { id, cell: String(cell.id) } });
  return (
    <article className="cell" aria-label={`${state} cell`}>
      <header className="row small">
        <span className="muted">
          {cell.cellType === "markdown" ? "Markdown" : LANGUAGE_NAMES[cell.language]}
        </span>
        <Badge tone={cell.refusal ? "bad" : ""}>{state}</Badge>
        <button
          type="button"
          className="quiet push"
          title="Move the code back into the editor"
          onClick={() => mutate(() => remove().then(() => onEdit(cell)))}
        >
          Edit
        </button>
        <button type="button" className="quiet" onClick={() => mutate(remove)}>
          Remove
        </button>
      </header>
      <Code code={cell.code} language={cell.language} />
      <Failure error={error ?? refusal} />
    </article>
  );
}
