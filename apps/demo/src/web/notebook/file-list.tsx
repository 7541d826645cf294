import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { FilesView } from "../../sessions/view.ts";
import { json, saveResponse, sessionApi } from "../api.ts";
import { bytes } from "../format.ts";
import { useAction } from "../ui/action.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Badge, Failure, Loaded } from "../ui/feedback.tsx";
import { NameDialog } from "../ui/name-dialog.tsx";
import { readFile } from "./rendering.ts";

export function FileList({ id }: { id: string }): ReactNode {
  const [search, setSearch] = useState("");
  const view = useQuery({
    queryKey: [`files/${id}`, search],
    queryFn: () => json(sessionApi.files.$get({ param: { id }, query: { search } })),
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
                <File
                  key={file.name}
                  id={id}
                  {...file}
                  pin={cited.find(({ name }) => name === file.name)}
                />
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

interface FileProps {
  id: string;
  name: string;
  size: number;
  pin: FilesView["cited"][number] | undefined;
}

function File({ id, name, size, pin }: FileProps): ReactNode {
  const { mutate, error } = useAction();
  const param = { id };
  const [dialog, setDialog] = useState<"move" | "delete">();
  const close = (): void => setDialog(undefined);
  const remove = (): void => {
    close();
    mutate(() => sessionApi.files.$delete({ param, query: { name } }));
  };
  const actions = {
    Download: () => mutate(() => saveResponse(readFile(id, name))),
    Cite: () => mutate(() => sessionApi.citations.$post({ param, json: { name } })),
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
          <button
            key={verb}
            type="button"
            className="quiet"
            aria-label={`${verb} ${name}`}
            onClick={onClick}
            title={
              verb === "Cite"
                ? "List its SHA-256 in the reports, and put it in the bundle"
                : undefined
            }
          >
            {verb}
          </button>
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
          onName={(to) => sessionApi.files.$patch({ param, json: { name, to } })}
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
