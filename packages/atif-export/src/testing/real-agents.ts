/** Starts the real coding agents on a scripted model, with no telemetry and a home folder of their own. */
import { type ChildProcessByStdio, execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import type { Readable } from "node:stream";

/** pi needs a newer Node than this project does, so one is installed beside it. */
const PACKAGES = [
  "@anthropic-ai/claude-code",
  "@openai/codex",
  "@google/gemini-cli",
  "@earendil-works/pi-coding-agent",
  "node@22",
];

/** Installs the newest releases into the folder, unless it has them all. */
export function installAgents(folder: string): void {
  const isThere = ({ command }: Launch): boolean =>
    existsSync(join(folder, "node_modules/.bin", command));
  if (Object.values(LAUNCHES).every((launch) => isThere(launch("", "")))) return;
  execFileSync("npm", ["install", "--prefix", folder, ...PACKAGES], { stdio: "ignore" });
}

interface Launch {
  command: string;
  /** One prompt, no questions asked, and events on stdout as JSON Lines. */
  args: string[];
  env: Record<string, string>;
  /** Settings, by their path in the home folder. */
  files: Record<string, string>;
  /** Where in the home folder the sessions are logged. */
  logs: string;
}

export const LAUNCHES = {
  "claude-code": (url, prompt) => ({
    command: "claude",
    args: [
      "-p",
      prompt,
      ..."--model claude-sonnet-4-5 --allowedTools Bash,Agent --output-format stream-json --verbose".split(
        " ",
      ),
    ],
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "scripted",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
    },
    files: {},
    logs: ".claude/projects",
  }),
  codex: (url, prompt) => ({
    command: "codex",
    args: ["exec", "--json", "--skip-git-repo-check", "--sandbox", "workspace-write", prompt],
    env: {},
    files: {
      ".codex/config.toml": `model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false
features.apps = false
[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
`,
    },
    logs: ".codex/sessions",
  }),
  "gemini-cli": (url, prompt) => ({
    command: "gemini",
    args: ["-p", prompt, "--model", "gemini-2.5-pro", "--yolo", "--output-format", "stream-json"],
    env: {
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: "scripted",
      GEMINI_CLI_TRUST_WORKSPACE: "true",
    },
    files: {
      ".gemini/settings.json": JSON.stringify({
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        security: { auth: { selectedType: "gemini-api-key" } },
        tools: { useRipgrep: false },
      }),
    },
    logs: ".gemini/tmp",
  }),
  pi: (url, prompt) => ({
    command: "pi",
    args: ["--mode", "json", "--model", "scripted/model", "-p", prompt],
    env: { PI_OFFLINE: "1", PI_TELEMETRY: "0" },
    files: {
      ".pi/agent/models.json": JSON.stringify({
        providers: {
          scripted: {
            baseUrl: url,
            api: "anthropic-messages",
            apiKey: "scripted",
            models: [{ id: "model" }],
          },
        },
      }),
    },
    logs: ".pi/agent/sessions",
  }),
} satisfies Record<string, (url: string, prompt: string) => Launch>;

export interface AgentOptions {
  /** The folder that `installAgents` filled. */
  installed: string;
  /** The scripted model's address. */
  url: string;
  prompt: string;
  home: string;
  cwd: string;
  /** Go after the usual arguments. */
  args?: string[];
}

/** The agent leads a process group, so `process.kill(-pid, "SIGINT")` is Ctrl+C. */
export function startAgent(
  name: keyof typeof LAUNCHES,
  { installed, url, prompt, home, cwd, args = [] }: AgentOptions,
): ChildProcessByStdio<null, Readable, Readable> {
  const launch: Launch = LAUNCHES[name](url, prompt);
  for (const [path, content] of Object.entries(launch.files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), content);
  }
  const PATH = [join(installed, "node_modules/.bin"), process.env.PATH].join(delimiter);
  return spawn(launch.command, [...launch.args, ...args], {
    cwd,
    env: { PATH, HOME: home, ...launch.env },
    stdio: ["ignore", "pipe", "pipe"],
    detached: true,
  });
}
