import { useQuery } from "@tanstack/react-query";
import { memo, type ReactNode, useEffect, useRef, useState } from "react";
import type { ShownCell } from "../../sessions/view.ts";
import { json } from "../api.ts";
import { duration, LANGUAGE_NAMES, shortLabel } from "../format.ts";
import { useSession } from "../queries.ts";
import { useAction } from "../ui/action.ts";
import { Button } from "../ui/button.tsx";
import { Badge, Failure, Loaded, type Tone } from "../ui/feedback.tsx";
import { Text } from "../ui/text.tsx";
import { CellEditor, editKeyOf } from "./cell-editor.tsx";
import { Markdown, Outputs } from "./outputs.tsx";
import { Code } from "./syntax.tsx";

const OUTCOMES: Record<Exclude<ShownCell["status"], "ok"> | "unknown", [Tone, string]> = {
  running: ["accent", "Running"],
  error: ["bad", "Failed"],
  crashed: ["bad", "Kernel crashed"],
  interrupted: ["warn", "Interrupted"],
  timeout: ["warn", "Timed out"],
  cancelled: ["warn", "Cancelled"],
  skipped: ["", "Not run here"],
  unknown: ["warn", "Outcome unknown"],
};

export interface CellProps {
  cell: ShownCell;
  isStale?: boolean;
  /** As in `NotebookView`. */
  lastUpdater?: number;
  onReuse(cell: ShownCell): void;
}

export const Cell = memo((props: CellProps): ReactNode => {
  const { cell, isStale, onReuse } = props;
  const { id, sessionApi } = useSession();
  const { number, cellType, code, role, status, language = "python" } = cell;
  const [isEditing, setEditing] = useState(() => editKeyOf(id, cell) in localStorage);
  const { doing, error } = useAction();
  const ending = cell.outcomeUnknown ? "unknown" : status;
  const [tone, outcome] = ending === "ok" ? [] : OUTCOMES[ending];
  const remove = doing(() =>
    sessionApi.cells[":number"].$delete({ param: { number: `${number}` } }),
  );
  const button = (text: string, title: string, onClick: () => void): ReactNode => (
    <Button className="quiet" {...{ text, title, onClick }} />
  );
  const actions = status !== "running" && !isEditing && (
    <span className="actions push">
      {!role && button("Edit", "Put a new version in its place", () => setEditing(true))}
      {cellType === "code" && button("Reuse", "Copy it into the editor", () => onReuse(cell))}
      {button("Remove", "Take it out of the notebook. The trajectory keeps it", remove)}
    </span>
  );
  const editor = isEditing && <CellEditor cell={cell} onClose={() => setEditing(false)} />;
  const author = cell.agent && <Badge tone="accent">{cell.agent}</Badge>;
  if (cellType !== "code") {
    const name = role === "task" ? "Your task" : role ? "Remark" : "Note";
    return (
      <article className={`note ${role ?? ""}`} aria-label={name}>
        {editor ||
          (cellType === "raw" ? <Text className="whole">{code}</Text> : <Markdown {...cell} />)}
        {role === "task" ? <Badge>You</Badge> : author}
        {actions}
        <Failure error={error} />
      </article>
    );
  }
  const help = cell.pages?.map((page) => page["text/plain"] ?? "").join("\n");
  return (
    <article className="cell" aria-label={`Cell ${number}`}>
      <header className="row small">
        <strong>{number}</strong>
        {author}
        <Receipt cell={cell} />
        {outcome && <Badge tone={tone}>{outcome}</Badge>}
        {cell.truncated && <Badge tone="warn">Output may be incomplete</Badge>}
        {isStale && <Badge tone="warn">May be stale</Badge>}
        {actions}
      </header>
      {editor || <Code code={code} language={language} />}
      {cell.jupyterOutputs ? (
        <Outputs number={number} outputs={cell.jupyterOutputs} />
      ) : (
        <LargeOutputs {...props} />
      )}
      {help && <Text className="muted">{help}</Text>}
      <Failure error={error} />
    </article>
  );
});

/** Read when it first comes near the window, so that a session full of them opens quickly. */
function LargeOutputs({ cell, lastUpdater }: CellProps): ReactNode {
  const { id, sessionApi } = useSession();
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
    queryKey: ["outputs", id, cell.number, cell.displayIds && lastUpdater],
    queryFn: () => json(sessionApi.cells.$get({ query: { numbers: `${cell.number}` } })),
    enabled: isNear,
    staleTime: "static",
    gcTime: 0,
  });
  return (
    <div ref={place} className={whole.data ? undefined : "large-outputs"}>
      <Loaded query={whole}>
        {([shown]) => <Outputs number={cell.number} outputs={shown?.jupyterOutputs ?? []} />}
      </Loaded>
    </div>
  );
}

function Receipt({ cell }: { cell: ShownCell }): ReactNode {
  const { target: receipt, language = "python", kernelId, durationMs = 0 } = cell;
  if (!receipt || receipt.selection === "unresolved") {
    return <span className="muted">{LANGUAGE_NAMES[language]}</span>;
  }
  const popover = `receipt-${cell.number}`;
  return (
    <>
      <Button
        text={`${shortLabel(receipt.label)} · ${duration(durationMs)}`}
        className="quiet clip"
        title="Show the receipt"
        popoverTarget={popover}
      />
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
          <dd>{new Date(cell.at).toLocaleString()}</dd>
        </dl>
      </div>
    </>
  );
}
