import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { AgentView } from "../../agent/tasks.ts";
import { DEFAULT_BUDGET, MAX_QUESTION_LENGTH } from "../../limits.ts";
import { json, sessionApi } from "../api.ts";
import { onFields, useAction } from "../ui/action.ts";
import { Failure } from "../ui/feedback.tsx";
import { useKept } from "../ui/kept.ts";
import { ConnectDialog } from "./connect-dialog.tsx";

interface AgentPanelProps {
  id: string;
  isSandboxed: boolean;
  onStart(): void;
}

export function AgentPanel({ id, isSandboxed, onStart }: AgentPanelProps): ReactNode {
  const param = { id };
  const { data: agent } = useQuery({
    queryKey: [`notebook/${id}`, "agent"],
    queryFn: () => json<AgentView>(sessionApi.agent.$get({ param })),
  });
  const { mutate, error } = useAction();
  const [isConnecting, setConnecting] = useState(false);
  if (!agent) return null;
  const { model, obstacle, trustsAgents, task } = agent;
  const button = (text: string, work: () => Promise<unknown>, className?: string): ReactNode => (
    <button type="button" className={className} onClick={() => mutate(work)}>
      {text}
    </button>
  );
  const isTroubled = task && ["failed", "budget", "cut-off"].includes(task.state);

  return (
    <section className="card stack" aria-label="Agent">
      <div className="row">
        <h2>Agent</h2>
        <button type="button" className="quiet push" onClick={() => setConnecting(true)}>
          Connect your own
        </button>
      </div>
      {obstacle && (
        <label className="notice warn small">
          <input
            type="checkbox"
            checked={trustsAgents}
            onChange={() =>
              mutate(() =>
                sessionApi.agent.trust.$put({ param, json: { trustsAgents: !trustsAgents } }),
              )
            }
          />
          <span>
            There is no sandbox. {obstacle} Let agents run cells here with all of my rights.
          </span>
        </label>
      )}
      {task && (
        <div className={`notice agent-task small ${isTroubled ? "warn" : ""}`} role="status">
          <strong title={task.text}>{task.text}</strong>
          <span>{task.report}</span>
          {task.state === "running"
            ? button("Stop", () => sessionApi.agent.stop.$post({ param }))
            : task.state !== "taken-back" &&
              button("Take back its turn", () => sessionApi.agent["take-back"].$post({ param }))}
        </div>
      )}
      {model ? (
        task?.state !== "running" && <TaskForm id={id} model={model} onStart={onStart} />
      ) : (
        <p className="muted small">
          Start the demo with <code>--model</code> to give tasks here.
        </p>
      )}
      {isSandboxed && (
        <p className="muted small">
          All cells of this session now run in the sandbox, without network.{" "}
          {button(
            "Leave it, and lose the variables",
            () => sessionApi.sandbox.$delete({ param }),
            "quiet",
          )}
        </p>
      )}
      <Failure error={error} />
      {isConnecting && <ConnectDialog id={id} onClose={() => setConnecting(false)} />}
    </section>
  );
}

function TaskForm({
  id,
  model,
  onStart,
}: {
  id: string;
  model: string;
  onStart(): void;
}): ReactNode {
  const [text, setText] = useKept(`task/${id}`, "");
  const [budget, setBudget] = useKept(`budget/${id}`, DEFAULT_BUDGET);
  const { mutate, error, isPending } = useAction();
  const start = onFields(() =>
    mutate(async () => {
      await sessionApi.agent.task.$post({ param: { id }, json: { text, ...budget } });
      setText("");
      onStart();
    }),
  );
  const limit = (name: keyof typeof budget, label: string): ReactNode => (
    <label>
      {label}
      <input
        type="number"
        min={1}
        required
        defaultValue={budget[name]}
        onChange={({ target }) => setBudget({ ...budget, [name]: Number(target.value) })}
      />
    </label>
  );
  return (
    <form className="stack" onSubmit={start}>
      <textarea
        aria-label="Task"
        placeholder={`A task for ${model}, which will see your cells and files`}
        required
        rows={3}
        maxLength={MAX_QUESTION_LENGTH}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <div className="budget muted small">
        {limit("maxSteps", "Most steps")}
        {limit("maxTokens", "Most tokens")}
        <button type="submit" className="primary" disabled={isPending}>
          Start
        </button>
      </div>
      <Failure error={error} />
    </form>
  );
}
