import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { FilesView } from "../../session/view.ts";
import { json, saveResponse, sessionApi } from "../api.ts";
import { bytes } from "../format.ts";
import { useAction } from "../ui/action.ts";
import { Badge, Failure, Loaded } from "../ui/feedback.tsx";

export function FileList({ id }: { id: string }): ReactNode {
  const [search, setSearch] = useState("");
  const view = useQuery({
    queryKey: [`files/${id}`, search],
    queryFn: () => json(sessionApi.workspace.$get({ param: { id }, query: { search } })),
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
  const actions = {
    Download: () => saveResponse(sessionApi.files.content.$get({ param, query: { name } })),
    Cite: () => sessionApi.citations.$post({ param, json: { name } }),
  };
  return (
    <li>
      <div className="row nowrap">
        <div className="caption" title={name}>
          <div className="clip">{name}</div>
          <div className="muted small">
            {bytes(size)}
            {pin && ` · cited as ${pin.versionId.slice(7, 15)}`}
          </div>
        </div>
        {Object.entries(actions).map(([verb, work]) => (
          <button
            key={verb}
            type="button"
            className="quiet"
            aria-label={`${verb} ${name}`}
            onClick={() => mutate(work)}
          >
            {verb}
          </button>
        ))}
      </div>
      {pin?.state === "changed" && <Badge tone="warn">Changed since it was cited</Badge>}
      <Failure error={error} />
    </li>
  );
}
