import type { App } from "../rig/app";
import { bash } from "../rig/claude";
import { expect, test } from "../rig/fixtures";
import { sendCall } from "../rig/hook";

test.use({ viewport: { width: 1280, height: 1000 }, isMobile: false, hasTouch: false });

async function press(app: App, cardText: string, ...keys: string[]) {
  await app.ready(cardText, "Deny");
  for (const key of keys) await app.page.keyboard.press(key);
}

test("keys answer the selected card, and the selection moves on", async ({ app, home }) => {
  const first = sendCall(home, bash("frobnicate first"));
  await expect(app.cards).toHaveCount(1);
  const second = sendCall(home, bash("frobnicate second"));
  await press(app, "second", "d", "j", "j", "k", "a");
  expect((await first.answer).decision).toBe("allow");
  await app.settled("first", "Approved");
  await press(app, "second", "m");
  await expect(app.cards.getByRole("textbox")).toBeFocused();
  await app.page.keyboard.type("a bad idea");
  await app.ready("second", "Deny and send");
  await app.page.keyboard.press("Control+Enter");
  expect((await second.answer).reason).toContain("a bad idea");
});

test("no key approves a card that has just arrived", async ({ app, home, sayso }) => {
  await app.page.clock.install();
  await app.page.clock.pauseAt(Date.now() + 5000);
  sendCall(home, bash("frobnicate"));
  await expect(app.cards).toHaveCount(1);
  for (const key of "ja") await app.page.keyboard.press(key);
  await app.page.clock.resume();
  await expect(app.cards).toHaveAttribute("aria-current", "true");
  await press(app, "frobnicate", "Escape", "a");
  await expect(app.cards).toHaveAttribute("aria-current", "false");
  expect(await sayso.pending()).toHaveLength(1);
});

test("a card that takes a withdrawn one's place is not selected", async ({ app, home }) => {
  const first = sendCall(home, bash("frobnicate first"));
  await press(app, "first", "j");
  sendCall(home, bash("frobnicate second"));
  await expect(app.cards).toHaveCount(2);
  first.signal("SIGTERM");
  await app.settled("first", "Withdrawn");
  await expect(app.cards).toHaveAttribute("aria-current", "false");
});

test("a critical card takes a second, different key", async ({ app, home, sayso }) => {
  const call = sendCall(home, bash("git push --force origin main"));
  await press(app, "git push", "j", "y", "a", "a");
  await app.ready("git push", "Yes, approve");
  expect(await sayso.pending()).toHaveLength(1);
  await app.page.keyboard.press("y");
  expect((await call.answer).decision).toBe("allow");
});

test("keys move between screens, and list themselves", async ({ app: { page } }) => {
  await page.keyboard.press("2");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Sessions");
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog")).toContainText("Edit the command");
  await page.keyboard.press("Escape");
  await page.keyboard.press("/");
  await expect(page.getByRole("searchbox")).toBeFocused();
});

test("the keys can be turned off, and stay off", async ({ app, page, home }) => {
  const choose = async (on: boolean) => {
    await page.getByRole("button", { name: "Keyboard shortcuts" }).click();
    await page.getByLabel("Use these shortcuts").setChecked(on);
    await page.keyboard.press("Escape");
  };
  await choose(false);
  await page.reload();
  const call = sendCall(home, bash("frobnicate"));
  await press(app, "frobnicate", "j", "a", "2");
  await expect(app.cards).toHaveAttribute("aria-current", "false");
  await choose(true);
  await press(app, "frobnicate", "j", "d");
  expect((await call.answer).decision).toBe("deny");
});
