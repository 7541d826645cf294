import { outputStyles, renderMarkdown, renderOutput } from "@benchwork/notebook-export/html";
import type { JupyterOutput } from "@benchwork/runtime-registry/shapes";
import { type ReactNode, useContext, useMemo } from "react";
import type { ShownCell } from "../../sessions/view.ts";
import { useSession } from "../queries.ts";
import { useAction } from "../ui/action.ts";
import { Failure } from "../ui/feedback.tsx";
import { followLink, TexOf, useImages } from "./rendering.ts";
import { needsScript, ScriptFrame } from "./script-frame.tsx";

type Shown = readonly JupyterOutput[];

document.head.append(Object.assign(document.createElement("style"), { textContent: outputStyles }));

/** `html` comes from notebook-export, which sanitises it as it does for a report. */
function Rendered({ html, className }: { html: string; className: string }): ReactNode {
  const content = useMemo(() => ({ __html: html }), [html]);
  const { id } = useSession();
  const { mutate, error } = useAction();
  return (
    <>
      {/* biome-ignore lint/a11y: its links give the clicks */}
      <div
        className={className}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        dangerouslySetInnerHTML={content}
        onClick={(event) => {
          const followed = followLink(id, event);
          mutate(() => followed);
        }}
      />
      <Failure error={error} />
    </>
  );
}

export function Markdown({
  number,
  code,
  jupyterAttachments: attachments,
}: Pick<ShownCell, "number" | "code" | "jupyterAttachments">): ReactNode {
  const tex = useContext(TexOf)(number);
  // The first pass finds the workspace's images, and a second shows those that were read.
  const [plain, paths] = useMemo(() => {
    const paths = new Set<string>();
    const imageUrl = (path: string): undefined => void paths.add(path);
    return [renderMarkdown(code, attachments, { tex, imageUrl }), [...paths]];
  }, [code, attachments, tex]);
  const urls = useImages(paths);
  const html = useMemo(() => {
    const imageUrl = (path: string): string | undefined => urls[paths.indexOf(path)];
    return urls.some(Boolean) ? renderMarkdown(code, attachments, { tex, imageUrl }) : plain;
  }, [code, attachments, tex, plain, paths, urls]);
  return <Rendered className="prose" html={html} />;
}

export function Outputs({ number, outputs }: { number: number; outputs: Shown }): ReactNode {
  const tex = useContext(TexOf)(number);
  return useMemo(() => {
    // Neighbouring streams share a box, or a loop that prints and logs would make one for each line.
    const groups: [JupyterOutput, ...JupyterOutput[]][] = [];
    for (const output of outputs) {
      const last = groups.at(-1);
      if (output.output_type === "stream" && last?.[0].output_type === "stream") last.push(output);
      else groups.push([output]);
    }
    return groups.map((group, at) => {
      const [first] = group;
      if ("data" in first && needsScript(first.data)) {
        // A frame draws once, so new content needs a new one.
        return <ScriptFrame key={`${at} ${JSON.stringify(first.data)}`} bundle={first.data} />;
      }
      const html = group.map((output) => renderOutput(output, { tex })).join("");
      return <Rendered key={at} className={`output ${first.output_type}`} html={html} />;
    });
  }, [outputs, tex]);
}
