import { bash } from "../rig/claude";
import { expect, test } from "../rig/fixtures";
import { Conversation, sendCall } from "../rig/hook";
import { expectNoSidewaysScroll, markup } from "../rig/page";

test("history lists every call, newest first, a page at a time", async ({ app, home }) => {
  for (let index = 1; index <= 52; index++) await sendCall(home, bash(`echo ${index}`)).answer;
  await app.open("History");
  const rows = app.page.getByRole("listitem");
  await expect(rows).toHaveCount(50);
  await app.page.getByRole("button", { name: "Show older" }).click();
  await expect(rows.locator("code")).toHaveText(
    Array.from({ length: 52 }, (_, index) => `echo ${52 - index}`),
  );
  await expect(rows.first()).toContainText("Passed");
  await expect(app.page.getByRole("button", { name: "Show older" })).toHaveCount(0);
});

test("history is searched and filtered, and stays fresh @both-sizes", async ({ app, otherApp, home }) => {
  const { page } = app;
  const subjects = page.getByRole("listitem").locator("code");
  await app.open("History");
  for (const command of ["echo 100%", "echo 1000", "sayso pair"]) await sendCall(home, bash(command)).answer;
  sendCall(home, bash("frobnicate"));
  await expect(subjects).toHaveText(["frobnicate", "sayso pair", "echo 1000", "echo 100%"]);

  await page.getByRole("searchbox").fill("ECHO 100%");
  await expect(subjects).toHaveText(["echo 100%"]);
  await page.getByLabel("Outcome").selectOption("Blocked");
  await expect(page.getByText("Nothing matches")).toBeVisible();
  await page.getByRole("searchbox").fill("");
  await expect(subjects).toHaveText(["sayso pair"]);
  await page.getByLabel("Outcome").selectOption("Denied");
  await expect(subjects).toHaveCount(0);
  await otherApp.choose("frobnicate", "Deny");
  await expect(subjects).toHaveText(["frobnicate"]);
  await page.getByLabel("Outcome").selectOption("Any outcome");
  await page.getByLabel("Risk").selectOption("Read");
  await expect(subjects).toHaveText(["echo 1000", "echo 100%"]);
});

test("a session shows its activity and policy, and leads to its history @both-sizes", async ({
  app,
  otherApp,
  home,
}) => {
  const { page } = app;
  home.write(".sayso/policy.toml", '[[rule]]\ncommand = "frobnicate"\noutcome = "ask"\n');
  await sendCall(home, bash("echo elsewhere")).answer;
  await app.open("Sessions");
  const talk = await new Conversation(home, `${markup("session")}?&#`).begin(markup("prompt"));
  const session = page.getByRole("listitem").filter({ hasText: markup("prompt") });
  await expect(session).toContainText("Working");

  const call = talk.send(bash("frobnicate"));
  await expect(session).toContainText("Waiting for you");
  await session.getByText("Normal mode · 1 rule").click();
  await expect(session.getByRole("listitem")).toHaveText(/^Ask.*frobnicate/);
  await otherApp.choose("frobnicate", "Approve");
  await call.answer;
  await talk.finish();
  await expect(session).toContainText(/Finished.*1 call · 1 approved/);
  await expect(page.locator("img")).toHaveCount(0);
  await expectNoSidewaysScroll(page);

  await session.getByRole("link", { name: "History" }).click();
  await expect(page.locator(".row-subject")).toHaveText(["frobnicate"]);
  await page.getByRole("link", { name: "One session" }).click();
  await expect(page.locator(".row-subject")).toHaveText(["frobnicate", "echo elsewhere"]);
});

test("many sessions are drawn as they come into view", async ({ page, app, home }) => {
  for (let index = 0; index < 40; index++) await sendCall(home, bash("ls")).answer;
  await app.open("Sessions");
  const sessions = page.locator("li.session");
  await expect(page.getByRole("button", { name: /^Show more/ })).toBeAttached();
  expect(await sessions.count()).toBeLessThan(40);
  await expect(async () => {
    await sessions.last().scrollIntoViewIfNeeded();
    expect(await sessions.count()).toBe(40);
  }).toPass();
});
