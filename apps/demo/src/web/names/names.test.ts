import { expect, test } from "vitest";
import { downloaded, openPage } from "../../testing/browser.ts";
import { spawnDemo } from "../../testing/setup.ts";

async function openNames(context) {
  const app = await openPage(context);
  await app.press("Names");
  const [maker, kept, a, b] = ["Make names", "Kept", "Patch A", "Patch B"].map((name) =>
    app.page.getByRole("region", { name }),
  );
  const sessions = async () => (await app.call("GET", "/names/api/walker/sessions")).sessions;
  return { ...app, maker, kept, a, b, sessions };
}

const namesIn = (region) => region.getByRole("listitem").allInnerTexts();
const shown = (region) => expect.poll(() => namesIn(region), { timeout: 30_000 });
const each = (count, shape) => Array(count).fill(expect.stringMatching(shape));
const pick = (region, text) => region.getByLabel("Text", { exact: true }).selectOption(text);

test("names are made, kept, varied and taken away, and outlast a reload", async (context) => {
  const { page, press, see, review, maker, kept } = await openNames(context);
  await see("No names yet");
  await review("names-empty");

  await maker.getByLabel("How many").fill("40");
  await maker.getByLabel("Template").fill("Port {}");
  await pick(maker, "towns");
  await shown(maker).toEqual(each(40, /^Port [A-Z][a-z]+$/));
  const [liked] = await namesIn(maker);
  await press(liked, maker);
  await press("More like these");
  const alike = new RegExp(`^${liked.slice(0, 7)}|${liked.slice(-2)}$`);
  await shown(maker).toEqual(each(40, alike));
  await review("names");

  const before = await namesIn(maker);
  await page.reload();
  await shown(maker).toEqual(before);
  await shown(kept).toEqual([liked]);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await press("Copy", kept);
  await see("Copied");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(`${liked}\n`);
  const list = await downloaded(page, () => press("Download", maker));
  expect([list.name, String(list.bytes)]).toEqual(["names.txt", `${before.join("\n")}\n`]);
  const { bytes } = await downloaded(page, () => press("Download everything"));
  expect(String(bytes)).toMatch(/names\/kept\.txt.*names\/generated\.txt/s);

  const upload = (buffer) =>
    maker.locator("[type=file]").setInputFiles({ name: "own.txt", mimeType: "text/plain", buffer });
  await upload(Buffer.from("marée", "latin1"));
  await see("own.txt is not UTF-8");
  await upload(Buffer.from("Kırşehir Iğdır Muğla Çankırı Eskişehir Aydın Balıkesir Niğde Bartın"));
  await shown(maker).toContainEqual(expect.stringMatching(/[ığş]/));
});

test("a session is saved once, restores each side, and asks before it replaces work", async (context) => {
  const { page, press, see, review, a, b, kept, sessions } = await openNames(context);
  await pick(b, "stars");
  await shown(b).toHaveLength(24);
  const first = await namesIn(b);
  await press("goblin", b);
  await b.getByLabel("Name class").selectOption("first_name");
  await press("Generate", b);
  await shown(b).not.toEqual(first);
  const names = await namesIn(b);
  expect(new Set(names.map((name) => name[0])).size).toBeGreaterThan(4);
  await press(names[0], b);
  await press("Walk", b);
  const walks = await b.locator("pre").innerText();

  await page.getByLabel("Label", { exact: true }).fill("First <try>");
  await page.getByRole("button", { name: "Save", exact: true }).dblclick({ delay: 100 });
  await see("First <try>");

  await press(names[0], kept);
  await press("ritual", b);
  await pick(b, "rivers");
  await shown(b).not.toEqual(names);
  await pick(a, "towns");
  await press("Walk", b);
  await b.locator("pre").waitFor();
  await press("Open");
  await press("Cancel");
  expect(await namesIn(kept)).toEqual([]);
  await press("Open");
  await press("Replace");
  await shown(b).toEqual(names);
  await shown(kept).toEqual([names[0]]);
  await b.getByRole("button", { name: "goblin", pressed: true }).waitFor();
  expect(await b.getByLabel("Text", { exact: true }).locator(":checked").innerText()).toBe("stars");
  await see("No text yet", a);
  await see(walks, b);
  await b.scrollIntoViewIfNeeded();
  await review("names-compare");
  expect(await sessions()).toHaveLength(1);
});

test("two tabs share the work, and neither undoes the other's typing", async (context) => {
  const { page, press, maker, kept, url } = await openNames(context);
  const other = await page.context().newPage();
  await other.goto(url);
  await press("Names", other);
  await press("Generate", maker);
  await shown(maker).toHaveLength(24);
  const [liked] = await namesIn(maker);
  const template = "The far and windy port of {}";
  await Promise.all([
    maker.getByLabel("Template").pressSequentially(template, { delay: 20 }),
    // In turn, since one tab has one focus and one scroll position.
    other
      .getByLabel("How many")
      .fill("7")
      .then(() => press(liked, other)),
  ]);
  await shown(kept).toEqual([liked]);
  for (const tab of [page, other]) {
    const values = () =>
      Promise.all(["Template", "How many"].map((label) => tab.getByLabel(label).inputValue()));
    await expect.poll(values, { timeout: 30_000 }).toEqual([template, "7"]);
  }
  await other.close();
});

/** Keeps back the next request to an address or, once the server has answered, its response. */
async function holdNext(page, address, part) {
  let [arrive, release] = [];
  const arrived = new Promise((resolve) => (arrive = resolve));
  const released = new Promise((resolve) => (release = resolve));
  let isSpent = false;
  // Not `times: 1`, whose end lets a held request go.
  const hold = async (route) => {
    if (isSpent) return route.fallback();
    isSpent = true;
    const response = part === "response" && (await route.fetch());
    arrive();
    await released;
    await (response ? route.fulfill({ response }) : route.continue());
  };
  await page.route(address, hold);
  return { arrived, release };
}

test("a tab misses no change while it connects, and sends none of its own twice", async (context) => {
  const { page, call, maker } = await openNames(context);
  const count = () => maker.getByLabel("How many").inputValue();
  await count();
  const events = await holdNext(page, "**/api/events", "request");
  const read = await holdNext(page, "**/api/names/work", "response");
  await page.reload();
  await read.arrived;
  await call("PATCH", "/names/work", { count: 3 });
  // The page reads the sessions again once it is connected.
  await Promise.all([page.waitForRequest("**/api/sessions"), events.release()]);
  read.release();
  await expect.poll(count, { timeout: 30_000 }).toBe("3");

  const write = await holdNext(page, "**/api/names/work", "response");
  await maker.getByLabel("How many").fill("5");
  await write.arrived;
  await maker.getByLabel("Template").fill("Port {}");
  await call("PATCH", "/names/work", { count: 7 });
  write.release();
  const stored = async () => (await call("GET", "/names/work")).work;
  await expect.poll(stored, { timeout: 30_000 }).toHaveProperty("template", "Port {}");
  expect((await stored()).count).toBe(7);
});

test("the page and its sessions outlast Ctrl+C on the default store", async (context) => {
  const { page, press, see, visit, b, kept } = await openNames(context);
  const first = await spawnDemo([]);
  await visit(first.url);
  await press("Names");
  await pick(b, "stars");
  await shown(b).toHaveLength(24);
  const names = await namesIn(b);
  await press(names[0], b);
  await page.getByLabel("Label", { exact: true }).fill("Night sky");
  await press("Save");
  await see("Night sky");
  await expect
    .poll(() => first.call("GET", "/names/work"), { timeout: 30_000 })
    .toHaveProperty("work.kept.0");
  await first.stop("SIGINT");

  const flags = /Reopen it with: pnpm demo (.*)/.exec(first.stderr())[1].split(" ");
  await visit((await spawnDemo(flags)).url);
  await press("Names");
  await see("Night sky");
  await see(/^Reach \d+ of/, b);
  expect([await namesIn(b), await namesIn(kept)]).toEqual([names, [names[0]]]);
});

test("a session that holds only the workbench's patches opens with its text and names", async (context) => {
  const { page, call, press, see, a } = await openNames(context);
  const post = (route, body = {}) => call("POST", `/names/api/walker/${route}`, body);
  const { runs } = await call("GET", "/names/api/pipeline/runs");
  await post("load-corpus", { run_id: runs[0].run_id });
  await post("combine", { count: 200 });
  const { names } = await post("select", { count: 5 });
  await post("save-session");
  await page.reload();
  await press("Open");
  await see(/^Reach \d+ of/, a);
  expect(await namesIn(a)).toEqual(names);
});
