import type { ReactNode } from "react";
import type { TrajectoryView } from "../../inspect.ts";
import { count } from "../format.ts";
import { Text } from "../ui/text.tsx";

export function dollars(cost: number): string {
  return `$${cost.toFixed(cost < 1 ? 4 : 2)}`;
}

export function Summary({ view }: { view: TrajectoryView }): ReactNode {
  const { stats, findings, findingCount, warnings } = view;
  // Some logs state usage only for the whole run.
  const totals = view.trajectory?.final_metrics;
  const cost = stats?.costUsd ?? totals?.total_cost_usd;
  const figures = stats && {
    Steps: stats.steps,
    "Tool calls": stats.toolCalls,
    "Prompt tokens": stats.promptTokens || (totals?.total_prompt_tokens ?? 0),
    "Output tokens": stats.completionTokens || (totals?.total_completion_tokens ?? 0),
    Cost: cost == null ? "none stated" : dollars(cost),
  };
  return (
    <>
      <Verdict view={view} />
      {findings.length > 0 && (
        <Text className="card">
          {findings
            .map(({ rule, pointer, message }) => `${rule} ${pointer || "/"}: ${message}`)
            .join("\n")}
        </Text>
      )}
      {findingCount > findings.length && (
        <p className="muted small">Only the first {findings.length} findings are listed.</p>
      )}
      {warnings.length > 0 && (
        <details className="card" open={warnings.length <= 5}>
          <summary>Parts were cut or skipped</summary>
          <Text>
            {warnings
              .map(({ file, line, message }) =>
                [file, line && `Line ${line}`, message].filter(Boolean).join(": "),
              )
              .join("\n")}
          </Text>
        </details>
      )}
      {figures && (
        <dl className="figures">
          {Object.entries(figures).map(([name, value]) => (
            <div key={name} className="card">
              <dt className="muted small">{name}</dt>
              <dd>{value.toLocaleString("en")}</dd>
            </div>
          ))}
        </dl>
      )}
    </>
  );
}

function Verdict({
  view: { trajectory, findingCount, source },
}: {
  view: TrajectoryView;
}): ReactNode {
  const found = count(findingCount, "finding");
  if (!trajectory) return <p className="notice bad">This is not valid ATIF: {found}.</p>;
  const subject = `This ${source} reads as valid ${trajectory.schema_version ?? "ATIF"}`;
  return findingCount > 0 ? (
    <p className="notice warn">{`${subject}, but strict mode has ${found}.`}</p>
  ) : (
    <p className="notice good">{`${subject}, and passes strict mode.`}</p>
  );
}
