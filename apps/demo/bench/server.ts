import { spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";

export interface BenchServer {
  url: string;
  newSession(): Promise<string>;
  /** Resolves to the cell's last text output. Rejects unless the cell succeeds. */
  run(sessionId: string, code: string): Promise<string | undefined>;
  stop(): Promise<unknown>;
}

/** Starts the built demo in its own process, with this Python enabled. */
export async function startDemo(python: string, flags: string[]): Promise<BenchServer> {
  const child = spawn(process.execPath, ["dist/cli.js", ...flags]);
  const [url] = await once(createInterface(child.stdout), "line");
  const { origin, hash } = new URL(url);
  const headers = {
    authorization: hash.replace("#token=", "Bearer "),
    "content-type": "application/json",
  };

  async function post<Answer>(path: string, body: object): Promise<Answer> {
    const sent = request(`${origin}/api${path}`, { method: "POST", headers }).end(
      JSON.stringify(body),
    );
    const [response] = await once(sent, "response");
    const answer = await json(response);
    if (response.statusCode >= 400) throw new Error(JSON.stringify(answer));
    return answer as Answer;
  }

  await post("/runtimes/enable", { runtime: python });
  return {
    url,
    newSession: async () => (await post<{ id: string }>("/sessions", {})).id,
    async run(sessionId, code) {
      type Cell = { outcome: string; outputs: { text?: string }[] };
      const cell = await post<Cell>(`/sessions/${sessionId}/cells`, { language: "python", code });
      if (cell.outcome !== "ok") throw new Error(JSON.stringify(cell));
      return cell.outputs.at(-1)?.text;
    },
    stop() {
      child.kill();
      return once(child, "close");
    },
  };
}
