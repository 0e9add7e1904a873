import { readFileSync } from "node:fs";
import { expect, type Locator, type Page } from "@playwright/test";
import type { Home } from "./home";

export const POLICY = ".sayso/policy.toml";
export const policyOf = (home: Home) => readFileSync(`${home.path}/${POLICY}`, "utf8");

async function centreOf(locator: Locator) {
  const box = await locator.boundingBox();
  if (!box) throw new Error(`${locator} is not on the page`);
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/** The rule builder, as its user sees it. */
export class Builder {
  readonly sentence: Locator;
  readonly tree: Locator;
  readonly sheet: Locator;
  readonly impact: Locator;

  constructor(private readonly page: Page) {
    this.sentence = page.locator(".reading");
    this.tree = page.getByRole("region", { name: "When all of these hold" });
    this.sheet = page.getByRole("dialog");
    this.impact = page.getByRole("region", { name: "What would have changed" });
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  tile(name: string): Locator {
    return this.page.locator(".palette").getByRole("button", { name, exact: true });
  }

  group(kind: "any" | "all" | "not"): Locator {
    return this.tree.locator(`li[data-kind=${kind}]`);
  }

  /** Fills in the sheet that a new condition opens. */
  async choose(value: string) {
    await this.sheet.getByRole("textbox").fill(value);
    await this.sheet.getByRole("button", { name: "Done" }).click();
    await expect(this.sheet).toHaveCount(0);
  }

  /** With a finger where the device has a touch screen, and else with the mouse. */
  async drag(from: Locator, to: Locator, beforeDrop?: () => Promise<unknown>) {
    await from.evaluate((element) => element.scrollIntoView({ block: "center" }));
    const [start, end] = [await centreOf(from), await centreOf(to)];
    const hasTouch = await this.page.evaluate(() => navigator.maxTouchPoints > 0);
    const browser = await this.page.context().newCDPSession(this.page);
    const act = (step: 0 | 1 | 2, at: { x: number; y: number }) =>
      hasTouch
        ? browser.send("Input.dispatchTouchEvent", {
            type: (["touchStart", "touchMove", "touchEnd"] as const)[step],
            touchPoints: step === 2 ? [] : [at],
          })
        : browser.send("Input.dispatchMouseEvent", {
            type: (["mousePressed", "mouseMoved", "mouseReleased"] as const)[step],
            button: "left",
            clickCount: 1,
            ...at,
          });
    await act(0, start);
    // Up and out of the palette first, since sideways a finger scrolls it.
    for (const part of [0.25, 0.5, 0.75, 1]) {
      await act(1, { x: start.x + (end.x - start.x) * part ** 4, y: start.y + (end.y - start.y) * part });
    }
    await expect(this.page.locator("[data-landing=true]")).toHaveCount(1);
    await beforeDrop?.();
    await act(2, end);
    await expect(this.page.locator(".ghost")).toHaveCount(0);
    await browser.detach();
  }

  async save() {
    await this.button("Save rule").click();
    await expect(this.page.getByText("Saved.")).toBeVisible();
  }
}
