import type { ReactNode } from "react";
import type { RuntimesView } from "../../runtimes.ts";
import { api } from "../api.ts";
import { onFields, useAction } from "../ui/action.ts";
import { Button } from "../ui/button.tsx";
import { Failure } from "../ui/feedback.tsx";
import { AddedRow } from "./added-row.tsx";

export function ServerForm({ servers }: Pick<RuntimesView, "servers">): ReactNode {
  const action = useAction();
  const add = onFields((field, form) => {
    const json = {
      address: field("address"),
      allowHttp: field("allowHttp") !== "",
      sync: field("sync") !== "",
      tokenVariable: field("tokenVariable") || undefined,
    };
    action.mutate(() => api.runtimes.servers.$post({ json }).then(() => form.reset()));
  });
  return (
    <form className="card stack" aria-label="Add a Jupyter server" onSubmit={add}>
      <h2>Add a Jupyter server</h2>
      <div className="row nowrap">
        <input
          name="address"
          aria-label="Server address"
          placeholder="https://hub.example.org/user/NAME"
          spellCheck={false}
          required
        />
        <Button text="Connect" type="submit" />
      </div>
      <div className="row">
        <input
          name="tokenVariable"
          aria-label="Variable that holds the token"
          placeholder="Token variable, if not JUPYTER_TOKEN"
          spellCheck={false}
        />
      </div>
      <label className="small">
        <input type="checkbox" name="sync" defaultChecked /> Copy a session's files there and back
      </label>
      <label className="small">
        <input type="checkbox" name="allowHttp" /> Allow unencrypted HTTP to another machine
      </label>
      <Failure error={action.error} />
      <p className="muted small">The token is read from the demo's environment.</p>
      {servers.map(({ address, problem }) => (
        <div key={address}>
          <AddedRow location={address} action={action}>
            Your kernels there are ended, running cells included, and their variables are lost.
          </AddedRow>
          {problem && <p className="notice warn">{problem}</p>}
        </div>
      ))}
    </form>
  );
}
