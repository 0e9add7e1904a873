import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { Builder, POLICY, policyOf } from "../rig/builder";
import { bash } from "../rig/claude";
import { expect, test } from "../rig/fixtures";
import type { Home } from "../rig/home";
import { sendCall } from "../rig/hook";
import { expectNoSidewaysScroll, markup } from "../rig/page";
import type { Sayso } from "../rig/sayso";

const MAKE = '# Mine\nmode = "safe"\n\n[[rule]]\noutcome = "allow" # For now\ncommand = "make"\n';

const decision = async (home: Home, command: string) => (await sendCall(home, bash(command)).answer).decision;

/** Sends a call that must ask, and answers it. */
async function answered(home: Home, sayso: Sayso, command: string, answer: "approve" | "deny") {
  const call = sendCall(home, bash(command));
  await expect.poll(() => sayso.pending()).toHaveLength(1);
  await sayso.run(answer, (await sayso.pending())[0]?.id ?? "");
  await call.answer;
}

async function photograph(page: Page, name: string, fullPage = true) {
  await page.screenshot({ path: test.info().outputPath(`${name}.png`), fullPage, animations: "disabled" });
}

test("git status or git diff but not git push is built by dragging, and governs the hook @both-sizes", async ({
  page,
  app,
  home,
  sayso,
}) => {
  // Both are reads, which every mode but strict passes. In safe mode they ask once they write a file.
  const [diff, status] = ["git diff --output=changes.patch", "git status && git diff --output=more.patch"];
  home.write(POLICY, '# Mine\nmode = "safe"\n');
  await answered(home, sayso, diff, "approve");
  await answered(home, sayso, "git push origin work", "deny");

  const builder = new Builder(page);
  await app.open("Rules");
  await builder.button("New rule").click();
  await builder.drag(builder.tile("Any of"), builder.tree.getByText("Drag conditions here"));
  await builder.drag(builder.tile("Command"), builder.group("any"));
  await builder.choose("git status");
  await builder.drag(builder.tile("None of"), builder.tree.getByRole("heading"));
  await builder.drag(builder.tile("Command"), builder.group("not"));
  await builder.sheet.getByLabel("git push", { exact: true }).check();
  await builder.button("Done").click();
  await builder.tile("Command").click();
  await builder.choose("git diff");
  await builder.drag(builder.button("Move git diff"), builder.button("Move git status"), () =>
    photograph(page, "dragging", false),
  );
  await expect(builder.sentence).toHaveText(
    /^Allow a call if its command starts with git (status or git diff|diff or git status), but not if its command starts with git push\.$/,
  );

  await page.getByRole("textbox", { name: "Try a call" }).fill(status);
  await expect(page.getByRole("region", { name: "Try a call" })).toContainText("Asks → Passes");
  await expect(builder.impact.getByRole("listitem")).toHaveText([/git diff --output.*Asks → Passes/]);
  await expect(builder.impact).toContainText("Looked at the latest 2 calls.");
  await builder.save();

  expect(policyOf(home)).toMatch(/^# Mine\n.*not\.command = "git push"\n/s);
  expect([await decision(home, diff), await decision(home, status)]).toEqual(["allow", "allow"]);
  await answered(home, sayso, "git diff --output=changes.patch && git push origin work", "deny");
  expect((await sayso.record()).filter(({ rule }) => rule?.includes("git diff"))).toHaveLength(2);
});

test("the keyboard and the move buttons carry a condition through groups", async ({ page, app, home }) => {
  home.write(POLICY, `${MAKE}any = [{ tool = "Bash" }]\nnot.agent = "codex"\n`);
  const builder = new Builder(page);
  await app.open("Rules");
  await builder.button(/^Allow a call/).click();
  await builder.button("Move make").focus();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await expect(builder.sentence).toContainText("its tool is Bash, or its command starts with make, but");
  await expect(builder.tree).toContainText("Now in “Any of”, position 2");
  await page.keyboard.press("Enter");
  await builder.button("Move down").click();
  await builder.button("Move down").click();
  await expect(builder.button("Move down")).toBeFocused();
  await builder.save();
  expect(policyOf(home)).toContain('not.any = [{ command = "make" }, { agent = "codex" }]');
});

test("an edit of the file merges, and a real conflict keeps the draft", async ({ page, app, home }) => {
  home.write(POLICY, MAKE);
  const builder = new Builder(page);
  const byHand = '\n# By hand\n[[rule]]\noutcome = "deny"\ncommand = "nc"\n';
  await app.open("Rules");
  await builder.button(/make/).click();
  await page.getByRole("radio", { name: "Ask" }).check();
  await expect(builder.button("Save rule")).toBeEnabled();
  // The tap comes while the page is still finding out what the edit changes.
  await page.route("**/api/policy/impact", () => {});
  home.write(POLICY, MAKE + byHand);
  await expect(builder.impact.locator("[aria-busy=true]")).toBeAttached();
  await builder.save();
  await page.unroute("**/api/policy/impact");
  expect(policyOf(home)).toBe(MAKE.replace("allow", "ask") + byHand);

  await builder.button(/make/).click();
  await page.getByRole("radio", { name: "Deny" }).check();
  home.write(POLICY, MAKE.replace('"make"', '"make test"') + byHand);
  await expect(page.getByRole("alert")).toContainText(
    "It now reads:Allow a call if its command starts with make test",
  );
  await page.reload();
  await expect(builder.sentence).toHaveText("Deny a call if its command starts with make.");
  await expect(builder.button("Save rule")).toBeDisabled();
  await photograph(page, "conflict");
  await builder.button("Replace it").click();
  await builder.save();
  expect(policyOf(home)).toBe(MAKE.replace("allow", "deny") + byHand);
  expect(await decision(home, "make")).toBe("deny");
});

test("an empty group or a wrong pattern cannot be saved", async ({ page, app }) => {
  const builder = new Builder(page);
  await app.open("Rules");
  await builder.button("New rule").click();
  await builder.tile("Argument").click();
  await page.getByLabel("Path of the argument").fill("to");
  await page.getByLabel("Test", { exact: true }).selectOption("regex");
  await page.getByLabel("Value").fill("(");
  await photograph(page, "argument", false);
  await builder.button("Done").click();
  await expect(builder.impact.getByRole("alert")).toContainText("(");
  await expect(builder.button("Save rule")).toBeDisabled();
  await builder.tile("None of").click();
  await expect(builder.impact).toContainText("A group is empty.");
  await expect(builder.button("Save rule")).toBeDisabled();
});

test("a mode is changed, a rule removed, and a version restored over a broken file", async ({
  page,
  app,
  home,
}) => {
  const builder = new Builder(page);
  home.write(POLICY, `${MAKE}\n[server.db]\nmode = "strict"\n`);
  const original = policyOf(home);
  await app.open("Rules");
  await page.getByRole("radio", { name: "Open" }).click();
  await builder.button("Cancel").click();
  await expect(page.getByRole("radio", { name: "Safe" })).toBeChecked();
  await page.getByRole("radio", { name: "Open" }).click();
  await builder.button("Change the mode").click();
  await expect(builder.sheet).toHaveCount(0);
  await page.getByRole("combobox", { name: "db" }).selectOption("");
  await builder.button("Change the mode").click();
  await builder.button(/make/).click();
  await builder.button("Remove this rule").click();
  await builder.button("Remove").click();
  await expect(page.getByText("No rules yet")).toBeVisible();
  expect(policyOf(home).trim()).toBe('# Mine\nmode = "open"');

  home.write(POLICY, "mode = 'opne'\n");
  await expect(builder.button("New rule")).toBeDisabled();
  await page.getByRole("link", { name: "Versions" }).click();
  await expect(page.getByRole("listitem").first()).toContainText("Did not load");
  await page.getByText("Version 2").click();
  await builder.button("Restore this version").click();
  await expect(builder.sheet.getByRole("deletion")).toHaveText(["mode = 'opne'"]);
  await builder.button("Restore").click();
  await expect(page.getByRole("listitem").first()).toContainText(/Version 7.*In force/);
  expect(policyOf(home)).toBe(original);
});

async function teach(home: Home, sayso: Sayso) {
  for (let round = 0; round < 3; round++) {
    await answered(home, sayso, "gh pr create --fill", "approve");
    await answered(home, sayso, "terraform destroy", "deny");
  }
}

test("a suggestion is accepted with one tap, adjusted or dismissed, and never by itself", async ({
  page,
  app,
  home,
  sayso,
}) => {
  const builder = new Builder(page);
  const before = policyOf(home);
  await teach(home, sayso);
  await app.open("Rules");
  const suggestions = page.getByRole("region", { name: "Suggested" }).getByRole("listitem");
  const [allow, deny] = [
    suggestions.filter({ hasText: "gh pr" }),
    suggestions.filter({ hasText: "terraform" }),
  ];
  await expect(allow).toContainText("Approved 3 times, never denied");
  await deny.getByRole("button", { name: "Adjust" }).click();
  await expect(builder.sentence).toContainText(/^Deny.*terraform/);
  await builder.button("Cancel").click();
  await deny.getByRole("button", { name: "Dismiss" }).click();
  await expect(deny).toContainText("Will not be suggested again");
  expect(policyOf(home)).toBe(before);

  await allow.getByRole("button", { name: "Accept" }).click();
  await expect(allow).toContainText("Added to your rules");
  expect(await decision(home, "gh pr create --fill")).toBe("allow");
  await page.reload();
  await expect(builder.button(/gh pr create/)).toBeVisible();
  await expect(suggestions).toHaveCount(0);
});

const VARIED = `
[server.production-db]
mode = "safe"

[[rule]]
name = "${markup("name")}"
outcome = "deny"
tool = "send_email"
not.argument.to.glob = "*@example.com"
why = "Mail stays inside the company."

[[rule]]
outcome = "ask"
directory = "migrations"
effect = ["write", "delete"]

[[rule]]
outcome = "allow"
any = [{ command = ["git status", "git diff"] }, { effect = "post-remote", agent = "claude" }]
not.command = "git push"
`;

for (const [colorScheme, locale] of [
  ["light", "en"],
  ["dark", "de"],
  ["light", "ko"],
  ["dark", "zh"],
] as const) {
  test.describe(`in ${locale} and the ${colorScheme} theme`, () => {
    test.use({ colorScheme, locale, contextOptions: { reducedMotion: "reduce" } });

    test(`axe finds nothing on the Rules screen${locale === "en" ? " @both-sizes" : ""}`, async ({
      page,
      home,
      sayso,
    }) => {
      async function check(name: string, fullPage = true) {
        await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
        await photograph(page, name, fullPage);
        await expectNoSidewaysScroll(page);
        await expect(page.locator("main")).not.toContainText(/rules-[a-z]|[\uE000\uE001]/);
        expect((await new AxeBuilder({ page }).analyze()).violations, name).toEqual([]);
      }
      await teach(home, sayso);
      for (const command of ["git status", "git status", "git diff", "TOKEN=hunter2 ls"])
        await decision(home, command);
      home.write(POLICY, policyOf(home) + VARIED);
      await page.goto((await sayso.pairingCode()).link);
      await page.locator("nav [href='#rules']").click();
      await expect(page.locator("button.rule")).toHaveCount(3);
      await check("rules");

      await page.locator("button.rule").first().click();
      await page.locator(".segments input").nth(1).check();
      await page.locator(".grip").last().click();
      await page.locator("[aria-labelledby=try-title] input").fill("git diff --stat");
      await expect(page.locator("[role=status] .verdicts")).toBeVisible();
      await check("builder");
      await page.locator(".piece-body").first().click();
      await check("picker", false);
      await page.keyboard.press("Escape");

      await page.evaluate(() => location.assign("#rules?versions"));
      await page.locator("summary.row").first().click();
      await expect(page.locator("ins").first()).toBeVisible();
      await check("versions");
    });
  });
}
