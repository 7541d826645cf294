import type { ReactNode } from "react";
import type { Task } from "../../runtimes.ts";
import { api } from "../api.ts";
import { useAction } from "../ui/action.ts";
import { Button } from "../ui/button.tsx";
import { Failure, Loading } from "../ui/feedback.tsx";
import { Text } from "../ui/text.tsx";

/** Shows the tasks that still run, or else how the newest ended. `tasks` has the newest first. */
export function TaskStatus({ tasks }: { tasks: Task[] }): ReactNode {
  const running = tasks.filter(({ state }) => state === "running");
  if (running.length > 0) return running.map((task) => <Progress key={task.id} task={task} />);
  return tasks[0] && <Outcome task={tasks[0]} />;
}

function Progress({ task: { id, action, title, message } }: { task: Task }): ReactNode {
  const { doing, error } = useAction();
  const cancel = doing(() => api.runtimes.cancel.$post({ json: { task: id } }));
  return (
    <div className="task">
      <div className="row nowrap">
        <Loading>{action === "create" ? `${title}: ${message}` : message}</Loading>
        {action !== "remove" && <Button text="Cancel" className="push" onClick={cancel} />}
      </div>
      <Failure error={error} />
    </div>
  );
}

function Outcome({ task }: { task: Task }): ReactNode {
  const { state, isCancelled, message, log, runtime = "", dependents } = task;
  const { doing, error } = useAction();
  const packages = [...(task.packages ?? []), ...(dependents ?? [])];
  const uninstall = doing(() => api.runtimes.uninstall.$post({ json: { runtime, packages } }));
  const tone = state === "done" ? "good" : isCancelled || dependents ? "warn" : "bad";
  return (
    <div className="task">
      <p className={`notice ${tone}`} role="status">
        <span>{message}</span>
        {dependents && <Button text={`Uninstall all ${packages.length}`} onClick={uninstall} />}
      </p>
      <Failure error={error} />
      {log && (
        <details>
          <summary className="small muted">Log</summary>
          <Text>{log}</Text>
        </details>
      )}
    </div>
  );
}
