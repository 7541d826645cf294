import { type ReactNode, useState } from "react";
import stripAnsi from "strip-ansi";
import { count } from "../format.ts";

const FIRST_CHARACTERS = 20_000;

/** Someone else's text, as text. Very long text is cut until asked for, to keep the page quick. */
export function Text({
  className = "",
  children,
}: {
  className?: string;
  children: string;
}): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const hidden = isWhole ? 0 : children.length - FIRST_CHARACTERS;
  return (
    <>
      <pre className={className} tabIndex={mayScroll(children) ? 0 : undefined}>
        {stripAnsi(hidden > 0 ? children.slice(0, FIRST_CHARACTERS) : children).trimEnd()}
      </pre>
      {hidden > 0 && (
        <button type="button" className="quiet" onClick={() => setWhole(true)}>
          Show {count(hidden, "more character")}
        </button>
      )}
    </>
  );
}

function mayScroll(text: string): boolean {
  return text.length > 500 || text.split("\n").length > 15;
}
