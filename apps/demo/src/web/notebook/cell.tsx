import { useQuery } from "@tanstack/react-query";
import { memo, type ReactNode } from "react";
import type { CellOutcome, StoredCell, StoredOutput } from "../../store/records.ts";
import { json, sessionApi } from "../api.ts";
import { duration, LANGUAGE_NAMES, shortLabel } from "../format.ts";
import { Badge, Loaded, type Tone } from "../ui/feedback.tsx";
import { Text } from "../ui/text.tsx";
import { Code } from "./syntax.tsx";

const OUTCOMES: Record<Exclude<CellOutcome, "ok">, [Tone, string]> = {
  running: ["accent", "Running"],
  error: ["bad", "Failed"],
  crashed: ["bad", "Kernel crashed"],
  interrupted: ["warn", "Interrupted"],
  timeout: ["warn", "Timed out"],
  cancelled: ["warn", "Cancelled"],
};

const MAX_STREAM_BLOCKS = 20;

interface CellProps {
  sessionId: string;
  cell: StoredCell;
  liveOutput?: string;
  onEdit(cell: StoredCell): void;
}

export const Cell = memo(({ sessionId, cell, liveOutput, onEdit }: CellProps): ReactNode => {
  const [tone, outcome] = cell.outcome === "ok" ? [] : OUTCOMES[cell.outcome];
  return (
    <article className="cell" aria-label={`Cell ${cell.revision}`}>
      <header className="row small">
        <strong>{cell.revision}</strong>
        <Receipt cell={cell} />
        {outcome && <Badge tone={tone}>{outcome}</Badge>}
        {cell.truncated && <Badge tone="warn">Output cut at its limit</Badge>}
        <button
          type="button"
          className="quiet push"
          title="Copy the code into the editor"
          onClick={() => onEdit(cell)}
        >
          Reuse
        </button>
      </header>
      <Code code={cell.code} language={cell.language} />
      {liveOutput && <Text className="whole">{liveOutput.split("\n").slice(-20).join("\n")}</Text>}
      {joinChattyStreams(cell.outputs).map((output, at) => (
        <Output key={at} sessionId={sessionId} output={output} />
      ))}
    </article>
  );
});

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
        <h2>Receipt of cell {cell.revision}</h2>
        <dl className="facts">
          <dt>Runtime</dt>
          <dd>{receipt.runtimeId}</dd>
          <dt>Source</dt>
          <dd>{receipt.runtimeSource}</dd>
          <dt>Chosen by</dt>
          <dd>{receipt.selection}</dd>
          <dt>Kernel</dt>
          <dd>{kernelId}</dd>
          <dt>Started</dt>
          <dd>{new Date(cell.createdAt / 1000).toLocaleString()}</dd>
        </dl>
      </div>
    </>
  );
}

/** A loop that both prints and logs would otherwise give a block for every line. */
function joinChattyStreams(outputs: StoredOutput[]): StoredOutput[] {
  const streams = outputs.filter((output) => output.type === "stream");
  if (streams.length <= MAX_STREAM_BLOCKS) return outputs;
  const joined = new Map<string, (typeof streams)[number]>();
  for (const stream of streams) {
    joined.set(stream.name, {
      ...stream,
      text: (joined.get(stream.name)?.text ?? "") + stream.text,
    });
  }
  return [...joined.values(), ...outputs.filter((output) => output.type !== "stream")];
}

function Output({ sessionId, output }: { sessionId: string; output: StoredOutput }): ReactNode {
  if (output.type === "figure") return <Figure id={sessionId} name={output.name} />;
  if (output.type !== "error") {
    return <Text className={output.type === "stream" ? output.name : ""}>{output.text}</Text>;
  }
  return <Text className="error">{output.traceback.join("\n") || output.message}</Text>;
}

function Figure(param: { id: string; name: string }): ReactNode {
  const figure = useQuery({
    queryKey: ["figure", param],
    queryFn: () => json(sessionApi.figures[":name{[\\w.-]+}"].$get({ param })),
    staleTime: "static",
  });
  return (
    <figure>
      <Loaded query={figure}>
        {({ mimeType, data }) => {
          // As an image from a data URL, an SVG runs no script and has no origin.
          const payload =
            mimeType === "image/png"
              ? `;base64,${data}`
              : `,${encodeURIComponent(data.toWellFormed())}`;
          return <img src={`data:${mimeType}${payload}`} alt={param.name} />;
        }}
      </Loaded>
    </figure>
  );
}
