import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { createContext, useContext } from "react";
import type { RuntimesView } from "../runtimes.ts";
import type { SessionSummary } from "../sessions/service.ts";
import type { NotebookView, ProgressView } from "../sessions/view.ts";
import { api, json, sessionApiOf } from "./api.ts";

/** The id of the session that the page shows. It is empty while there is none. */
export const SessionId = createContext("");

export function useSession(): { id: string; sessionApi: ReturnType<typeof sessionApiOf> } {
  const id = useContext(SessionId);
  return { id, sessionApi: sessionApiOf(id) };
}

export function useNotebook(): UseQueryResult<NotebookView> {
  const { id, sessionApi } = useSession();
  const queryFn = (): Promise<NotebookView> => json(sessionApi.notebook.$get());
  return useQuery({ queryKey: [`notebook/${id}`], queryFn, enabled: id !== "" });
}

export function useProgress(): ProgressView {
  const { id, sessionApi } = useSession();
  const queryFn = (): Promise<ProgressView> => json(sessionApi.progress.$get());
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
