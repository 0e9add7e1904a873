import type { Page } from "@playwright/test";
import { bash } from "../rig/claude";
import { expect, test } from "../rig/fixtures";
import { Conversation } from "../rig/hook";
import { inspect } from "../rig/looks";
import { tap } from "../rig/page";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const forAll = (page: Page, name: string) =>
  page.getByRole("region", { name: "All sessions" }).getByRole("button", { name, exact: true });

for (const colorScheme of ["light", "dark"] as const) {
  test.describe(`in the ${colorScheme} theme`, () => {
    test.use({ colorScheme });

    test("a session's grant is started, counted down and revoked @both-sizes", async ({
      page,
      app,
      home,
    }) => {
      const talk = await new Conversation(home).begin("Set up the new site.");
      await app.open("Sessions");
      const session = page.getByRole("listitem").filter({ hasText: "new site" });
      await expect(session).toContainText("From your policy");
      await session.getByRole("button", { name: "Grant" }).click();
      await expect(button(page, "Start grant")).toBeDisabled();
      await page.getByRole("checkbox", { name: "Changing files outside the project" }).check();
      await inspect(page, "grant-form");
      await button(page, "Start grant").click();
      await expect(session.getByRole("timer")).toContainText("14:");
      expect((await talk.send(bash("mkdir /srv/a")).answer).decision).toBe("allow");
      await inspect(page, "grant");

      await tap(button(page, "Revoke"));
      await expect(session.getByRole("timer")).toHaveCount(0);
      talk.send(bash("mkdir /srv/b"));
      await expect(session).toContainText("Waiting for you");
    });

    test("an absence has a banner, and ends with a digest", async ({ page, app, otherApp, home }) => {
      const talk = await new Conversation(home).begin("Work through the backlog.");
      await app.open("Sessions");
      await forAll(page, "Away").click();
      await page.getByRole("radio", { name: "8 hr" }).check();
      await inspect(page, "away-form");
      await button(page, "Set me away").click();
      await app.open("Pending");
      await expect(otherApp.page.getByText("You are away")).toBeVisible();
      for (const command of ["ls", "npm install left-pad", "npm install left-pad", "git push -f origin main"])
        await talk.send(bash(command)).answer;
      await inspect(page, "away");

      await tap(button(page, "I'm back"));
      const digest = page.getByRole("region", { name: "While you were away" });
      await expect(digest).toContainText("1 passed3 needed you and were denied");
      await expect(digest.getByRole("listitem")).toContainText(["1×git push", "2×npm install"]);
      await inspect(page, "digest");
      await button(otherApp.page, "Got it").click();
      await expect(digest).toHaveCount(0);
    });
  });
}

test("a session says why it has its mode, and can be loosened", async ({ page, app, home }) => {
  const talk = await new Conversation(home).begin("/safe");
  await app.open("Sessions");
  const session = page.getByRole("listitem").filter({ hasText: "Claude Code" });
  await expect(session).toContainText("Typed as /safe");
  await inspect(page, "safe");
  await tap(button(page, "End"));
  await expect(session).toContainText("Normal mode");
  expect((await talk.send(bash("touch a")).answer).decision).toBe("allow");

  await forAll(page, "Mode").click();
  await inspect(page, "mode-form");
  await button(page, "Set mode").click();
  await expect(session).toContainText("Chosen for all sessions");
  talk.send(bash("ls"));
  await app.open("Pending");
  await expect(app.cards).toHaveCount(1);
  await inspect(page, "strict");
  await tap(button(page, "End"));
  await expect(page.getByRole("banner")).toContainText("Normal mode");
});

test("a press just after sessions change places ends nothing", async ({ page, app, home, sayso }) => {
  const older = await new Conversation(home).begin("/safe");
  await new Conversation(home).begin("/strict");
  await app.open("Sessions");
  await expect(button(page, "End").nth(1)).toBeEnabled();
  const list = page.locator("ul.cards");
  await list.evaluate((cards) => {
    const press = () => {
      cards.querySelector<HTMLElement>(".in-force button")?.click();
      cards.setAttribute("data-pressed", "");
    };
    new MutationObserver(() => setTimeout(press)).observe(cards, { childList: true });
  });
  older.send(bash("frob"));
  await expect(list).toHaveAttribute("data-pressed");
  await expect(button(page, "End").nth(1)).toBeEnabled();
  expect(await sayso.run("sessions", "--json")).toContain('"typed":"safe"');
});

test("a pause has a banner until it is ended", async ({ page, app, home }) => {
  const talk = await new Conversation(home).begin("Go.");
  await app.open("Sessions");
  await forAll(page, "Pause").click();
  await button(page, "Pause Sayso").click();
  await expect(page.getByText("Sayso is paused")).toBeVisible();
  expect((await talk.send(bash("frob")).answer).decision).toBeUndefined();
  await inspect(page, "paused");
  await tap(button(page, "Resume"));
  await expect(page.getByText("Sayso is paused")).toHaveCount(0);
});
