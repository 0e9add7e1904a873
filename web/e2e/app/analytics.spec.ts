import { readFileSync } from "node:fs";
import { bash } from "../rig/claude";
import { expect, test } from "../rig/fixtures";
import { sendCall } from "../rig/hook";
import { inspect } from "../rig/looks";

test("analytics sums up the calls, and history exports them @both-sizes", async ({ app, home }) => {
  const { page } = app;
  home.write(".sayso/policy.toml", '[[rule]]\ncommand = "terraform"\noutcome = "deny"\n');
  for (const command of ["echo 1", "echo 2", "ls"]) await sendCall(home, bash(command)).answer;
  const call = sendCall(home, bash("frobnicate"));
  await app.choose("frobnicate", "Approve");
  await call.answer;

  await app.open("Analytics");
  const panel = (title: string) => page.locator(".panel").filter({ hasText: title });
  await expect(panel("Asked you")).toContainText("25%");
  await expect(panel("Most often approved")).toContainText("frobnicate");
  await expect(panel("Round trip")).toContainText("Browser 1 answer");
  await expect(panel("Rules that did not match")).toContainText("terraform");
  await page.getByText("Show as a table").click();
  await expect(page.getByRole("row")).toHaveCount(8);
  await page.getByLabel("24 hours").check();
  await expect(page.getByRole("row")).toHaveCount(25);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    await inspect(page, `analytics-${colorScheme}`);
  }

  await app.open("History");
  await page.getByRole("searchbox").fill("echo");
  await expect(page.getByRole("listitem")).toHaveCount(2);
  await inspect(page, "export");
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "CSV" }).click();
  const sheet = readFileSync(await (await download).path(), "utf8");
  expect(sheet.match(/"Bash","[^"]*"/g)).toEqual(['"Bash","echo 2"', '"Bash","echo 1"']);
});
