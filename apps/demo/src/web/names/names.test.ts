import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { browserPages, downloaded } from "../../testing/browser.ts";
import { demoFile } from "../../testing/setup.ts";

const openPage = browserPages();

test("two texts are walked, combined, saved, locked and packaged", async (context) => {
  const { page, call, press, see, review } = await openPage(context);
  await press("Names");
  const [a, b] = ["A", "B"].map((name) => page.getByRole("region", { name: `Patch ${name}` }));
  const namesIn = async (patch, name) => {
    const items = patch.getByRole("list", { name }).getByRole("listitem");
    await items.first().waitFor();
    return items.allInnerTexts();
  };
  await see("No text yet", b);
  await press("Save both patches");
  await see("nothing to save yet");
  await review("names-empty");

  await a.getByLabel("Text", { exact: true }).selectOption("stars");
  expect(await namesIn(a, "Generated names")).toHaveLength(16);
  const upload = (buffer) =>
    b
      .getByLabel("Upload a text")
      .setInputFiles({ name: "own.txt", mimeType: "text/plain", buffer });
  await upload(Buffer.from("marée", "latin1"));
  await see("own.txt is not UTF-8", b);
  await upload(readFileSync(demoFile("../../LICENSE")));
  await see("Terrain", b);

  const reach = a.getByText(/^Reach \d+ of/);
  const before = await reach.innerText();
  await a.getByLabel("Largest step").press("ArrowLeft");
  await expect.poll(() => reach.innerText(), { timeout: 30_000 }).not.toBe(before);
  await press("Walk", a);
  await see(/\w+ → \w+/, a);
  await press("Combine", a);
  await press("Select", a);
  const selected = await namesIn(a, "Selected names");
  await review("names");

  await page.getByLabel("Label", { exact: true }).fill("First <try>");
  await press("Save both patches");
  await see("First <try>");
  await a.getByLabel("Text", { exact: true }).selectOption("rivers");
  await a.getByRole("list", { name: "Selected names" }).waitFor({ state: "detached" });
  await press("Open");
  await see("Locked by this tab");
  expect(await namesIn(a, "Selected names")).toEqual(selected);
  const { name, bytes } = await downloaded(page, () => press("Download the package"));
  expect([name.endsWith(".zip"), bytes.includes("selections")]).toEqual([true, true]);

  const [{ session_id }] = (await call("GET", "/names/api/walker/sessions")).sessions;
  await call("POST", "/names/api/walker/load-session", {
    session_id,
    lock_holder_id: "other",
    force_lock: true,
  });
  await press("Walk", a);
  await see("Another tab holds a saved session", a);
  await see("Locked by another tab");
  await review("names-locked");
  await press("Take over");
  await press("Release");
  await see("Unlocked");
});
