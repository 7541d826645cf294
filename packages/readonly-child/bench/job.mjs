// Measurements that need a fresh process: `node job.mjs JOB CWD BASE_URL` prints one number.
const [name, cwd, baseURL] = process.argv.slice(2);
const task = "Where is the needle?";

async function cpuMilliseconds(work) {
  const start = process.cpuUsage();
  const answer = await work();
  const { user, system } = process.cpuUsage(start);
  if (!answer?.includes("needle is in")) throw new Error(`The child failed: ${answer}`);
  return (user + system) / 1000;
}

async function child() {
  const { runReadOnlyChild } = await import("../dist/index.js");
  return (await runReadOnlyChild({ cwd, task, model: { baseURL, id: "local" } })).prose;
}

async function piSession() {
  const pi = await import("@earendil-works/pi-coding-agent");
  const authStorage = pi.AuthStorage.inMemory();
  const modelRegistry = pi.ModelRegistry.inMemory(authStorage);
  const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  const models = [
    { id: "local", name: "local", input: ["text"], cost, contextWindow: 1e5, maxTokens: 4096 },
  ];
  modelRegistry.registerProvider("bench", {
    baseUrl: baseURL,
    apiKey: "dummy",
    api: "openai-completions",
    models,
  });
  const common = {
    cwd,
    agentDir: process.env.HOME,
    settingsManager: pi.SettingsManager.inMemory(),
  };
  const resourceLoader = new pi.DefaultResourceLoader({
    ...common,
    noExtensions: true,
    noSkills: true,
    noPromptTemplates: true,
    noThemes: true,
    noContextFiles: true,
  });
  await resourceLoader.reload();
  const { session } = await pi.createAgentSession({
    ...common,
    ...{ authStorage, modelRegistry, resourceLoader },
    model: modelRegistry.find("bench", "local"),
    tools: ["read", "grep", "find", "ls"],
    sessionManager: pi.SessionManager.inMemory(),
  });
  await session.prompt(task);
  session.dispose();
  const failedCall = session.messages.find((message) => message.isError);
  return (failedCall ?? session.messages.at(-1)).content[0]?.text;
}

async function extraMebibytesToRead(path) {
  const { createReadOnlyTools } = await import("../dist/index.js");
  const [read] = await createReadOnlyTools({ cwd, tools: ["read"] });
  const before = process.memoryUsage.rss();
  let peak = before;
  const sample = () => {
    peak = Math.max(peak, process.memoryUsage.rss());
  };
  const sampler = setInterval(sample, 1);
  const { text, isError } = await read.execute({ path });
  clearInterval(sampler);
  sample();
  if (isError) throw new Error(text);
  return (peak - before) / 2 ** 20;
}

const JOBS = {
  child: () => cpuMilliseconds(child),
  pi: () => cpuMilliseconds(piSession),
  lines: () => extraMebibytesToRead("lines.txt"),
  line: () => extraMebibytesToRead("line.txt"),
};
console.log(await JOBS[name]());
