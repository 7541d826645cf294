import type { Step, Trajectory } from "@benchwork/atif-export";
import { type ReactNode, useState } from "react";
import { count } from "../format.ts";
import { Badge } from "../ui/feedback.tsx";
import { Text } from "../ui/text.tsx";
import { ToolCall } from "../ui/tool-call.tsx";
import { dollars } from "./summary.tsx";

const STEPS_PER_PAGE = 200;

export function Timeline({ trajectory }: { trajectory: Trajectory }): ReactNode {
  const [shown, setShown] = useState(STEPS_PER_PAGE);
  const { steps } = trajectory;
  const subagents = trajectory.subagent_trajectories as Trajectory[] | null | undefined;
  return (
    <>
      <ol className="timeline">
        {steps.slice(0, shown).map((step) => (
          <StepItem key={step.step_id} step={step} />
        ))}
      </ol>
      {shown < steps.length && (
        <button type="button" onClick={() => setShown(shown + STEPS_PER_PAGE)}>
          Show more steps ({count(steps.length - shown, "step")} below)
        </button>
      )}
      {subagents?.map((subagent) => (
        <details key={subagent.trajectory_id} className="card">
          <summary>
            Subagent {subagent.agent.name}: {count(subagent.steps.length, "step")}
          </summary>
          <Timeline trajectory={subagent} />
        </details>
      ))}
    </>
  );
}

function StepItem({ step }: { step: Step }): ReactNode {
  const { source, metrics, extra } = step;
  const results = step.observation?.results ?? [];
  const outputOf = (callId: string | null): string =>
    results
      .filter((result) => (result.source_call_id ?? null) === callId)
      .map((result) => textOf(result.content))
      .join("\n");
  const tokens = (metrics?.prompt_tokens ?? 0) + (metrics?.completion_tokens ?? 0);
  const facts = [
    step.model_name ?? extra?.answered_by ?? (step.llm_call_count === 0 && "no model ran"),
    typeof extra?.branch === "string" && `branch ${extra.branch}`,
    tokens > 0 && count(tokens, "token"),
    metrics?.cost_usd != null && dollars(metrics.cost_usd),
  ].filter((fact) => typeof fact === "string");
  const time = new Date(step.timestamp ?? Number.NaN);
  const [message, observation] = [textOf(step.message), outputOf(null)];

  return (
    <li className={source}>
      <div className="row small muted">
        <Badge tone={source === "agent" ? "accent" : source === "system" ? "warn" : ""}>
          {step.step_id} {source}
        </Badge>
        <span>{facts.join(" · ")}</span>
        {!Number.isNaN(time.getTime()) && <time className="push">{time.toLocaleTimeString()}</time>}
      </div>
      {step.reasoning_content && <ToolCall name="reasoning" input={step.reasoning_content} />}
      {step.tool_calls?.map((call, at) => (
        <ToolCall
          key={at}
          name={call.function_name}
          input={JSON.stringify(call.arguments)}
          output={outputOf(call.tool_call_id)}
        />
      ))}
      {message && <Text>{message}</Text>}
      {observation && <Text className="muted">{observation}</Text>}
    </li>
  );
}

/** Media is named and never fetched, since a file could point anywhere. */
function textOf(content: Step["message"] | null | undefined): string {
  if (!Array.isArray(content)) return content ?? "";
  return content
    .map((part) => (part.type === "text" ? part.text : `[${part.type}: ${part.source.path}]`))
    .join("\n");
}
