import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page, test } from "@playwright/test";
import { expectNoSidewaysScroll } from "./page";

/** Photographs the page into the test's output folder, and has axe check it. */
export async function inspect(page: Page, name: string) {
  const path = test.info().outputPath(`${name}.png`);
  await page.screenshot({ path, fullPage: true, animations: "disabled" });
  expect((await new AxeBuilder({ page }).analyze()).violations, name).toEqual([]);
  await expectNoSidewaysScroll(page);
}
