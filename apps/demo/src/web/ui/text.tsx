import { type ReactNode, useMemo, useState } from "react";
import stripAnsi from "strip-ansi";
import { count } from "../format.ts";
import { Button } from "./button.tsx";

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
  const text = useMemo(() => asOnTerminal(children), [children]);
  const hidden = isWhole ? 0 : text.length - FIRST_CHARACTERS;
  return (
    <>
      <pre className={className} tabIndex={mayScroll(text) ? 0 : undefined}>
        {hidden > 0 ? text.slice(0, FIRST_CHARACTERS) : text}
      </pre>
      {hidden > 0 && (
        <Button
          text={`Show ${count(hidden, "more character")}`}
          className="quiet"
          onClick={() => setWhole(true)}
        />
      )}
    </>
  );
}

/** No colour codes, and only the last state of a progress bar. */
function asOnTerminal(text: string): string {
  return stripAnsi(text)
    .split("\n")
    .map((line) => line.split("\r").findLast(Boolean) ?? "")
    .join("\n")
    .trimEnd();
}

function mayScroll(text: string): boolean {
  return text.length > 150 || text.split("\n").length > 8;
}
