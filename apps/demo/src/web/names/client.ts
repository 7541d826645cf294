import type {
  WorkbenchRequest,
  WorkbenchResponse,
  WorkbenchRoute,
} from "@benchwork/syllable-walker/workbench";
import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { json, queryClient, request } from "../api.ts";
import { type Action, useAction } from "../ui/action.ts";

export type Patch = "a" | "b";

function urlOf(path: string): string {
  return `/api/names/api/${path === "runs" ? "pipeline" : "walker"}/${path}`;
}

export function send<Route extends WorkbenchRoute>(
  route: Route,
  body: WorkbenchRequest<Route>,
): Promise<Response> {
  return request(urlOf(route), {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
}

export function post<Route extends WorkbenchRoute>(
  route: Route,
  body: WorkbenchRequest<Route>,
): Promise<WorkbenchResponse<Route>> {
  return json(send(route, body));
}

export function get<Route extends WorkbenchRoute>(
  route: Route,
  suffix = "",
): Promise<WorkbenchResponse<Route>> {
  return json(request(urlOf(route) + suffix));
}

export function useList<Route extends "runs" | "name-classes" | "sessions">(
  route: Route,
): UseQueryResult<WorkbenchResponse<Route>> {
  return useQuery({ queryKey: ["names", route], queryFn: () => get(route) });
}

/** The workbench sends no events, so each action ends by reading its lists again. */
export function useWorkbenchAction(): Action {
  return useAction(() => queryClient.invalidateQueries({ queryKey: ["names"] }));
}
