import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "../rig/fixtures";
import type { Home } from "../rig/home";
import { inspect } from "../rig/looks";
import { PROGRAM } from "../rig/tools";

const MARKUP = "Lists the <img src=x onerror=alert(1)> tables.\u202e";

const toolsOf = (description: string) => [
  { name: "list_tables", description, annotations: { readOnlyHint: true }, inputSchema: { type: "object" } },
  { name: "query", description: "Runs SQL.", inputSchema: { properties: { sql: { type: "string" } } } },
  { name: "import_rows", description: "Adds rows to a table, and says how many were added.\n".repeat(30) },
];

/** Lists the tools through a relay, as a client does, and returns a way to call them. */
async function connect(home: Home, description: string) {
  home.write("tools.json", JSON.stringify(toolsOf(description)));
  const flags = ["mcp", "--name", "production-db", "--", ...PROGRAM, home.path];
  const relay = spawn("sayso", flags, { cwd: home.project, env: home.env });
  let id = 0;
  const send = (method: string, params: object) => {
    relay.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: ++id, method, params })}\n`);
    return once(relay.stdout, "data").then(String);
  };
  await send("tools/list", {});
  return {
    call: (name: string, input: object = {}) => send("tools/call", { name, arguments: input }),
    [Symbol.dispose]: () => relay.kill(),
  };
}

test("a card shows the server's words as text and every argument @both-sizes", async ({
  app,
  home,
  page,
}) => {
  using client = await connect(home, MARKUP);
  const rows = Array.from({ length: 300 }, (_, id) => ({ id, address: { lines: [`${id} Long Road`] } }));
  void client.call("import_rows", { table: "customers", options: { upsert: true }, rows });
  const card = app.card("import_rows");
  await expect(card).toContainText("production-db");
  await expect(card).toContainText("The server’s own words, unchecked");
  await expect(card).not.toContainText("299 Long Road");
  void client.call("list_tables");
  await expect(app.card("list_tables")).toContainText("<img src=x onerror=alert(1)> tables.U+202E");
  await inspect(page, "cards");
  await card.locator(".content", { hasText: "Long Road" }).getByRole("button").click();
  await expect(card).toContainText("299 Long Road");
});

test("a review lets reads pass until a tool changes @both-sizes", async ({ app, home, page }) => {
  await app.open("Servers");
  await expect(page.getByText("No MCP tools yet")).toBeVisible();
  using client = await connect(home, "Lists the tables.");
  await expect(async () => {
    await page.reload();
    await page.getByRole("link", { name: "3 to review" }).click({ timeout: 3000 });
  }).toPass();
  await page.getByRole("button", { name: "Fill in 2 suggestions" }).click();
  await page.getByLabel("What import_rows is").selectOption("critical");
  await inspect(page, "review");
  await page.getByRole("button", { name: "Save 3 marks" }).click();
  await expect(page.getByText("Saved in your policy.")).toBeVisible();
  expect(await client.call("list_tables")).toContain("list_tables ran");
  expect(await client.call("query", { sql: "SELECT 1" })).toContain("query ran");

  using later = await connect(home, "Lists the tables, and drops the empty ones.");
  void later.call("list_tables");
  await app.open("Pending");
  await expect(app.card("list_tables").getByRole("insertion")).toContainText("drops the empty ones");
  await page.emulateMedia({ colorScheme: "dark" });
  await inspect(page, "changed-card");
  await page.getByRole("link", { name: "Review this server’s tools" }).click();
  await expect(page.getByRole("deletion")).toContainText("Lists the tables.");
  await inspect(page, "changed-review");
  await page.getByLabel("What list_tables is").selectOption("routine");
  await page.getByRole("button", { name: "Save 1 mark" }).click();
  await expect(page.getByRole("deletion")).toHaveCount(0);
  expect(await later.call("list_tables", { schema: "public" })).toContain("list_tables ran");

  await page.getByRole("button", { name: "Forget this server" }).click();
  await page.getByRole("button", { name: "Forget its tools" }).click();
  await expect(page.getByText("No MCP tools yet")).toBeVisible();
});
