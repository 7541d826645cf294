import type { MimeBundle } from "@benchwork/runtime-registry/shapes";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { request } from "../api.ts";
import { useSession } from "../queries.ts";
import { Loaded } from "../ui/feedback.tsx";
import { readFile } from "./rendering.ts";

const MAX_HEIGHT = 1200;
const PLOTLY = "application/vnd.plotly.v1+json";

export function needsScript(bundle: MimeBundle): boolean {
  return (
    PLOTLY in bundle ||
    "application/javascript" in bundle ||
    /<(script|iframe)\b/i.test(String(bundle["text/html"] ?? ""))
  );
}

/** Plotly's `iframe` renderer writes each chart to the workspace, and shows that file. */
const CHART_FILE = /^\s*<iframe\b[^<>]*\ssrc="(iframe_figures\/[^"]+)"/;

/** Those renderers ask a CDN for it with every chart, whether or not that has a formula. */
const MATHJAX = /<script src="https:[^"<>]*\/mathjax\/[^"<>]*"><\/script>/gi;

/** Runs an output's scripts in a frame without an origin, away from the token and the API. */
export function ScriptFrame({ bundle }: { bundle: MimeBundle }): ReactNode {
  const { id } = useSession();
  const name = CHART_FILE.exec(String(bundle["text/html"]))?.[1];
  const file = useQuery({
    queryKey: ["chart", id, name],
    queryFn: async () => ({ "text/html": await (await readFile(id, name ?? "")).text() }),
    enabled: name !== undefined,
    gcTime: 0,
  });
  if (!name) return <WithPlotly bundle={bundle} />;
  return <Loaded query={file}>{(content) => <WithPlotly bundle={content} />}</Loaded>;
}

function WithPlotly({ bundle }: { bundle: MimeBundle }): ReactNode {
  // The `notebook` renderer counts on an earlier output to have loaded the library.
  const isChart = PLOTLY in bundle || String(bundle["text/html"]).includes("Plotly.newPlot(");
  const plotly = useQuery({
    queryKey: ["plotly"],
    queryFn: async () => (await request("/frame/plotly.js")).text(),
    enabled: isChart,
    staleTime: "static",
  });
  if (!isChart) return <Frame bundle={bundle} />;
  const chart = { ...bundle, "text/html": String(bundle["text/html"]).replace(MATHJAX, "") };
  return <Loaded query={plotly}>{(text) => <Frame bundle={chart} plotlyScript={text} />}</Loaded>;
}

function Frame(content: { bundle: MimeBundle; plotlyScript?: string }): ReactNode {
  const frame = useRef<HTMLIFrameElement>(null);
  const [height, setHeight] = useState(1);
  const [blocked, setBlocked] = useState("");
  const [failure, setFailure] = useState("");
  useEffect(() => {
    const listen = ({ source, data }: MessageEvent): void => {
      if (source !== frame.current?.contentWindow) return;
      if (Number.isFinite(data?.height)) setHeight(Math.min(data.height, MAX_HEIGHT));
      if (typeof data?.failure === "string") setFailure(data.failure.slice(0, 200));
      if (typeof data?.blocked === "string") setBlocked(data.blocked.slice(0, 200));
    };
    addEventListener("message", listen);
    return () => removeEventListener("message", listen);
  }, []);
  return (
    <div className="output">
      <iframe
        ref={frame}
        title="Interactive output"
        src="/frame/output.html"
        sandbox={content.plotlyScript ? "allow-scripts allow-downloads" : "allow-scripts"}
        style={{ height }}
        onLoad={({ currentTarget }) => currentTarget.contentWindow?.postMessage(content, "*")}
      />
      {failure && !blocked && <p className="notice warn">This output's script failed: {failure}</p>}
      {blocked && (
        <p className="notice warn">
          This output needs {blocked}. The page loads nothing from elsewhere.
        </p>
      )}
    </div>
  );
}
