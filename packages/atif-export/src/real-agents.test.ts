/** Imports what the real programs write. The script knows the true calls, failures and tokens. */
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { importLog, importLogs } from "./import/index.ts";
import { summarizeRun, sumRuns } from "./index.ts";
import { logFilesIn } from "./node/index.ts";
import { installAgents, LAUNCHES, startAgent } from "./testing/real-agents.ts";
import { expectStrictlyValid } from "./testing/records.ts";
import { startScriptedModel } from "./testing/scripted-model.ts";

const installed = process.env.BENCHWORK_AGENTS;
beforeEach(({ skip }) => {
  skip(!installed, "opt-in: set BENCHWORK_AGENTS to a folder to install the real agents in");
  installAgents(installed);
}, 600_000);

const TASK = "Do the main task.";
const SUBTASK = "Do the side task.";
const exec = (input: string) => ({ name: "exec", input });

/** How each agent is asked to run a command, and to run a subagent to its end. pi has no subagents. */
const TOOLS = {
  "claude-code": {
    shell: (command) => ({ name: "Bash", input: { command } }),
    delegate: [
      { name: "Agent", input: { description: "Side", prompt: SUBTASK, run_in_background: false } },
    ],
  },
  codex: {
    shell: (cmd) => exec(`text(await tools.exec_command(${JSON.stringify({ cmd })}))`),
    delegate: [
      {
        namespace: "collaboration",
        name: "spawn_agent",
        input: { task_name: "side", message: SUBTASK, fork_turns: "none" },
      },
      { namespace: "collaboration", name: "wait_agent", input: { timeout_ms: 20_000 } },
    ],
  },
  "gemini-cli": {
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
    delegate: [{ name: "invoke_agent", input: { agent_name: "generalist", prompt: SUBTASK } }],
    report: { calls: [{ name: "complete_task", input: { result: { response: "Side done." } } }] },
  },
  pi: { shell: (command) => ({ name: "bash", input: { command } }), delegate: [] },
};

/** Plays the replies in order. When the main agent's run out, the person presses Ctrl+C. */
async function play(name, replies, sideReplies = []) {
  const home = mkdtempSync(join(tmpdir(), `atif-export-${name}-`));
  const cwd = join(home, "project");
  mkdirSync(cwd);
  const model = await startScriptedModel((request) => {
    const reply = (request.includes(TASK) ? replies : sideReplies).shift();
    if (reply) return reply;
    // An agent logs a reply a moment after it has asked for the next.
    setTimeout(() => process.kill(-agent.pid, "SIGINT"), 1000);
    return new Promise(() => {});
  });
  const agent = startAgent(name, { installed, url: model.url, prompt: TASK, home, cwd });
  onTestFinished(() => {
    if (agent.exitCode === null && agent.signalCode === null) process.kill(-agent.pid, "SIGKILL");
    model.close();
    rmSync(home, { recursive: true, maxRetries: 3 });
  });
  const [stdout] = await Promise.all([
    text(agent.stdout),
    text(agent.stderr),
    once(agent, "close"),
  ]);

  const runs = [];
  for await (const outcome of importLogs(
    await logFilesIn(join(home, LAUNCHES[name]("", "").logs)),
  )) {
    expect(outcome).toMatchObject({ ok: true, format: name, warnings: [] });
    expectStrictlyValid(outcome.trajectory);
    runs.push(summarizeRun(outcome.trajectory));
  }
  const sum = (figure) => model.served.reduce((total, reply) => total + figure(reply), 0);
  const truth = {
    promptTokens: sum(({ prompt }) => prompt),
    cachedTokens: sum(({ cached }) => cached),
    completionTokens: sum(({ completion }) => completion),
    toolCalls: sum(({ calls }) => calls.length),
  };
  expect([...replies, ...sideReplies]).toEqual([]);
  expect(sumRuns(runs)).toMatchObject(truth);
  return { runs, main: runs.find(({ task }) => task === TASK), stdout, truth };
}

describe.each(Object.entries(TOOLS))(
  "%s",
  (name, { shell, delegate, report = { text: "Side done." } }) => {
    const run = (command: string) => ({ calls: [shell(command)] });

    test("a failing command", async () => {
      const throws = name === "codex" ? [{ calls: [exec("throw new Error('No.')")] }] : [];
      const replies = [run("echo fine"), run("echo oops; exit 3"), ...throws, { text: "Done." }];
      const { runs, stdout, truth } = await play(name, replies);
      expect(runs).toMatchObject([
        { task: TASK, ending: "completed", failedCalls: 1 + throws.length },
      ]);
      if (name !== "claude-code" && name !== "codex") return;
      const printed = await importLog(stdout);
      expect(printed).toMatchObject({ format: name, warnings: [] });
      // Codex prints the commands that a script ran, and not the scripts.
      expect(summarizeRun(printed.trajectory)).toMatchObject({
        ...truth,
        toolCalls: 2,
        failedCalls: 1,
        ending: "completed",
      });
    });

    if (delegate.length > 0)
      test("a subagent", async () => {
        const replies = [...delegate.map((call) => ({ calls: [call] })), { text: "Done." }];
        const { runs, main } = await play(name, replies, [run("exit 4"), report]);
        expect(main?.ending).toBe("completed");
        expect(sumRuns(runs).failedCalls).toBe(1);
      });

    test("an interruption", async () => {
      const { runs } = await play(name, [run("echo fine")]);
      expect(runs).toMatchObject([
        { failedCalls: 0, ending: expect.stringMatching(/^(?:interrupted|unfinished)$/) },
      ]);
    });
  },
);
