import { expect, test } from "vitest";
import { browserPages, downloaded } from "../../testing/browser.ts";
import { PYTHON } from "../../testing/setup.ts";

const openPage = browserPages();

test("shows the session, an ATIF file and an agent log as a timeline", async (context) => {
  const { page, call, press, see, review } = await openPage(context);
  await press("Trajectory");
  await see("No session yet");
  await review("trajectory-empty");
  await call("POST", "/sample", { runtime: PYTHON });
  await see("keyword searcher (not an LLM)");
  await see("This session reads as valid ATIF-v1.7, and passes strict mode.");
  await see("Forked medians from k1.");
  await review("trajectory");

  const drop = (name, text) =>
    page
      .getByLabel(/choose an ATIF file/)
      .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  const document = JSON.parse((await downloaded(page, () => press("Download ATIF"))).bytes);
  expect(document.steps).toHaveLength(23);
  const metrics = { prompt_tokens: 1200, completion_tokens: 34, cost_usd: 0.25 };
  const steps = [{ step_id: 1, source: "agent", message: "<b>priced</b>", metrics }];
  await drop(
    "priced.json",
    `\ufeff${JSON.stringify({ ...document, steps, final_metrics: null }, null, 2)}`,
  );
  await see("1,234 tokens · $0.2500");
  await see("<b>priced</b>");

  await drop("broken.json", JSON.stringify({ ...document, steps: document.steps.slice(1, 3) }));
  await see("This is not valid ATIF");
  await see("R2 /steps/0/step_id");
  await review("trajectory-invalid");

  const log = [
    { role: "user", content: "What is the time?" },
    {
      role: "assistant",
      tool_calls: [{ id: "a", type: "function", function: { name: "clock", arguments: "{}" } }],
    },
    { role: "tool", tool_call_id: "a", content: "noon" },
  ];
  await drop(
    "chat.jsonl",
    log
      .map((record) => JSON.stringify(record))
      .join("\r\n")
      .concat('\r\n{"role":'),
  );
  await see("This openai log reads as valid");
  await see("Line 4:");
  await page.locator("summary", { hasText: "clock" }).press("Enter");
  await see("noon");

  await drop("notes.txt", "just some notes");
  await page.getByRole("alert").waitFor();
  await review("trajectory-unreadable");
  await press("Close this file");
  await see("Forked medians from k1.");
});
