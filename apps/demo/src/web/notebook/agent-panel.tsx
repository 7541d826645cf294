import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { DEFAULT_BUDGET, MAX_QUESTION_LENGTH } from "../../limits.ts";
import type { AgentView, Budget } from "../../sessions/agent.ts";
import { json } from "../api.ts";
import { count } from "../format.ts";
import { useSession } from "../queries.ts";
import { onFields, useAction } from "../ui/action.ts";
import { Button } from "../ui/button.tsx";
import { Dialog, useDialog } from "../ui/dialog.tsx";
import { Failure } from "../ui/feedback.tsx";
import { useKept } from "../ui/kept.ts";
import { ConnectDialog } from "./connect-dialog.tsx";

interface AgentPanelProps {
  isSandboxed: boolean;
  onStart(): void;
}

/** The agent's controls. What is said in the conversation stands in the notebook. */
export function AgentPanel({ isSandboxed, onStart }: AgentPanelProps): ReactNode {
  const { id, sessionApi } = useSession();
  const { data: agent } = useQuery({
    queryKey: [`notebook/${id}`, "agent"],
    queryFn: () => json(sessionApi.agent.$get()),
  });
  const { doing, error } = useAction();
  const [budget, setBudget] = useKept<Budget>(`budget/${id}`, DEFAULT_BUDGET);
  const [dialog, setDialog, close] = useDialog<"connect" | "take-back">();
  if (!agent) return null;
  const { model, obstacle, trustsAgents, wouldLose, task } = agent;
  const sandbox = (isSandboxed: boolean): (() => void) =>
    doing(() => sessionApi.sandbox.$put({ json: { isSandboxed } }));
  const trust = doing(() => sessionApi.agent.trust.$put({ json: { trustsAgents: !trustsAgents } }));
  const takeBack = doing(() => sessionApi.agent["take-back"].$post());
  const retry = (): Promise<void> => sessionApi.agent.retry.$post({ json: budget }).then(onStart);
  const isUnfinished = task && !["running", "done", "taken-back"].includes(task.state);

  return (
    <section className="card stack" aria-label="Agent">
      <div className="row">
        <h2>Agent</h2>
        <Button
          text="Connect your own"
          className="quiet push"
          onClick={() => setDialog("connect")}
        />
      </div>
      {obstacle && (
        <label className="notice warn small">
          <input type="checkbox" checked={trustsAgents} onChange={trust} />
          <span>{obstacle} Let agents run cells here with all of my rights.</span>
        </label>
      )}
      {task && (
        <div className={`notice agent-task small ${isUnfinished ? "warn" : ""}`} role="status">
          <strong title={task.text}>{task.text}</strong>
          <span>{task.report}</span>
          <div className="row">
            {task.state === "running" && (
              <Button text="Stop" onClick={doing(() => sessionApi.agent.stop.$post())} />
            )}
            {isUnfinished && model && <Button text="Retry" onClick={doing(retry)} />}
            {(isUnfinished || task.state === "done") && (
              <Button
                text="Take back its turn"
                onClick={task.ownSince ? () => setDialog("take-back") : takeBack}
              />
            )}
          </div>
        </div>
      )}
      {wouldLose && (
        <div className="notice agent-task warn small" role="alert">
          <span>An agent's cell was refused. {wouldLose} A replay can rebuild them there.</span>
          <Button text="Enter the sandbox without the variables" onClick={sandbox(true)} />
        </div>
      )}
      {model ? (
        <TaskForm {...{ model, task, budget, setBudget, onStart }} />
      ) : (
        <p className="muted small">
          Start the demo with <code>--model</code> to give tasks here.
        </p>
      )}
      {isSandboxed && (
        <p className="muted small">
          All cells of this session now run in the sandbox, without network.{" "}
          <Button
            text="Leave it, and lose the variables"
            className="quiet"
            onClick={sandbox(false)}
          />
        </p>
      )}
      <Failure error={error} />
      {dialog === "connect" && <ConnectDialog onClose={close} />}
      {dialog === "take-back" && task && (
        <Dialog
          title="Take back your own work too?"
          onClose={close}
          confirm={{ "Take back both": takeBack }}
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
  model: string;
  budget: Budget;
  setBudget(budget: Budget): void;
  onStart(): void;
}

function TaskForm({ model, task, budget, setBudget, onStart }: TaskFormProps): ReactNode {
  const { id, sessionApi } = useSession();
  const [text, setText] = useKept(`task/${id}`, "");
  const { mutate, error, isPending } = useAction();
  const start = onFields(() =>
    mutate(async () => {
      await sessionApi.agent.task.$post({ json: { text, ...budget } });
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
        <Button
          text="Send"
          type="submit"
          className="primary"
          disabled={isPending || task?.state === "running"}
        />
      </div>
      <Failure error={error} />
    </form>
  );
}
