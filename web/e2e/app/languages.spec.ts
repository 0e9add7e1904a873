// The app and its pushes in the device's language. Each screen is photographed into the test's output folder.

import type { Page } from "@playwright/test";
import { ask, bash } from "../rig/claude";
import { test as base, expect } from "../rig/fixtures";
import { Conversation, sendCall } from "../rig/hook";
import { expectNoSidewaysScroll, tap } from "../rig/page";
import { PushService } from "../rig/push";
import { Reply } from "../rig/reply";

const test = base.extend<{ service: PushService; paired: Page }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  service: async ({}, use) => {
    const service = new PushService();
    await service.start();
    await use(service);
    service.stop();
  },
  home: async ({ home, service }, use) => {
    home.write(".sayso/config.toml", `[notify]\ndelay = "0s"\npush_services = ["${service.url}"]\n`);
    await use(home);
  },
  paired: async ({ page, sayso, service }, use) => {
    await service.serve(page);
    await page.goto((await sayso.pairingCode()).link);
    await expect(page.locator(".link[data-link=live]")).toBeVisible();
    await use(page);
  },
});

/** The labels that are cut off, or broken in the middle of a word. */
function misfits(): string[] {
  const controls = document.querySelectorAll<HTMLElement>(
    ".button, .text-button, .badge, nav a, .quote b, .status, h2",
  );
  const fits = (control: HTMLElement) => {
    const { width, right } = control.getBoundingClientRect();
    if (width <= 1) return true;
    const texts = document.createTreeWalker(control, NodeFilter.SHOW_TEXT);
    for (let text = texts.nextNode(); text; text = texts.nextNode()) {
      if (text.parentElement?.closest(".spoken")) continue;
      for (const { 0: word, index } of (text.textContent ?? "").matchAll(/[a-zäöüß]+|[가-힣]+/gi)) {
        const range = new Range();
        range.setStart(text, index);
        range.setEnd(text, index + word.length);
        if (range.getClientRects().length > 1) return false;
      }
    }
    return right <= innerWidth && control.scrollWidth <= control.clientWidth + 1;
  };
  return [...controls].filter((control) => !fits(control)).map((control) => control.textContent ?? "");
}

async function check(page: Page, screen: string) {
  await page.evaluate(() => scrollTo(0, 0));
  await page.screenshot({
    path: test.info().outputPath(`${screen}.png`),
    fullPage: true,
    animations: "disabled",
  });
  await expectNoSidewaysScroll(page);
  expect.soft(await page.evaluate(misfits), screen).toEqual([]);
}

const CASES = [
  { locale: "de-AT", why: "Kann Commits löschen", standing: /Auf .* abgelehnt/, code: "Code ist falsch" },
  { locale: "ko-KR", why: "커밋을 지울 수 있습니다", standing: /에서 거부했습니다/, code: "코드가 틀렸거나" },
  { locale: "zh-CN", why: "可能抹掉其他人依赖的提交", standing: /已在 .* 上拒绝/, code: "配对码有误" },
];

for (const { locale, why, standing, code } of CASES) {
  test.describe(locale, () => {
    test.use({ locale, viewport: { width: 360, height: 780 } });

    test("every screen is translated and fits a small phone", async ({ paired: page, home }) => {
      const language = locale.slice(0, 2);
      await expect(page.locator("html")).toHaveAttribute("lang", language);
      const loaded = await page.evaluate(() =>
        performance.getEntriesByType("resource").map(({ name }) => name),
      );
      expect(loaded.flatMap((name) => name.match(/words-(\w+)/)?.[1] ?? [])).toEqual([language]);
      await check(page, "welcome");

      home.commit("Begin", { "src/cart.ts": "cart" });
      home.write("project/src/draft.ts", "draft");
      const talk = await new Conversation(home).begin("Ship it.", "I will force the push.");
      const cards = page.getByRole("article");
      const calls = [
        bash("git push --force origin main && rm -rf src"),
        bash("frobnicate --all"),
        bash("npm install left-pad"),
        ask(["Where?", { Redis: "Shared", Cookies: "Simple" }]),
        { tool: "ExitPlanMode", input: { plan: "# Plan" } },
      ];
      for (const [index, call] of calls.entries()) {
        talk.send(call);
        await expect(cards.nth(index).locator(".quote").first()).toBeVisible();
      }
      await expect(cards.first()).toContainText(why);
      await tap(cards.nth(1).locator("[data-key=m]"));
      await check(page, "cards");
      await tap(cards.first().locator("[data-key=d]"));
      await expect(cards).toHaveCount(calls.length - 1);

      for (const link of (await page.getByRole("navigation").getByRole("link").all()).slice(1)) {
        await link.click();
        await expect(link).toHaveAttribute("aria-current", "page");
        const screen = (await link.getAttribute("href"))?.slice(1) ?? "";
        if (screen === "history") {
          await page.getByText("git push --force").click();
          await expect(page.locator("details[open]")).toContainText(why);
          await expect(page.locator("details[open]")).toContainText(standing);
        }
        await page.waitForLoadState("networkidle");
        await check(page, screen);
      }

      await page.evaluate(() => localStorage.clear());
      await page.reload();
      await page.getByPlaceholder("XXXX-XXXX").fill("0000-0000");
      await page.keyboard.press("Enter");
      await expect(page.getByRole("alert")).toContainText(code);
      await check(page, "pair");
    });

    test("scopes, batches and controls fit a small phone", async ({ paired: page, home, sayso }) => {
      await page.setViewportSize({ width: 320, height: 640 });
      const card = page.getByRole("article");
      const reply = new Reply(
        home,
        ["frob a", "mkdir /srv/a", "sudo frob"].map((command) => bash(command)),
      );
      reply.write();
      reply.send(0);
      await tap(card.locator("[data-key=s]"));
      await check(page, "batch");
      await tap(card.locator("[data-key=d]"));
      await expect(card).toHaveCount(0);

      (await new Conversation(home).begin("Go.")).send(bash("frob"));
      await tap(card.locator("[data-key=t]"));
      for (const [index, scope] of (await card.getByRole("radio").all()).entries()) {
        await scope.check();
        await check(page, `scope-${index}`);
      }
      await card.getByRole("radio").nth(2).check();
      await tap(card.locator("[data-key=y]"));
      await expect(card).toHaveCount(0);

      await page.locator("nav a[href='#sessions']").click();
      await expect(page.locator(".session .in-force")).toBeVisible();
      for (const [index, control] of (
        await page.locator(".all-sessions .control-bar button").all()
      ).entries()) {
        await control.click();
        await check(page, `control-${index}`);
      }
      await sayso.run("away", "8h");
      await expect(page.locator(".control-banners .in-force")).toBeVisible();
      await check(page, "away");
    });
  });
}

const prefer = (page: Page, value: string[]) => {
  const set = (value: string[]) =>
    void Object.defineProperty(navigator, "languages", { value, configurable: true });
  return Promise.all([page.addInitScript(set, value), page.evaluate(set, value)]);
};

test("the app and its pushes follow a change of language", async ({ paired: page, home, service }) => {
  await page.getByRole("button", { name: "Turn on notifications" }).click();
  expect((await service.push(0)).text).toContain("Sayso can reach you");

  await prefer(page, ["fr-FR", "de-DE@euro", "en"]);
  const reported = page.waitForResponse(
    (reply) => reply.url().endsWith("/api/push") && reply.status() === 204,
  );
  await page.evaluate(() => void setTimeout(() => dispatchEvent(new Event("languagechange"))));
  await reported;
  await expect(page.getByText("Nichts wartet")).toBeVisible();
  sendCall(home, bash("git push --force origin main"));
  expect((await service.push(1)).text).toMatch(/Kritisch: claude in project.*Kann Commits löschen/);

  await prefer(page, ["fr-FR"]);
  await page.reload();
  await expect(page.getByRole("article")).toContainText("Can erase commits");
});
