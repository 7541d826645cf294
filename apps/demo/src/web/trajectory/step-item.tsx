import { type ReactNode, useEffect, useRef } from "react";
import { count } from "../format.ts";
import { Button } from "../ui/button.tsx";
import { Badge } from "../ui/feedback.tsx";
import { Text } from "../ui/text.tsx";
import { ToolCall } from "../ui/tool-call.tsx";
import { type Mark, TONES } from "./marks.ts";
import type { Row, Subagent } from "./rows.ts";
import { dollars } from "./summary.tsx";

const SNIPPET_MARGIN = 70;

interface StepItemProps {
  row: Row;
  /** Set on the step that was jumped to. Each jump makes a new object. */
  jump: object | undefined;
  search: RegExp | undefined;
  /** Given while the list is filtered: shows this step among its neighbours. */
  onReveal: (() => void) | undefined;
  open: ReadonlySet<Subagent>;
  onToggle(subagent: Subagent): void;
}

export function StepItem(props: StepItemProps): ReactNode {
  const { row, jump, search, onReveal, open, onToggle } = props;
  const { step, inside, kinds } = row;
  const item = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (jump) item.current?.scrollIntoView();
  }, [jump]);
  const time = new Date(step.timestamp ?? Number.NaN);
  const toggles = (subagents: Subagent[], label: string): ReactNode =>
    subagents.map((subagent, at) => (
      <Button
        key={at}
        text={`${label} ${summaryOf(subagent)}`}
        className="quiet"
        aria-expanded={open.has(subagent)}
        onClick={() => onToggle(subagent)}
      />
    ));

  return (
    <li
      ref={item}
      className={[step.source, ...kinds].join(" ")}
      style={{ marginLeft: `${0.35 + 1.1 * Math.min(inside.length, 4)}rem` }}
      aria-current={jump ? "step" : undefined}
    >
      <div className="row small muted">
        <Badge tone={step.source === "agent" ? "accent" : ""}>
          {step.step_id} {step.source}
        </Badge>
        <Marks marks={row.marks} />
        <span>{factsOf(row).join(" · ")}</span>
        {onReveal && <Button text="Show in context" className="quiet" onClick={onReveal} />}
        {!Number.isNaN(time.getTime()) && (
          <time className="push" title={time.toLocaleString()}>
            {time.toLocaleTimeString()}
          </time>
        )}
      </div>
      {search && <Snippet text={row.text} search={search} />}
      {step.reasoning_content && <ToolCall name="reasoning" output={step.reasoning_content} />}
      {row.message && <Text>{row.message}</Text>}
      {row.error && <Text className="reason">{row.error}</Text>}
      {row.calls.map((call, at) => (
        <div key={at}>
          <ToolCall {...call} opener={call.marks.some(({ kind }) => kind === "failed") && jump}>
            <Marks marks={call.marks} />
          </ToolCall>
          {toggles(call.subagents, "Subagent")}
        </div>
      ))}
      {toggles(row.strays, "No call names subagent")}
    </li>
  );
}

const summaryOf = ({ name, steps, failures }: Subagent): string =>
  `${name}: ${count(steps, "step")}${failures > 0 ? `, ${count(failures, "failure")}` : ""}`;

function factsOf({ step, inside }: Row): string[] {
  const { metrics, extra } = step;
  const tokens = (metrics?.prompt_tokens ?? 0) + (metrics?.completion_tokens ?? 0);
  return [
    inside.length > 0 && `subagent ${inside.at(-1)?.name}`,
    step.model_name ?? extra?.answered_by ?? (step.llm_call_count === 0 && "no model ran"),
    typeof extra?.branch === "string" && `branch ${extra.branch}`,
    tokens > 0 && count(tokens, "token"),
    metrics?.cost_usd != null && dollars(metrics.cost_usd),
  ].filter((fact) => typeof fact === "string");
}

function Marks({ marks }: { marks: Mark[] }): ReactNode {
  return marks.map(({ kind, text }, at) => (
    <Badge key={at} tone={TONES[kind]}>
      {text}
    </Badge>
  ));
}

/** The first match with the words around it, since it may be deep inside a closed call. */
function Snippet({ text, search }: { text: string; search: RegExp }): ReactNode {
  const match = search.exec(text);
  if (!match) return null;
  const end = match.index + match[0].length;
  return (
    <p className="small muted">
      …{text.slice(Math.max(0, match.index - SNIPPET_MARGIN), match.index)}
      <mark>{match[0]}</mark>
      {text.slice(end, end + SNIPPET_MARGIN)}…
    </p>
  );
}
