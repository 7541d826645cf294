import { useQuery } from "@tanstack/react-query";
import { memo, type ReactNode, useEffect, useRef, useState } from "react";
import type { ShownCell } from "../../session/view.ts";
import { type CellOutcome, outcomeOf, type StoredCell } from "../../store/records.ts";
import { json, sessionApi } from "../api.ts";
import { duration, LANGUAGE_NAMES, shortLabel } from "../format.ts";
import { Badge, Loaded, type Tone } from "../ui/feedback.tsx";
import { Text } from "../ui/text.tsx";
import { Markdown, Outputs } from "./outputs.tsx";
import { Code } from "./syntax.tsx";

const OUTCOMES: Record<Exclude<CellOutcome, "ok"> | "unknown", [Tone, string]> = {
  running: ["accent", "Running"],
  error: ["bad", "Failed"],
  crashed: ["bad", "Kernel crashed"],
  interrupted: ["warn", "Interrupted"],
  timeout: ["warn", "Timed out"],
  cancelled: ["warn", "Cancelled"],
  skipped: ["", "Not run here"],
  unknown: ["warn", "Outcome unknown"],
};

interface CellProps {
  sessionId: string;
  cell: ShownCell;
  onEdit(cell: StoredCell): void;
}

export const Cell = memo(({ sessionId, cell, onEdit }: CellProps): ReactNode => {
  const ending = outcomeOf(cell);
  const [tone, outcome] = ending === "ok" ? [] : OUTCOMES[ending];
  const reuse = (
    <button
      type="button"
      className="quiet push"
      title="Copy it into the editor"
      onClick={() => onEdit(cell)}
    >
      Reuse
    </button>
  );
  const author = cell.agent && <Badge tone="accent">{cell.agent.name}</Badge>;
  if (cell.cellType !== "code") {
    return (
      <article className="note" aria-label="Note">
        {cell.cellType === "raw" ? (
          <Text className="whole">{cell.code}</Text>
        ) : (
          <Markdown {...cell} />
        )}
        {author}
        {reuse}
      </article>
    );
  }
  return (
    <article className="cell" aria-label={`Cell ${cell.number ?? "that did not run"}`}>
      <header className="row small">
        <strong>{cell.number}</strong>
        {author}
        <Receipt cell={cell} />
        {outcome && <Badge tone={tone}>{outcome}</Badge>}
        {cell.truncated && <Badge tone="warn">Output may be incomplete</Badge>}
        {reuse}
      </header>
      <Code code={cell.code} language={cell.language} />
      {cell.jupyterOutputs ? (
        <Outputs outputs={cell.jupyterOutputs} />
      ) : (
        <LargeOutputs id={sessionId} cell={cell} />
      )}
      {cell.help && <Text className="muted">{cell.help}</Text>}
    </article>
  );
});

/** Read when it first comes near the window, so that a session full of them opens quickly. */
function LargeOutputs({ id, cell }: { id: string; cell: ShownCell }): ReactNode {
  const place = useRef<HTMLDivElement>(null);
  const [isNear, setNear] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setNear(true),
      { rootMargin: "100%" },
    );
    observer.observe(place.current as HTMLElement);
    return () => observer.disconnect();
  }, []);
  const whole = useQuery({
    queryKey: ["outputs", id, cell.revision, cell.lastUpdater],
    queryFn: () =>
      json(
        sessionApi.notebook.cells.$get({ param: { id }, query: { revisions: `${cell.revision}` } }),
      ),
    enabled: isNear,
    staleTime: "static",
    gcTime: 0,
  });
  return (
    <div ref={place} className={whole.data ? undefined : "large-outputs"}>
      <Loaded query={whole}>
        {([shown]) => <Outputs outputs={shown?.jupyterOutputs ?? []} />}
      </Loaded>
    </div>
  );
}

function Receipt({ cell }: { cell: StoredCell }): ReactNode {
  const { receipt, kernelId, durationMs = 0 } = cell;
  if (!receipt || receipt.selection === "unresolved") {
    return <span className="muted">{LANGUAGE_NAMES[cell.language]}</span>;
  }
  const popover = `receipt-${cell.revision}`;
  return (
    <>
      <button type="button" className="quiet clip" title="Show the receipt" popoverTarget={popover}>
        {shortLabel(receipt.label)} · {duration(durationMs)}
      </button>
      <div id={popover} popover="auto" className="stack">
        <h2>Receipt of cell {cell.number}</h2>
        <dl className="facts">
          <dt>Runtime</dt>
          <dd>{receipt.runtimeId}</dd>
          <dt>Source</dt>
          <dd>{receipt.runtimeSource}</dd>
          <dt>Chosen by</dt>
          <dd>{receipt.selection}</dd>
          <dt>Sandbox</dt>
          <dd>{receipt.confinement?.sandbox ? "yes, without network" : "no"}</dd>
          <dt>Kernel</dt>
          <dd>{kernelId}</dd>
          <dt>Started</dt>
          <dd>{new Date(cell.createdAt / 1000).toLocaleString()}</dd>
        </dl>
      </div>
    </>
  );
}
