import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, test } from "vitest";
import { managedSetup } from "../../testing/managed.ts";
import { wheel } from "../../testing/repositories.ts";
import {
  isAlive,
  NEEDS_PIP,
  NO_PIP,
  PACKAGE,
  scratch,
  setup,
  until,
  venv,
  write,
} from "../../testing/setup.ts";

const CLI = join(PACKAGE, "dist/cli.js");
const cliIn =
  (cwd) =>
  (...args) =>
    spawnSync(process.execPath, [CLI, ...args, "--root", "root"], { cwd, encoding: "utf8" });

test("a venv is listed, enabled, authorized, installed into and disabled", ({ skip }) => {
  skip(NO_PIP, NEEDS_PIP);
  const dir = scratch();
  const cli = cliIn(dir);
  const envId = venv(join(dir, ".venv"));
  const entry = () => JSON.parse(cli("list", "--json").stdout).find((each) => each.envId === envId);
  expect([entry().enabled, existsSync(join(dir, "root"))]).toEqual([false, false]);
  expect(cli("enable", ".venv")).toMatchObject({ status: 0, stdout: `enabled: ${envId}\n` });
  const install = [
    "install",
    envId,
    "tiny",
    "--no-index",
    "--find-links",
    wheel(join(dir, "wheels"), "tiny", "1.0"),
  ];
  expect(cli(...install)).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringMatching(/^runtime-registry: INSTALL_NOT_AUTHORIZED: .*\n$/),
  });
  cli("authorize", ".venv/bin/python3");
  expect(cli(...install)).toMatchObject({ status: 0, stdout: "+ tiny 1.0\n", stderr: "" });
  expect(JSON.parse(cli("packages", ".venv", "--json").stdout)).toEqual([
    { name: "tiny", version: "1.0" },
  ]);
  cli("authorize", ".venv", "--revoke");
  cli("disable", ".venv");
  expect(entry()).toMatchObject({ enabled: false, installAuthorized: false });
});

test("bad input exits 1 and wrong usage exits 2", () => {
  const cli = cliIn(scratch());
  for (const [code, ...args] of [
    ["RUNTIME_NOT_FOUND", "remove", "typo"],
    ["INVALID_ENV_NAME", "create", "default-python", "--language", "r", "--micromamba", "none"],
  ])
    expect(cli(...args)).toMatchObject({ status: 1, stderr: expect.stringContaining(code) });
  expect([
    cli("enable").status,
    cli("frobnicate").status,
    cli("create", "a", "--language", "julia").status,
  ]).toEqual([2, 2, 2]);
});

test("a slip is refused, not taken for something near it", async () => {
  const { dir, registry } = await setup();
  const cli = cliIn(dir);
  const envId = venv(join(dir, ".venv"));
  expect(cli("register", ".venv").status).toBe(0);
  const verbs = ["enable", "disable", "authorize", "packages", "remove", "repair"];
  for (const [verb, reference, code = "RUNTIME_NOT_FOUND"] of [
    ...verbs.map((verb) => [verb, join(dir, "typo")]),
    ["enable", `${envId}3.1`],
    ["disable", join(dir, ".venv/bin/typo")],
    ["unregister", envId],
    ["register", "", "INVALID_ARGUMENT"],
  ])
    expect(await registry[verb](reference).catch((error) => error), verb).toMatchObject({ code });
  await expect(registry.enable(write(join(dir, "shims/python3"), "", 0o755))).rejects.toThrow(
    "version manager's shim",
  );
  expect(cli("unregister", ".venv").status).toBe(0);
});

test("Ctrl-C stops the installer, and repair restores the environment", async (context) => {
  const { dir, sources, hold, linking } = await managedSetup(context);
  const cli = cliIn(dir);
  const channel = ["--channel", sources.condaChannels[0]];
  expect(cli("create", "lab", "python", ...channel)).toMatchObject({
    status: 0,
    stdout: `${dir}/root/envs/lab/bin/python\n`,
  });
  write(hold, "");
  const install = spawn(
    process.execPath,
    [CLI, "install", "lab", "slow", "--root", "root", ...channel],
    { cwd: dir },
  );
  await until(() => expect(existsSync(linking)).toBe(true));
  install.kill("SIGINT");
  expect(await once(install, "exit")).toEqual([1, null]);
  rmSync(hold);
  expect(cli("list").stdout).toMatch(/managed +repair-required/);
  expect(cli("repair", "lab", ...channel).status).toBe(0);
  expect(cli("list").stdout).toMatch(/managed +enabled/);
  expect(cli("remove", "lab").status).toBe(0);
});

test("an MCP server whose terminal hangs up leaves no snapshot behind", async () => {
  const [root, cwd] = [scratch(), scratch()];
  const args = [CLI, "mcp", "--no-sandbox", "--root", root, "--workspace", cwd];
  const client = new Client({ name: "test", version: "1" });
  const transport = new StdioClientTransport({ command: process.execPath, args });
  await client.connect(transport);
  await client.callTool({ name: "snapshot", arguments: {} });
  expect(readdirSync(join(root, "snapshots"))).toHaveLength(1);
  const { pid } = transport;
  process.kill(pid, "SIGHUP");
  await until(() => expect(isAlive(pid)).toBe(false));
  expect(readdirSync(join(root, "snapshots"))).toEqual([]);
});
