import type { NotebookRuntimeBinding } from "@benchwork/runtime-registry";
import type { ReactNode } from "react";
import type { Runtime, Task } from "../../runtimes.ts";
import { api } from "../api.ts";
import { count, shortLabel } from "../format.ts";
import { useSession } from "../queries.ts";
import { useAction } from "../ui/action.ts";
import { Button } from "../ui/button.tsx";
import { Dialog, useDialog } from "../ui/dialog.tsx";
import { Badge, Failure } from "../ui/feedback.tsx";
import { PackagesDialog } from "./packages-dialog.tsx";
import { RestartOffer } from "./restart-offer.tsx";
import { TaskStatus } from "./task-status.tsx";

interface RuntimeCardProps {
  runtime: Runtime;
  /** The session's binding for this runtime's language. */
  binding: NotebookRuntimeBinding | undefined;
  /** The changes to this runtime, newest first. */
  tasks: Task[];
}

export function RuntimeCard({ runtime, binding, tasks }: RuntimeCardProps): ReactNode {
  const { id: sessionId, sessionApi } = useSession();
  const { envId, language, label, enabled, runnable, usage } = runtime;
  const [dialog, setDialog, close] = useDialog<"packages" | "switch" | "disable" | "remove">();
  const { doing, isPending, error } = useAction();

  const json = { runtime: envId, label: shortLabel(label) };
  const isManaged = runtime.provenance !== "user-own";
  const isRemote = runtime.kind === "remote";
  const isBound = binding?.runtimeId === envId && (binding.status ?? "active") === "active";
  const sessions = usage.running + usage.idle + usage.dormant;
  const replaced = binding?.runtimeId === envId ? undefined : binding;
  const disable = (force: boolean): (() => void) =>
    doing(() => api.runtimes.disable.$post({ json: { ...json, force } }));
  const enable = doing(() => api.runtimes.enable.$post({ json }));
  const repair = doing(() => api.runtimes.repair.$post({ json }));
  const remove = doing(() => api.runtimes.remove.$post({ json }));
  const bind = doing(() => sessionApi.runtime.$put({ json: { language, runtimeId: envId } }));
  // A runtime shows as enabled while its check still runs, and a press would be dropped.
  const canBind =
    enabled && runnable && sessionId && !isBound && !isPending && !runtime.repairRequired;
  const status = (
    <>
      <TaskStatus tasks={tasks} />
      {tasks.some(({ needsRestart }) => needsRestart) && (
        <RestartOffer isBound={isBound} language={language} />
      )}
    </>
  );

  return (
    <li className={`card stack ${isBound ? "chosen" : ""}`} aria-label={label}>
      <div>
        <h3>{shortLabel(label)}</h3>
        <code className="muted small">{runtime.interpreterPath}</code>
      </div>
      <div className="row">
        <Badge tone={enabled ? "good" : ""}>{enabled ? "Enabled" : "Not enabled"}</Badge>
        <Badge>{isManaged ? "managed" : runtime.kind}</Badge>
        {enabled && runtime.installAuthorized && <Badge tone="warn">Installs allowed</Badge>}
        {runtime.repairRequired && <Badge tone="bad">Needs repair</Badge>}
        {isBound && <Badge tone="accent">Used by this session</Badge>}
        {sessions > 0 && <span className="muted small">{count(sessions, "session")}</span>}
      </div>
      {isRemote && (
        <p className="muted small">
          Cells run on the server, with its packages. There is no sandbox, and going back needs a
          replay.
        </p>
      )}
      {!runnable && <p className="notice bad">{runtime.detail}</p>}
      <div className="row">
        {/* One slot for both, so that the keyboard's focus stays when the state flips. */}
        {enabled ? (
          <Button text="Disable" onClick={() => setDialog("disable")} />
        ) : (
          runnable && <Button text="Enable" onClick={enable} />
        )}
        {canBind && replaced && <Button text="Switch to it" onClick={() => setDialog("switch")} />}
        {canBind && !replaced && <Button text="Use it" className="primary" onClick={bind} />}
        {!isRemote && <Button text="Packages" onClick={() => setDialog("packages")} />}
        {(runtime.repairRequired || (isManaged && !runnable)) && (
          <Button text="Repair" className="primary" onClick={repair} />
        )}
        {runtime.provenance === "agent-created" && (
          <Button text="Remove" onClick={() => setDialog("remove")} />
        )}
      </div>
      <Failure error={error} />
      {dialog === "packages" ? (
        <PackagesDialog runtime={runtime} tasks={tasks} onClose={close}>
          {status}
        </PackagesDialog>
      ) : (
        status
      )}
      {dialog === "switch" && (
        <Dialog
          title={`Switch to ${shortLabel(label)}?`}
          onClose={close}
          confirm={{ Switch: bind }}
        >
          <p>
            The session's variables on {replaced?.label} are lost, and a running cell is cancelled.
            A replay can run its cells again.
          </p>
        </Dialog>
      )}
      {dialog === "disable" && (
        <Dialog
          title={`Disable ${shortLabel(label)}?`}
          onClose={close}
          confirm={{
            ...(usage.running > 0 && { "Stop cells and disable": disable(true) }),
            Disable: disable(false),
          }}
        >
          <p>
            This affects <strong>{count(sessions, "session")}</strong>
            {sessions > 0 &&
              `: ${usage.running} running a cell, ${usage.idle} idle and ${usage.dormant} without a kernel. A running cell may finish; then the variables are lost`}
            .
          </p>
        </Dialog>
      )}
      {dialog === "remove" && (
        <Dialog title={`Remove ${label}?`} onClose={close} confirm={{ Remove: remove }}>
          <p>This deletes the environment and its packages from the disk.</p>
        </Dialog>
      )}
    </li>
  );
}
