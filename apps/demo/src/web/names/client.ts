import type {
  WorkbenchRequest,
  WorkbenchResponse,
  WorkbenchRoute,
} from "@benchwork/syllable-walker/workbench";
import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { json, queryClient, request } from "../api.ts";
import { type Action, useAction } from "../ui/action.ts";

export type Patch = "a" | "b";

export function urlOf(path: string): string {
  return `/api/names/api/${path === "runs" ? "pipeline" : "walker"}/${path}`;
}

export function send(address: string, body: unknown, method = "POST"): Promise<Response> {
  const headers = { "Content-Type": "application/json" };
  return request(address, { method, headers, body: JSON.stringify(body) });
}

export function post<Route extends WorkbenchRoute>(
  route: Route,
  body: WorkbenchRequest<Route>,
): Promise<WorkbenchResponse<Route>> {
  return json(send(urlOf(route), body));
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
