import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { FilesView } from "../../sessions/view.ts";
import type { WorkspaceFile } from "../../sessions/workspace.ts";
import { json, saveResponse } from "../api.ts";
import { bytes } from "../format.ts";
import { useSession } from "../queries.ts";
import { useAction } from "../ui/action.ts";
import { Button } from "../ui/button.tsx";
import { Dialog, useDialog } from "../ui/dialog.tsx";
import { Badge, Failure, Loaded } from "../ui/feedback.tsx";
import { NameDialog } from "../ui/name-dialog.tsx";
import { readFile } from "./rendering.ts";

const CITE_HELP = "List its SHA-256 in the reports, and put it in the bundle";

export function FileList(): ReactNode {
  const { id, sessionApi } = useSession();
  const [search, setSearch] = useState("");
  const view = useQuery({
    queryKey: [`files/${id}`, search],
    queryFn: () => json(sessionApi.files.$get({ query: { search } })),
    placeholderData: keepPreviousData,
  });
  return (
    <Loaded query={view}>
      {({ files, cited, isComplete }) => (
        <>
          {(search || !isComplete) && (
            <input
              type="search"
              aria-label="Search files"
              placeholder="Not all are listed; search by name"
              value={search}
              onChange={({ target }) => setSearch(target.value)}
            />
          )}
          {search && !isComplete && (
            <p className="muted small">There may be more; narrow the search.</p>
          )}
          {files.length > 0 && (
            <ul className="files stack">
              {files.map((file) => (
                <File key={file.name} {...file} cited={cited} />
              ))}
            </ul>
          )}
          {cited
            .filter(({ state }) => state === "missing")
            .map(({ name }) => (
              <p key={name} className="notice warn">
                {name} was cited, and is gone.
              </p>
            ))}
        </>
      )}
    </Loaded>
  );
}

function File({ name, size, cited }: WorkspaceFile & Pick<FilesView, "cited">): ReactNode {
  const { id, sessionApi } = useSession();
  const { doing, error } = useAction();
  const [dialog, setDialog, close] = useDialog<"move" | "delete">();
  const pin = cited.find((each) => each.name === name);
  const remove = doing(() => sessionApi.files.$delete({ query: { name } }));
  const actions = {
    Download: doing(() => saveResponse(readFile(id, name))),
    Cite: doing(() => sessionApi.citations.$post({ json: { name } })),
    Move: () => setDialog("move"),
    Delete: () => setDialog("delete"),
  };
  return (
    <li>
      <div className="row nowrap">
        <div className="caption clip" title={name}>
          {name}
        </div>
        <span className="muted small">{bytes(size)}</span>
      </div>
      <div className="actions">
        {Object.entries(actions).map(([verb, onClick]) => (
          <Button
            key={verb}
            text={verb}
            className="quiet"
            aria-label={`${verb} ${name}`}
            onClick={onClick}
            title={verb === "Cite" ? CITE_HELP : undefined}
          />
        ))}
      </div>
      {pin && <Badge>cited as {pin.versionId.slice(7, 15)}</Badge>}
      {pin?.state === "changed" && <Badge tone="warn">Changed since it was cited</Badge>}
      <Failure error={error} />
      {dialog === "move" && (
        <NameDialog
          title="Rename it, or move it to folder/name"
          verb="Move"
          current={name}
          maxLength={1000}
          onName={(to) => sessionApi.files.$patch({ json: { name, to } })}
          onClose={close}
        />
      )}
      {dialog === "delete" && (
        <Dialog title={`Delete ${name}?`} onClose={close} confirm={{ "Delete the file": remove }}>
          <p>Going back to a checkpoint does not undo this.</p>
        </Dialog>
      )}
    </li>
  );
}
