import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import {
  AuthStorage,
  createAgentSession,
  DefaultResourceLoader,
  ModelRegistry,
  SessionManager,
  SettingsManager,
} from "@earendil-works/pi-coding-agent";
import { generateText, stepCountIs } from "ai";
import { expect, test } from "vitest";
import { createAiSdkTool } from "./ai.ts";
import { createPiTool } from "./pi.ts";
import { piModel } from "./testing/pi.ts";
import { type Action, THREE_CALLS } from "./testing/server.ts";
import { writeTree } from "./testing/tree.ts";
import { createWorld } from "./testing/world.ts";

const { cwd, newFolder, play } = await createWorld();
const ANSWER = "The needle is in src/a.ts:2.";
const delegate: Action = { calls: [["readonly_child", { task: "Find the needle." }]] };

function aiSdkParent(childURL: string, abortSignal?: AbortSignal) {
  const { baseURL, requests } = play([delegate, { text: "Found." }]);
  const result = generateText({
    model: createOpenAICompatible({ name: "parent", baseURL })("parent"),
    prompt: "PARENT-HISTORY",
    tools: { readonly_child: createAiSdkTool({ cwd, model: { baseURL: childURL, id: "child" } }) },
    stopWhen: stepCountIs(2),
    abortSignal,
  });
  return { result, requests };
}

test("in the AI SDK, the caller gets the structured block and the parent model the prose", async () => {
  const child = play(THREE_CALLS);
  const { result, requests } = aiSdkParent(child.baseURL);
  expect((await result).steps[0]?.toolResults[0]?.output).toMatchObject({
    ok: true,
    toolCalls: 3,
  });
  expect(requests[1]?.body.messages.at(-1)).toMatchObject({ role: "tool", content: ANSWER });
  expect(child.requests[0]?.raw).not.toContain("PARENT-HISTORY");
});

test("aborting the AI SDK's call ends the child's request", async () => {
  const controller = new AbortController();
  const child = play(() => {
    controller.abort();
    return { fault: "stall" };
  });
  await expect(aiSdkParent(child.baseURL, controller.signal).result).rejects.toThrow(/abort/i);
  await child.requests[0]?.closed;
});

test("in pi, the child uses pi's model and folder, and none of its project settings", async () => {
  writeTree(cwd, { ".pi/SYSTEM.md": "PROJECT-PROMPT", "AGENTS.md": "PROJECT-CONTEXT" });
  const { baseURL, requests } = play([delegate, ...THREE_CALLS, { text: "Found." }]);
  const authStorage = AuthStorage.inMemory();
  const agentDir = newFolder();
  const settingsManager = SettingsManager.inMemory();
  const resourceLoader = new DefaultResourceLoader({
    cwd,
    agentDir,
    settingsManager,
    extensionFactories: [(pi) => pi.registerTool(createPiTool())],
  });
  await resourceLoader.reload();
  const { session } = await createAgentSession({
    ...piModel(baseURL, ModelRegistry.inMemory(authStorage)),
    ...{ cwd, agentDir, authStorage, settingsManager, resourceLoader },
    sessionManager: SessionManager.inMemory(),
  });
  await session.prompt("PARENT-HISTORY");
  session.dispose();

  expect(session.messages.find(({ role }) => role === "toolResult")).toMatchObject({
    content: [{ type: "text", text: ANSWER }],
    details: { ok: true, steps: 4, toolCalls: 3 },
  });
  expect(requests).toHaveLength(6);
  expect(requests[0]?.raw).toMatch(/PROJECT-PROMPT.*PROJECT-CONTEXT.*PARENT-HISTORY/);
  for (const { raw } of requests.slice(1, 5)) expect(raw).not.toMatch(/PROJECT-|PARENT-/);
});
