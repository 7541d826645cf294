import type { Citation } from "@benchwork/readonly-child";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { json, sessionApi } from "../api.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Badge, Loaded } from "../ui/feedback.tsx";
import "./citations.css";

const LINES_AROUND = 5;
const FIRST_CITATIONS = 12;

const nameOf = ({ path, startLine, endLine }: Citation): string =>
  `${path}:${startLine}${endLine === startLine ? "" : `-${endLine}`}`;

export function Citations({ id, citations }: { id: string; citations: Citation[] }): ReactNode {
  const [open, setOpen] = useState<Citation>();
  const [isWhole, setWhole] = useState(false);
  const shown = citations.filter(
    ({ verified }, at) => isWhole || at < FIRST_CITATIONS || !verified,
  );
  return (
    <ul className="row small" aria-label="Citations">
      {shown.map((citation) => (
        <li key={nameOf(citation)}>
          <button type="button" className="quiet" onClick={() => setOpen(citation)}>
            {nameOf(citation)}
          </button>
          {!citation.verified && <Badge tone="warn">Unverified</Badge>}
        </li>
      ))}
      {shown.length < citations.length && (
        <li>
          <button type="button" onClick={() => setWhole(true)}>
            {citations.length - shown.length} more
          </button>
        </li>
      )}
      {open && (
        <li>
          <Excerpt id={id} citation={open} onClose={() => setOpen(undefined)} />
        </li>
      )}
    </ul>
  );
}

function Excerpt({
  id,
  citation,
  onClose,
}: {
  id: string;
  citation: Citation;
  onClose(): void;
}): ReactNode {
  const { path, startLine, endLine, verified } = citation;
  const offset = Math.max(1, startLine - LINES_AROUND);
  const limit = Math.max(startLine, endLine) + LINES_AROUND - offset + 1;
  const query = { name: path, offset: `${offset}`, limit: `${limit}` };
  const excerpt = useQuery({
    queryKey: [`files/${id}`, query],
    queryFn: () => json(sessionApi.excerpt.$get({ param: { id }, query })),
  });
  const toLine = (line: string): ReactNode => {
    const number = Number.parseInt(line, 10);
    const Tag = number >= startLine && number <= endLine ? "mark" : "span";
    return <Tag key={line}>{line}</Tag>;
  };
  return (
    <Dialog title={nameOf(citation)} closeLabel="Close" onClose={onClose}>
      {!verified && <p className="notice warn">The sub-agent was never shown these lines.</p>}
      <Loaded query={excerpt}>
        {({ text }) => (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
          <pre className="excerpt" tabIndex={0}>
            {text
              .split("\n")
              .filter((line) => !line.startsWith("[Lines "))
              .map(toLine)}
          </pre>
        )}
      </Loaded>
      <p className="muted small">This is the file as it is now.</p>
    </Dialog>
  );
}
