import type { Finding, Trajectory, TrajectoryStats } from "@benchwork/atif-export";
import type { ReactNode } from "react";
import type { TrajectoryView } from "../../inspect.ts";
import { count } from "../format.ts";
import { Text } from "../ui/text.tsx";

const MAX_LISTED = 200;

export function dollars(cost: number): string {
  return `$${cost.toFixed(cost < 1 ? 4 : 2)}`;
}

/** `/steps/0/tool_calls/1/arguments` becomes `Step 1, tool call 2, arguments`. */
function sentenceOf({ pointer, message }: Finding): string {
  const place = pointer
    .replace(
      /\/(\w+?)(ies|s)?\/(\d+)(?=\/|$)/g,
      (_, name, ending, at) =>
        `/${name.replaceAll("_", " ")}${ending === "ies" ? "y" : ""} ${Number(at) + 1}`,
    )
    .slice(1)
    .replaceAll("/", ", ");
  return `In ${place || "the document"}: ${message}.`;
}

export function Summary({ view }: { view: TrajectoryView }): ReactNode {
  const { trajectory, stats, findings, warnings } = view;
  return (
    <>
      <Verdict view={view} />
      {findings.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <ul className="card findings small" tabIndex={0}>
          {findings.slice(0, MAX_LISTED).map((finding, at) => (
            <li key={at}>{sentenceOf(finding)}</li>
          ))}
          {findings.length > MAX_LISTED && <li>Only the first {MAX_LISTED} are listed.</li>}
        </ul>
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
      {stats && <Figures stats={stats} totals={trajectory?.final_metrics} />}
    </>
  );
}

interface FiguresProps {
  stats: TrajectoryStats;
  totals: Trajectory["final_metrics"];
}

/** The steps' sums, each beside the run's own total if that differs. Some logs have only that. */
function Figures({ stats, totals }: FiguresProps): ReactNode {
  const whole = (value: number): string => value.toLocaleString("en");
  const figure = (name: string, sum: number | null, total?: number | null, show = whole) => {
    const [value, stated] = [sum || (total ?? sum), total].map((n) => (n == null ? n : show(n)));
    return { name, value: value ?? "none stated", stated: stated === value ? undefined : stated };
  };
  const cost = stats.costUsd && stats.unpricedSteps > 0 ? "Cost, where stated" : "Cost";
  const figures = [
    figure("Steps", stats.steps),
    figure("Tool calls", stats.toolCalls),
    figure("Prompt tokens", stats.promptTokens, totals?.total_prompt_tokens),
    figure("Output tokens", stats.completionTokens, totals?.total_completion_tokens),
    figure(cost, stats.costUsd, totals?.total_cost_usd, dollars),
  ];
  return (
    <>
      <dl className="figures">
        {figures.map(({ name, value, stated }) => (
          <div key={name} className="card">
            <dt className="muted small">{name}</dt>
            <dd>{value}</dd>
            {stated && <dd className="stated">stated: {stated}</dd>}
          </div>
        ))}
      </dl>
      {figures.some(({ stated }) => stated) && (
        <p className="notice warn">
          The steps do not add up to the totals that this run states in final_metrics. The sums
          include subagents in the same file, and leave out copied context.
        </p>
      )}
    </>
  );
}

function Verdict({ view: { trajectory, findings, source } }: { view: TrajectoryView }): ReactNode {
  const found = count(findings.length, "problem");
  if (!trajectory) return <p className="notice bad">This is not valid ATIF. It has {found}:</p>;
  const subject = `This ${source} reads as valid ${trajectory.schema_version ?? "ATIF"}`;
  return findings.length > 0 ? (
    <p className="notice warn">{`${subject}, but stricter checks find ${found}:`}</p>
  ) : (
    <p className="notice good">{`${subject}, and passes the stricter checks.`}</p>
  );
}
