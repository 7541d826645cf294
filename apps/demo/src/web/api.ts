import { QueryClient } from "@tanstack/react-query";
import { hc } from "hono/client";
import { DemoError } from "../errors.ts";
import { MAX_UPLOAD_BYTES } from "../limits.ts";
import type { Api } from "../server/api.ts";
import type { SessionApi } from "../server/session-routes.ts";

const TOKEN_KEY = "benchwork-token";

/** Moves the token out of the address, where it could be copied by accident. */
function keepToken(): boolean {
  const token = /^#token=(\w+)/.exec(location.hash)?.[1];
  if (!token) return false;
  localStorage.setItem(TOKEN_KEY, token);
  history.replaceState(null, "", "#/");
  return true;
}
keepToken();
addEventListener("hashchange", () => keepToken() && location.reload());

export const authorization = (): string => `Bearer ${localStorage.getItem(TOKEN_KEY)}`;

export function fetchWithToken(input: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  const headers = new Headers(init?.headers);
  headers.set("Authorization", authorization());
  return fetch(input, { ...init, headers });
}

/** Like `fetch`, but any failure is a `DemoError` with a message for the user. */
export async function request(input: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  const response = await fetchWithToken(input, init).catch(() => {
    throw new DemoError("offline", "The demo server does not answer. Is it still running?");
  });
  if (response.ok) return response;
  const { code, error } = await response.json();
  throw new DemoError(code, error);
}

export const api = hc<Api>("/api", { fetch: request });
export const sessionApiOf = (id: string): ReturnType<typeof hc<SessionApi>> =>
  hc<SessionApi>(`/api/sessions/${id}`, { fetch: request });

export async function json<T>(response: Promise<{ json(): Promise<T> }>): Promise<T> {
  return (await response).json();
}

export function checkUploadSize(file: File): File {
  if (file.size <= MAX_UPLOAD_BYTES) return file;
  const limit = `${MAX_UPLOAD_BYTES / 2 ** 20} MiB`;
  throw new DemoError("too_large", `The file is over the limit of ${limit}.`);
}

/** A plain link cannot carry the token, so the file is fetched and then handed to the browser. */
export async function saveResponse(pending: Promise<Response>): Promise<void> {
  const response = await pending;
  const disposition = response.headers.get("Content-Disposition") ?? "";
  const name = /filename\*?=(?:UTF-8''|")([^"]+)/.exec(disposition)?.[1] ?? "";
  saveBlob(decodeURIComponent(name), await response.blob());
}

export function saveBlob(download: string, blob: Blob): void {
  const link = Object.assign(document.createElement("a"), {
    download,
    href: URL.createObjectURL(blob),
  });
  link.click();
  URL.revokeObjectURL(link.href);
}

export const queryClient = new QueryClient({
  defaultOptions: {
    // The server is on this machine, so the browser's idea of being offline does not apply.
    queries: { retry: false, networkMode: "always", refetchOnWindowFocus: false },
    mutations: { networkMode: "always" },
  },
});
