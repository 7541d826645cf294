import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { RuntimesView } from "../runtimes.ts";
import type { SessionSummary } from "../sessions/service.ts";
import type { NotebookView, ProgressView } from "../sessions/view.ts";
import { api, json, sessionApi } from "./api.ts";

export function useNotebook(id: string | undefined): UseQueryResult<NotebookView> {
  return useQuery({
    queryKey: [`notebook/${id}`],
    queryFn: () => json(sessionApi.notebook.$get({ param: { id: id ?? "" } })),
    enabled: id !== undefined,
  });
}

export function useProgress(id: string): ProgressView {
  const queryFn = (): Promise<ProgressView> => json(sessionApi.progress.$get({ param: { id } }));
  return useQuery({ queryKey: [`activity/${id}`], queryFn }).data ?? {};
}

/** With a session, the environments in its workspace are listed too. */
export function useRuntimes(session?: string): UseQueryResult<RuntimesView> {
  return useQuery({
    queryKey: ["runtimes", session],
    queryFn: () => json(api.runtimes.$get({ query: { session } })),
    placeholderData: keepPreviousData,
  });
}

export function useSessions(): UseQueryResult<SessionSummary[]> {
  return useQuery({ queryKey: ["sessions"], queryFn: () => json(api.sessions.$get()) });
}
