import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { DEFAULT_BUDGET, MAX_QUESTION_LENGTH } from "../../limits.ts";
import type { AgentView, Budget } from "../../sessions/agent.ts";
import { json, sessionApi } from "../api.ts";
import { count } from "../format.ts";
import { onFields, useAction } from "../ui/action.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Failure } from "../ui/feedback.tsx";
import { useKept } from "../ui/kept.ts";
import { ConnectDialog } from "./connect-dialog.tsx";

interface AgentPanelProps {
  id: string;
  isSandboxed: boolean;
  onStart(): void;
}

/** The agent's controls. What is said in the conversation stands in the notebook. */
export function AgentPanel({ id, isSandboxed, onStart }: AgentPanelProps): ReactNode {
  const param = { id };
  const { data: agent } = useQuery({
    queryKey: [`notebook/${id}`, "agent"],
    queryFn: () => json<AgentView>(sessionApi.agent.$get({ param })),
  });
  const { mutate, error } = useAction();
  const [budget, setBudget] = useKept<Budget>(`budget/${id}`, DEFAULT_BUDGET);
  const [dialog, setDialog] = useState<"connect" | "take-back">();
  if (!agent) return null;
  const { model, obstacle, trustsAgents, wouldLose, task } = agent;
  const close = (): void => setDialog(undefined);
  const button = (text: string, work: () => Promise<unknown>, className?: string): ReactNode => (
    <button type="button" className={className} onClick={() => mutate(work)}>
      {text}
    </button>
  );
  const sandbox = (isSandboxed: boolean) => (): Promise<unknown> =>
    sessionApi.sandbox.$put({ param, json: { isSandboxed } });
  const takeBack = (): Promise<unknown> => {
    close();
    return sessionApi.agent["take-back"].$post({ param });
  };
  const retry = (): Promise<void> =>
    sessionApi.agent.retry.$post({ param, json: budget }).then(onStart);
  const isUnfinished = task && !["running", "done", "taken-back"].includes(task.state);

  return (
    <section className="card stack" aria-label="Agent">
      <div className="row">
        <h2>Agent</h2>
        <button type="button" className="quiet push" onClick={() => setDialog("connect")}>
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
          <span>{obstacle} Let agents run cells here with all of my rights.</span>
        </label>
      )}
      {task && (
        <div className={`notice agent-task small ${isUnfinished ? "warn" : ""}`} role="status">
          <strong title={task.text}>{task.text}</strong>
          <span>{task.report}</span>
          <div className="row">
            {task.state === "running" &&
              button("Stop", () => sessionApi.agent.stop.$post({ param }))}
            {isUnfinished && model && button("Retry", retry)}
            {(isUnfinished || task.state === "done") &&
              button(
                "Take back its turn",
                task.ownSince ? async () => setDialog("take-back") : takeBack,
              )}
          </div>
        </div>
      )}
      {wouldLose && (
        <div className="notice agent-task warn small" role="alert">
          <span>An agent's cell was refused. {wouldLose} A replay can rebuild them there.</span>
          {button("Enter the sandbox without the variables", sandbox(true))}
        </div>
      )}
      {model ? (
        <TaskForm {...{ id, model, task, budget, setBudget, onStart }} />
      ) : (
        <p className="muted small">
          Start the demo with <code>--model</code> to give tasks here.
        </p>
      )}
      {isSandboxed && (
        <p className="muted small">
          All cells of this session now run in the sandbox, without network.{" "}
          {button("Leave it, and lose the variables", sandbox(false), "quiet")}
        </p>
      )}
      <Failure error={error} />
      {dialog === "connect" && <ConnectDialog id={id} onClose={close} />}
      {dialog === "take-back" && task && (
        <Dialog
          title="Take back your own work too?"
          onClose={close}
          confirm={{ "Take back both": () => mutate(takeBack) }}
        >
          <p>
            You have added {count(task.ownSince, "cell")} since this task began. That work is set
            aside with the agent's, and Undo revert brings both back. Files that you uploaded stay.
          </p>
        </Dialog>
      )}
    </section>
  );
}

interface TaskFormProps extends Pick<AgentView, "task"> {
  id: string;
  model: string;
  budget: Budget;
  setBudget(budget: Budget): void;
  onStart(): void;
}

function TaskForm({ id, model, task, budget, setBudget, onStart }: TaskFormProps): ReactNode {
  const [text, setText] = useKept(`task/${id}`, "");
  const { mutate, error, isPending } = useAction();
  const start = onFields(() =>
    mutate(async () => {
      await sessionApi.agent.task.$post({ param: { id }, json: { text, ...budget } });
      setText("");
      onStart();
    }),
  );
  const limit = (name: keyof Budget, label: string): ReactNode => (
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
        placeholder={
          task
            ? "Reply, or give the next task"
            : `A task for ${model}, which will see your cells and files`
        }
        required
        rows={2}
        maxLength={MAX_QUESTION_LENGTH}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <div className="budget muted small">
        {limit("maxSteps", "Most steps")}
        {limit("maxTokens", "Most tokens")}
        <button type="submit" className="primary" disabled={isPending || task?.state === "running"}>
          Send
        </button>
      </div>
      <Failure error={error} />
    </form>
  );
}
