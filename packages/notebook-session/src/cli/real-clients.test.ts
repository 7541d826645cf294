import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { installAgents, startAgent } from "../../../atif-export/src/testing/real-agents.ts";
import { startScriptedModel } from "../../../atif-export/src/testing/scripted-model.ts";
import {
  BIN,
  benchwork,
  IPYTHON,
  needsSandbox,
  needsTools,
  places,
  readJson,
  rerunInJupyter,
} from "../testing/setup.ts";

const CALLS = [
  ["run_cell", { code: "import pandas as pd\nsales = pd.read_csv('sales.csv')" }],
  ["checkpoint", { label: "loaded" }],
  ["run_cell", { code: "sales['sold'] *= 99" }],
  ["revert", { checkpoint: "loaded" }],
  ["run_cell", { code: "import time\ntime.sleep(70)\nprint('total', sales.sold.sum())" }],
  ["wait_for_cell", {}],
  ["add_note", { text: "In all, 15 were sold." }],
];

const CLIENTS = {
  "claude-code": {
    args: (server) => [
      "--mcp-config",
      JSON.stringify({ mcpServers: { notebook: server } }),
      "--allowedTools",
      "mcp__notebook",
    ],
    call: (name, input) => ({ name: `mcp__notebook__${name}`, input }),
  },
  codex: {
    args: ({ command, args }) =>
      Object.entries({
        command,
        args,
        required: true,
        default_tools_approval_mode: "approve",
      }).flatMap(([key, value]) => ["-c", `mcp_servers.notebook.${key}=${JSON.stringify(value)}`]),
    call: (name, input) => ({
      name: "exec",
      input: `// @exec: {"yield_time_ms": 60000}\ntext(await tools.mcp__notebook__${name}(${JSON.stringify(input)}))`,
    }),
  },
};

test.for(Object.keys(CLIENTS))(
  "%s analyses a CSV, goes back, and waits for a 70 s cell",
  { timeout: 600_000 },
  async (name, context) => {
    const installed = process.env.BENCHWORK_AGENTS;
    context.skip(!installed, "opt-in: set BENCHWORK_AGENTS to a folder to install them in");
    needsSandbox(context);
    needsTools(context);
    installAgents(installed);
    const { top, root, workspace } = places({ "sales.csv": "item,sold\nrye,3\nspelt,12\n" });
    const [{ args, call }, waiting, requests] = [CLIENTS[name], [...CALLS], []];
    const model = await startScriptedModel((request) => {
      const next =
        request.includes("mcp__notebook") || name === "codex"
          ? requests.push(request) && waiting.shift()
          : undefined;
      return next ? { calls: [call(...next)] } : { text: "Done." };
    });
    onTestFinished(() => model.close());
    const server = {
      command: process.execPath,
      args: [BIN, "mcp", "--root", root, "--workspace", workspace, "--runtime", IPYTHON],
    };
    const agent = startAgent(name, {
      installed,
      url: model.url,
      prompt: "Go.",
      home: join(top, "home"),
      cwd: workspace,
      args: args(server),
    });
    const [[status], , stderr] = await Promise.all([
      once(agent, "close"),
      text(agent.stdout),
      text(agent.stderr),
    ]);
    expect(status, stderr).toBe(0);
    expect(requests.at(-1)).toMatch(
      /Restored the variables and files.*Still running.*total 15.*Added note 4/s,
    );

    const [notebook, trajectory] = [join(top, "s.ipynb"), join(top, "s.json")];
    await benchwork("export", "--root", root, "--out", notebook);
    await benchwork("export", "--root", root, "--out", trajectory, "--format", "atif");
    expect(rerunInJupyter(notebook, workspace)).toEqual(Array(2).fill([[], ["total 15\n"]]));
    expect(readJson(trajectory).steps.filter(({ tool_calls }) => tool_calls)).toHaveLength(
      CALLS.length,
    );
    const verdict = execFileSync(process.env.BENCHWORK_HARBOR_PYTHON, [
      "-m",
      "harbor.utils.trajectory_validator",
      trajectory,
    ]);
    expect(`${verdict}`).toContain("is valid");
  },
);
