// What a note or an output needs from the rest of its notebook.

import { type TexContext, texContexts } from "@benchwork/notebook-export/html";
import { useQueries } from "@tanstack/react-query";
import { createContext, type MouseEvent, useMemo } from "react";
import type { NotebookView } from "../../sessions/view.ts";
import { saveResponse, sessionApiOf } from "../api.ts";
import { useSession } from "../queries.ts";

const MAX_IMAGES = 100;

/** The macros that the notes above a cell define. */
type TexOf = (number: number) => TexContext | undefined;
export const TexOf = createContext<TexOf>(() => undefined);

export function useTexOf({ numbers, formulas }: NotebookView): TexOf {
  const contexts = useMemo(
    () => texContexts([...formulas.map(({ code }) => code), ""]),
    [formulas],
  );
  return useMemo(() => {
    const [noted, byCell] = [new Set(formulas.map(({ number }) => number)), new Map()];
    let above = 0;
    for (const number of numbers) byCell.set(number, contexts[noted.has(number) ? above++ : above]);
    return (number) => byCell.get(number) ?? contexts.at(-1);
  }, [numbers, formulas, contexts]);
}

export const readFile = (id: string, name: string): Promise<Response> =>
  sessionApiOf(id).files.content.$get({ query: { name } });

/** As a data URL, since an image's own request could not carry the token. */
async function readImage(id: string, name: string): Promise<string> {
  const bytes = await (await readFile(id, name)).blob();
  const reader = new FileReader();
  // A browser tells the other kinds of image apart by their content.
  reader.readAsDataURL(
    new Blob([bytes], { type: /\.svg$/i.test(name) ? "image/svg+xml" : "image/png" }),
  );
  await new Promise((resolve) => (reader.onloadend = resolve));
  return String(reader.result);
}

/** The addresses of those of the workspace's images that could be read. */
export function useImages(paths: string[]): (string | undefined)[] {
  const { id } = useSession();
  return useQueries({
    queries: paths.slice(0, MAX_IMAGES).map((path) => ({
      queryKey: [`files/${id}`, "image", path],
      queryFn: () => readImage(id, path),
    })),
    combine: urlsOf,
  });
}

const urlsOf = (results: { data?: string }[]): (string | undefined)[] =>
  results.map(({ data }) => data);

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The page's own address is in its fragment, so a link to a heading or a file must not change it. */
export async function followLink(id: string, event: MouseEvent): Promise<void> {
  const href = (event.target as Element).closest("a")?.getAttribute("href");
  if (!href || /^([a-z][\w+.-]*:|\/\/)/i.test(href)) return;
  event.preventDefault();
  if (!href.startsWith("#"))
    return saveResponse(readFile(id, decoded(href.replace(/[?#].*/s, ""))));
  const wanted = decoded(href.slice(1)).toLowerCase();
  const places = [...document.querySelectorAll(".nb-output [id]")];
  const place = places.find((each) => decoded(each.id).toLowerCase() === wanted);
  if (!place) throw new Error("None of the cells on this page has that heading.");
  place.scrollIntoView({ block: "center" });
}
