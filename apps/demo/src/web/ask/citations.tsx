import type { Citation } from "@benchwork/readonly-child";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { json } from "../api.ts";
import { useSession } from "../queries.ts";
import { Button } from "../ui/button.tsx";
import { Dialog, useDialog } from "../ui/dialog.tsx";
import { Badge, Loaded } from "../ui/feedback.tsx";
import "./citations.css";

const LINES_AROUND = 5;
const FIRST_CITATIONS = 12;

const nameOf = ({ path, startLine, endLine }: Citation): string =>
  `${path}:${startLine}${endLine === startLine ? "" : `-${endLine}`}`;

export function Citations({ citations }: { citations: Citation[] }): ReactNode {
  const [open, setOpen, close] = useDialog<Citation>();
  const [isWhole, setWhole] = useState(false);
  const shown = citations.filter(
    ({ verified }, at) => isWhole || at < FIRST_CITATIONS || !verified,
  );
  return (
    <ul className="row small" aria-label="Citations">
      {shown.map((citation) => (
        <li key={nameOf(citation)}>
          <Button text={nameOf(citation)} className="quiet" onClick={() => setOpen(citation)} />
          {!citation.verified && <Badge tone="warn">Unverified</Badge>}
        </li>
      ))}
      {shown.length < citations.length && (
        <li>
          <Button text={`${citations.length - shown.length} more`} onClick={() => setWhole(true)} />
        </li>
      )}
      {open && (
        <li>
          <Excerpt {...open} onClose={close} />
        </li>
      )}
    </ul>
  );
}

function Excerpt({ onClose, ...citation }: Citation & { onClose(): void }): ReactNode {
  const { id, sessionApi } = useSession();
  const { path, startLine, endLine, verified } = citation;
  const offset = Math.max(1, startLine - LINES_AROUND);
  const limit = Math.max(startLine, endLine) + LINES_AROUND - offset + 1;
  const query = { name: path, offset: `${offset}`, limit: `${limit}` };
  const excerpt = useQuery({
    queryKey: [`files/${id}`, query],
    queryFn: () => json(sessionApi.excerpt.$get({ query })),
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
