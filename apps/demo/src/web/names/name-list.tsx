import { type ReactNode, useState } from "react";
import { saveBlob } from "../api.ts";
import { useAction } from "../ui/action.ts";
import { Button } from "../ui/button.tsx";
import { Failure } from "../ui/feedback.tsx";
import type { WorkProps } from "./work.ts";

interface ListProps {
  label: string;
  names: string[];
}

/** Pressing a name keeps it, and pressing it again lets it go. */
export function NameList({ label, names, work, change }: ListProps & WorkProps): ReactNode {
  const kept = new Set(work.kept);
  const toggle = (name: string): void =>
    change(({ kept }) => ({
      kept: kept.includes(name) ? kept.filter((other) => other !== name) : [...kept, name],
    }));
  return (
    names.length > 0 && (
      <ul className="name-list" aria-label={label}>
        {[...new Set(names)].map((name) => (
          <li key={name}>
            <Button text={name} aria-pressed={kept.has(name)} onClick={() => toggle(name)} />
          </li>
        ))}
      </ul>
    )
  );
}

export function TakeAway({ label, names }: ListProps): ReactNode {
  const { doing, error } = useAction();
  const [copied, setCopied] = useState("");
  const text = `${names.join("\n")}\n`;
  const copy = doing(() => navigator.clipboard.writeText(text).then(() => setCopied(text)));
  const download = (): void => saveBlob(`${label}.txt`, new Blob([text]));
  return (
    <>
      <Button
        text={copied === text ? "Copied" : "Copy"}
        disabled={names.length === 0}
        onClick={copy}
      />
      <Button text="Download" disabled={names.length === 0} onClick={download} />
      <Failure error={error} />
    </>
  );
}
