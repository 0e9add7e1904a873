import { expect, type Locator, type Page } from "@playwright/test";
import { tap } from "./page";
import type { Sayso } from "./sayso";

/** The web app in one browser, as its user sees it. */
export class App {
  readonly cards: Locator;
  readonly receipts: Locator;

  constructor(readonly page: Page) {
    this.cards = page.getByRole("article");
    this.receipts = page.getByRole("region", { name: "Recently settled" }).getByRole("listitem");
  }

  async pair(sayso: Sayso) {
    await this.page.goto((await sayso.pairingCode()).link);
    await this.isLive();
  }

  async isLive() {
    await expect(this.page.getByText("Live", { exact: true })).toBeVisible();
  }

  async open(screen: string) {
    const navigation = this.page.getByRole("navigation");
    const link = navigation.getByRole("link", { name: screen });
    await expect(navigation).toBeVisible();
    if (!(await link.isVisible())) await navigation.getByRole("button", { name: "More" }).click();
    await link.click();
    await expect(this.page.getByRole("heading", { name: screen, level: 1 })).toBeVisible();
  }

  card(text: string): Locator {
    return this.cards.filter({ hasText: text });
  }

  button(cardText: string, name: string): Locator {
    return this.card(cardText).getByRole("button", { name, exact: true });
  }

  /** First lets settled cards leave, since the app ignores a press while cards move. */
  async choose(cardText: string, name: string) {
    await expect(this.cards.getByRole("status")).toHaveCount(0);
    await tap(this.button(cardText, name));
  }

  /** Waits until a card has its context and preview, and stands still. For a key, a hold or a measurement. */
  async ready(cardText: string, name: string) {
    const card = this.card(cardText);
    const isSteady = async () => {
      // The app learns of a change of height only with the next frame, as this observer does.
      await card.evaluate(
        (element) => new Promise<void>((resolve) => new ResizeObserver(() => resolve()).observe(element)),
      );
      await expect(this.button(cardText, name)).toBeEnabled();
    };
    await expect(card.locator(".whereabouts")).toContainText("approved");
    await isSteady();
    // By now a preview that is still to come has said so.
    await expect(card).not.toContainText("Working out what it will do");
    await isSteady();
  }

  async denyWith(cardText: string, message: string) {
    await this.choose(cardText, "Deny with a message");
    await this.card(cardText).getByRole("textbox").fill(message);
    await this.choose(cardText, "Deny and send");
  }

  /** Has another command judged in place of a card's. */
  async edit(cardText: string, command: string) {
    await this.choose(cardText, "Edit the command");
    await this.card(cardText).getByRole("textbox").fill(command);
    await this.choose(cardText, "Check it");
  }

  /** Waits until a request has left the cards, and its receipt says this. */
  async settled(cardText: string, standing: string | RegExp) {
    await expect(this.receipts.filter({ hasText: cardText })).toContainText(standing);
    await expect(this.card(cardText)).toHaveCount(0);
  }
}
