// Prints the app's figures as a Markdown table. It borrows the tests' rig, and no figure can fail it.

import type { Page } from "@playwright/test";
import type { App } from "../rig/app";
import { POLICY } from "../rig/builder";
import { bash } from "../rig/claude";
import { expect, test } from "../rig/fixtures";
import type { Home } from "../rig/home";
import { sendCall } from "../rig/hook";

const ROUNDS = 15;
const HEAVY_ROUNDS = 5;
/** The usual sizes. */
const [DIFF_LINES, CARDS, RULES] = [2000, 50, 100];
/** What shows that a screen has its content. */
const SCREENS = {
  Sessions: "li.session",
  History: ".row-subject",
  Analytics: ".panels",
  Rules: ".rows .rule",
};

/** The samples of each figure, at each size so far. */
const sizes: Map<string, number[]>[] = [];
function note(name: string, ms: number) {
  const figures = sizes.at(-1);
  figures?.set(name, [...(figures.get(name) ?? []), ms]);
}

// The page and this process read the same wall clock.
declare global {
  var tappedAt: number;
  /** When the first frame that holds a match had been painted. */
  function painted(selector: string): Promise<number>;
}

function instrument() {
  addEventListener("click", () => Object.assign(globalThis, { tappedAt: Date.now() }), true);
  globalThis.painted = (selector) =>
    new Promise((resolve) => {
      const look = () => {
        if (document.querySelector(selector)) setTimeout(() => resolve(Date.now()));
        else requestAnimationFrame(look);
      };
      requestAnimationFrame(look);
    });
}

/** Starts watching, and returns the wait for the time of the paint. */
async function watchFor(page: Page, selector: string) {
  const watch = await page.evaluateHandle((selector) => ({ at: painted(selector) }), selector);
  return () => watch.evaluate(({ at }) => at);
}

const tapTime = (page: Page) => page.evaluate(() => tappedAt);

/** The longest of 120 frames, while the page scrolls at a brisk 200 pixels a frame. */
const slowestScrollFrame = (page: Page) =>
  page.evaluate(async () => {
    let slowest = 0;
    for (let frame = 0; frame < 120; frame++) {
      const start = performance.now();
      scrollBy(0, 200);
      await new Promise(requestAnimationFrame);
      slowest = Math.max(slowest, performance.now() - start);
    }
    scrollTo(0, 0);
    return slowest;
  });

async function tapToExit(app: App, cardText: string, answer: Promise<unknown>) {
  const exitedAt = answer.then(() => Date.now());
  await app.choose(cardText, "Approve");
  const ms = (await exitedAt) - (await tapTime(app.page));
  await expect(app.card(cardText)).toHaveCount(0);
  return ms;
}

async function firstScreenBytes(page: Page) {
  const parts = await page.evaluate(() =>
    [...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")].map(
      (entry) => (entry as PerformanceResourceTiming).encodedBodySize,
    ),
  );
  return parts.reduce((sum, size) => sum + size);
}

async function oneCard(app: App, home: Home) {
  const shown = await watchFor(app.page, ".card");
  const start = Date.now();
  const call = sendCall(home, bash("frobnicate --all"));
  note("Hook start to visible card", (await shown()) - start);
  note("Tap to hook exit", await tapToExit(app, "frobnicate", call.answer));
}

async function longDiff(app: App, home: Home, scale: number) {
  const { page } = app;
  const lines = (word: string) =>
    Array.from(
      { length: (DIFF_LINES * scale) / 2 },
      (_, index) => `const ${word}${index} = compute(${index});\n`,
    ).join("");
  home.write("shared/long.ts", lines("before"));
  const shown = await watchFor(page, ".card del");
  const start = Date.now();
  const call = sendCall(home, {
    tool: "Write",
    input: { file_path: `${home.path}/shared/long.ts`, content: lines("after") },
  });
  note("A long diff: hook start to visible diff", (await shown()) - start);

  const expanded = await watchFor(page, ".chunk + .chunk");
  await page.getByRole("button", { name: "Expand in full" }).click();
  note("A long diff: expand in full", (await expanded()) - (await tapTime(page)));
  note("A long diff: slowest frame of a scroll", await slowestScrollFrame(page));
  call.signal("SIGTERM");
  await expect(app.cards).toHaveCount(0);
}

async function longQueue(app: App, home: Home, scale: number) {
  const { page } = app;
  const calls = [];
  for (let index = 0; index < CARDS * scale; index++) {
    calls.push(sendCall(home, bash(`frobnicate ${index}.`)));
    // The first few are answered below, so they must arrive in order.
    if (index < HEAVY_ROUNDS) await expect(app.cards).toHaveCount(index + 1);
  }
  await expect(page).toHaveTitle(`(${CARDS * scale}) Sayso`);
  await page.addInitScript(() => {
    Object.assign(globalThis, { loaded: painted(".card").then((at) => at - performance.timeOrigin) });
  });
  for (const [index, call] of calls.slice(0, HEAVY_ROUNDS).entries()) {
    await page.reload();
    note("Many cards: page load to visible cards", await page.evaluate<number>("loaded"));
    note("Many cards: slowest frame of a scroll", await slowestScrollFrame(page));
    note("Many cards: tap to hook exit", await tapToExit(app, `frobnicate ${index}.`, call.answer));
  }
}

/** From a fresh page, so that loading the screen's code counts. */
async function screens(app: App) {
  await app.open("Pending");
  await app.page.reload();
  await app.isLive();
  for (const [name, content] of Object.entries(SCREENS)) {
    const shown = await watchFor(app.page, content);
    await app.open(name);
    note(`Tap to a full ${name} screen`, (await shown()) - (await tapTime(app.page)));
  }
}

for (const scale of [1, 10]) {
  test(`at ${scale} times the usual size`, async ({ app, home }) => {
    sizes.push(new Map());
    const rule = (_: unknown, index: number) => `[[rule]]\noutcome = "allow"\ncommand = "tool${index}"\n`;
    home.write(POLICY, Array.from({ length: RULES * scale }, rule).join(""));
    note("The first screen, compressed, in KiB", (await firstScreenBytes(app.page)) / 1024);
    await app.page.addInitScript(instrument);
    await app.page.reload();
    await app.isLive();
    for (let round = 0; round < ROUNDS; round++) await oneCard(app, home);
    for (let round = 0; round < HEAVY_ROUNDS; round++) await longDiff(app, home, scale);
    await longQueue(app, home, scale);
    for (let round = 0; round < HEAVY_ROUNDS; round++) await screens(app);
  });
}

test.afterAll(() => {
  const median = (samples: number[] = []) =>
    samples.map(Math.round).sort((a, b) => a - b)[samples.length >> 1];
  const names = [...(sizes[0]?.keys() ?? [])];
  const rows = names.map(
    (name) => `| ${name} | ${sizes.map((size) => median(size.get(name))).join(" | ")} |`,
  );
  console.log(["", "| The app | Usual, p50 ms | Ten times, p50 ms |", "|---|---|---|", ...rows].join("\n"));
});
