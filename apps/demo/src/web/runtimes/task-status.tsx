import type { ReactNode } from "react";
import type { Task } from "../../runtimes.ts";
import { api } from "../api.ts";
import { useAction } from "../ui/action.ts";
import { Failure, Loading } from "../ui/feedback.tsx";
import { Text } from "../ui/text.tsx";

/** Shows the tasks that still run, or else how the newest ended. `tasks` has the newest first. */
export function TaskStatus({ tasks }: { tasks: Task[] }): ReactNode {
  const running = tasks.filter(({ state }) => state === "running");
  if (running.length > 0) return running.map((task) => <Progress key={task.id} task={task} />);
  return tasks[0] && <Outcome task={tasks[0]} />;
}

function Progress({ task: { id, action, title, message } }: { task: Task }): ReactNode {
  const { mutate, error } = useAction();
  return (
    <div className="task">
      <div className="row nowrap">
        <Loading>{action === "create" ? `${title}: ${message}` : message}</Loading>
        {action !== "remove" && (
          <button
            type="button"
            className="push"
            onClick={() => mutate(() => api.runtimes.cancel.$post({ json: { task: id } }))}
          >
            Cancel
          </button>
        )}
      </div>
      <Failure error={error} />
    </div>
  );
}

function Outcome({ task }: { task: Task }): ReactNode {
  const { state, isCancelled, message, sources, log, runtime = "", dependents } = task;
  const { mutate, error } = useAction();
  const packages = [...(task.packages ?? []), ...(dependents ?? [])];
  const tone = state === "done" ? "good" : isCancelled || dependents ? "warn" : "bad";
  const details = [...sources.map(({ location }) => `Source: ${location}`), log].join("\n").trim();
  return (
    <div className="task">
      <p className={`notice ${tone}`} role="status">
        <span>{message}</span>
        {dependents && (
          <button
            type="button"
            onClick={() =>
              mutate(() => api.runtimes.uninstall.$post({ json: { runtime, packages } }))
            }
          >
            Uninstall all {packages.length}
          </button>
        )}
      </p>
      <Failure error={error} />
      {details && (
        <details>
          <summary className="small muted">Log</summary>
          <Text>{details}</Text>
        </details>
      )}
    </div>
  );
}
