import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { Runtime, Task } from "../../runtimes.ts";
import { api, json } from "../api.ts";
import { count, shortLabel } from "../format.ts";
import { onFields, useAction } from "../ui/action.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Failure, Loaded } from "../ui/feedback.tsx";
import { PackageField } from "./package-field.tsx";
import { SourceList } from "./source-list.tsx";

interface PackagesDialogProps {
  runtime: Runtime;
  tasks: Task[];
  onClose(): void;
  /** How the latest change went. */
  children: ReactNode;
}

export function PackagesDialog(props: PackagesDialogProps): ReactNode {
  const { runtime, tasks, onClose, children } = props;
  const { envId, enabled, installAuthorized, provenance } = runtime;
  const action = useAction();
  const isBusy = tasks.some(({ state }) => state === "running");
  const change = (verb: "install" | "uninstall", packages: string): void => {
    if (isBusy) return;
    action.mutate(() => api.runtimes[verb].$post({ json: { runtime: envId, packages } }));
  };
  const mayUninstall = enabled && provenance !== "user-own";
  return (
    <Dialog title={`Packages of ${shortLabel(runtime.label)}`} closeLabel="Close" onClose={onClose}>
      <PackageRows
        runtime={envId}
        isBusy={isBusy}
        onUninstall={mayUninstall ? (name) => change("uninstall", name) : undefined}
      />
      {enabled && installAuthorized && (
        <form
          className="row nowrap"
          onSubmit={onFields((field) => change("install", field("packages")))}
        >
          <PackageField
            aria-label="Packages to install"
            placeholder="numpy, pandas >= 2, or a requirements file's lines"
            required
          />
          <Button text="Install" type="submit" className="primary" disabled={isBusy} />
        </form>
      )}
      <Failure error={action.error} />
      {children}
      {enabled && <SourceList runtime={envId} />}
      {enabled && provenance === "user-own" && <Consent runtime={runtime} />}
      {!enabled && <p className="muted">Enable this runtime before installing into it.</p>}
    </Dialog>
  );
}

interface PackageRowsProps {
  runtime: string;
  isBusy: boolean;
  onUninstall: ((name: string) => void) | undefined;
}

function PackageRows({ runtime, isBusy, onUninstall }: PackageRowsProps): ReactNode {
  const [filter, setFilter] = useState("");
  const packages = useQuery({
    queryKey: [`packages/${runtime}`],
    queryFn: () => json(api.runtimes.packages.$get({ query: { runtime } })),
  });
  return (
    <Loaded query={packages}>
      {(all) => {
        const shown = all.filter(({ name }) => name.toLowerCase().includes(filter));
        return (
          <>
            <input
              type="search"
              aria-label="Filter"
              placeholder={`Filter ${count(all.length, "package")}`}
              onChange={({ target }) => setFilter(target.value.trim().toLowerCase())}
            />
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
            <section className="package-rows small" aria-label="Installed" tabIndex={0}>
              {shown.length === 0 && <div className="row muted">None.</div>}
              {shown.map(({ name, version, build }) => (
                <div key={`${name} ${build}`} className="row nowrap">
                  <code>{name}</code> <code>{version}</code>
                  {onUninstall && (
                    <Button
                      text="Uninstall"
                      className="quiet push"
                      aria-label={`Uninstall ${name}`}
                      disabled={isBusy}
                      onClick={() => onUninstall(name)}
                    />
                  )}
                </div>
              ))}
            </section>
          </>
        );
      }}
    </Loaded>
  );
}

function Consent({ runtime }: { runtime: Runtime }): ReactNode {
  const { envId, installAuthorized, installLibrary, personalRLibraries } = runtime;
  const { mutate, error } = useAction();
  const toggle = onFields((field) => {
    const json = { runtime: envId, library: field("library") || undefined };
    mutate(() => api.runtimes[installAuthorized ? "deauthorize" : "authorize"].$post({ json }));
  });
  return (
    <>
      <form className="row" onSubmit={toggle}>
        {runtime.language === "r" && !installAuthorized ? (
          <input
            name="library"
            aria-label="Library folder"
            placeholder="Your personal R library folder"
            defaultValue={personalRLibraries?.[0]}
            required
          />
        ) : (
          <span className="muted small">
            {installAuthorized
              ? `Installs may write to ${installLibrary ?? "this runtime"}. It is yours, so nothing is uninstalled.`
              : "This runtime is yours, so nothing is installed without your consent."}
          </span>
        )}
        <Button
          text={installAuthorized ? "Withdraw consent" : "Authorise installs"}
          type="submit"
          className="push"
        />
      </form>
      <Failure error={error} />
    </>
  );
}
