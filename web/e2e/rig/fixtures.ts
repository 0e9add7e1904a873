import { test as base, expect, type Page } from "@playwright/test";
import { App } from "./app";
import { Claude } from "./claude";
import type { Client, Mode } from "./client";
import { Codex } from "./codex";
import { Gemini } from "./gemini";
import { Home } from "./home";
import { Sayso } from "./sayso";

type Fixtures = {
  serveFlags: string[];
  home: Home;
  /** Already serving. */
  sayso: Sayso;
  /** Already paired. */
  app: App;
  /** A second paired device. */
  otherApp: App;
  /** Each with Sayso's hooks installed. */
  claude: Claude;
  codex: Codex;
  gemini: Gemini;
  /** The one that `agent` names. */
  client: Client;
  agent: keyof typeof CLIENTS;
  mode: Mode;
};

export const CLIENTS = { claude: Claude, codex: Codex, gemini: Gemini };

async function provide<One extends Client>(
  client: One,
  sayso: Sayso,
  mode: Mode,
  use: (client: One) => Promise<void>,
) {
  client.mode = mode;
  await client.startModel();
  await sayso.run("install", client.name, "--yes");
  await use(client);
  await client.stop();
}

/** Collects what no page may ever do: throw, open a dialog or break the content security policy. */
export function watch(page: Page): string[] {
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`));
  page.on("console", (message) => {
    if (message.text().includes("Content Security Policy")) faults.push(message.text());
  });
  return faults;
}

export const test = base.extend<Fixtures>({
  serveFlags: [[], { option: true }],
  agent: ["claude", { option: true }],
  mode: ["default", { option: true }],

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  home: async ({}, use, info) => {
    const home = new Home();
    await use(home);
    await home.remove();
    if (info.status !== info.expectedStatus) console.error(home.log.join("\n"));
  },

  sayso: async ({ home, serveFlags }, use) => {
    const sayso = new Sayso(home);
    await sayso.serve(...serveFlags);
    await use(sayso);
  },

  page: async ({ page }, use) => {
    const faults = watch(page);
    await use(page);
    expect(faults).toEqual([]);
  },

  app: async ({ page, sayso }, use) => {
    const app = new App(page);
    await app.pair(sayso);
    await use(app);
  },

  otherApp: async ({ browser, sayso }, use) => {
    const context = await browser.newContext({ userAgent: "Mozilla/5.0 (iPhone) Safari/605" });
    const app = new App(await context.newPage());
    await app.pair(sayso);
    await use(app);
    await context.close();
  },

  claude: ({ home, sayso, mode }, use) => provide(new Claude(home), sayso, mode, use),
  codex: ({ home, sayso, mode }, use) => provide(new Codex(home), sayso, mode, use),
  gemini: ({ home, sayso, mode }, use) => provide(new Gemini(home), sayso, mode, use),
  client: ({ home, sayso, mode, agent }, use) => provide<Client>(new CLIENTS[agent](home), sayso, mode, use),
});

export { expect };
