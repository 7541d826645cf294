import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { RuntimesView } from "../runtimes.ts";
import type { NotebookView } from "../session/session.ts";
import { api, json, sessionApi } from "./api.ts";

export function useNotebook(id: string | undefined): UseQueryResult<NotebookView> {
  return useQuery({
    queryKey: [`notebook/${id}`],
    queryFn: () => json(sessionApi.notebook.$get({ param: { id: id ?? "" } })),
    enabled: id !== undefined,
  });
}

/** With a session, the environments in its workspace are listed too. */
export function useRuntimes(session?: string): UseQueryResult<RuntimesView> {
  return useQuery({
    queryKey: ["runtimes", session],
    queryFn: () => json(api.runtimes.$get({ query: { session } })),
    placeholderData: keepPreviousData,
  });
}
