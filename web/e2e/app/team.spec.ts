import { Builder } from "../rig/builder";
import { expect } from "../rig/fixtures";
import { Conversation, sendCall } from "../rig/hook";
import { inspect } from "../rig/looks";
import { markup } from "../rig/page";
import { Member, test } from "../rig/team";

const shell = (command: string) => ({ tool: "Bash", input: { command } });

test("someone working alone sees none of it", async ({ app, home }) => {
  sendCall(home, shell("leave-mark one"));
  await expect(app.button("leave-mark", "Approve")).toBeVisible();
  await expect(app.page.locator(".whose, .approvers, [href='#space']")).toHaveCount(0);
  await app.open("Devices");
  await expect(app.page.getByText("This device")).toBeVisible();
  await expect(app.page.getByText(/passkey/i)).toHaveCount(0);
});

test("a quorum shows its progress, and each member why they cannot approve @both-sizes", async ({ team }) => {
  const ada = await team.member("admin", "Ada");
  const [bo, cy] = [await team.member("approver", "Bo"), await team.member("approver", "Cy")];
  const [di, ed] = [await team.member("viewer", "Di"), await team.member("approver", "Ed")];
  const machine = await team.gate("build-box", "Ada", ada);
  await ada.addRule({
    outcome: "ask",
    command: ["leave-mark"],
    approval: { by: ["Ada", "Bo", "Cy"], count: 2, not_own: true },
  });
  const held = (await new Conversation(machine).begin("Ship the release")).send(shell("leave-mark release"));

  const check = async (member: Member, why: string, buttons: string[]) => {
    await expect(member.card("leave-mark")).toContainText(why);
    const shown = member.card("leave-mark").locator(".answer button");
    await expect(shown).toHaveText(buttons);
  };
  await check(ada, "Your own agent asked", ["", "Deny"]);
  await check(di, "not decide it. Ask Ada.", []);
  await check(ed, "names other approvers", ["", "Deny"]);
  await check(bo, "Waiting for Bo and Cy", ["", "Deny", "Approve"]);
  await expect(bo.card("leave-mark").locator(".whose")).toHaveText(
    "Space: defaultMachine: build-boxOwner: Ada",
  );
  await bo.choose("leave-mark", "Approve");
  await check(bo, "You have approved", ["", "Deny"]);
  await check(cy, "1 of 2 approvedApproved by Bo · Waiting for Cy", ["", "Deny", "Approve"]);
  await inspect(cy.page, "quorum");
  await bo.page.emulateMedia({ colorScheme: "dark" });
  await inspect(bo.page, "approved");
  await cy.choose("leave-mark", "Approve");
  expect((await held.answer).decision).toBe("allow");
  await di.settled("leave-mark", /Approved by Cy on Chrome/);

  await di.open("History");
  await di.page.getByText("leave-mark release").click();
  await expect(di.page.locator(".facts")).toContainText("ApproversBo and CyPolicyVersion 2Machinebuild-box");
  await inspect(di.page, "history");
  await di.page.getByRole("link", { name: "Changes" }).click();
  await expect(di.page.getByRole("listitem").filter({ hasText: "became version 2" })).toContainText(
    "Ada · Chrome",
  );
  await inspect(di.page, "changes");
});

test("a viewer can only look, until their role is raised @both-sizes", async ({ team }) => {
  const [ada, di] = [await team.member("admin", "Ada"), await team.member("viewer", "Di")];
  const machine = await team.gate("laptop", "Ada", ada);
  await ada.addRule({ outcome: "deny", command: ["make"] });
  const held = (await new Conversation(machine).begin("Tidy up")).send(shell("leave-mark one"));
  for (const screen of ["Sessions", "Rules", "Space"]) {
    await di.open(screen);
    await expect(di.page.locator(".team-note")).toContainText("Ask Ada.");
    await expect(di.page.locator(".session, .panel").first()).toBeVisible();
    await expect(di.page.locator("main :is(button, input, select):enabled:not(.quote)")).toHaveCount(0);
    await inspect(di.page, screen);
  }
  await di.open("Sessions");
  await expect(di.page.locator(".session")).toContainText("Machine: laptopOwner: AdaAdaTidy up");
  await ada.open("Sessions");
  await expect(ada.page.getByRole("region", { name: "Sessions on your machines" })).toBeVisible();
  await di.open("Pending");
  await expect(di.card("leave-mark")).toContainText("not decide it");
  await ada.open("Space");
  await ada.page.getByRole("combobox", { name: "Role of Di" }).selectOption("Approver");
  await di.choose("leave-mark", "Approve");
  expect((await held.answer).decision).toBe("allow");
});

test("a card that a snapshot had no room for follows a new role too", async ({ team }) => {
  const [ada, di] = [await team.member("admin", "Ada"), await team.member("viewer", "Di")];
  // As if earlier requests had filled each snapshot.
  await di.page.routeWebSocket("**/api/live", (socket) =>
    socket.connectToServer().onMessage((message) => {
      const event = JSON.parse(String(message));
      if (event.type !== "snapshot") return socket.send(message);
      const requests: { id: string }[] = event.requests;
      socket.send(JSON.stringify({ ...event, requests: [], more: requests.map(({ id }) => id) }));
      for (const request of requests) socket.send(JSON.stringify({ type: "request", request }));
    }),
  );
  await di.page.reload();
  sendCall(await team.gate("laptop", "Ada", ada), shell("leave-mark --password hunter42"));
  await expect(di.card("leave-mark")).toContainText("--password ********");
  await ada.open("Space");
  await ada.page.getByRole("combobox", { name: "Role of Di" }).selectOption("Approver");
  await expect(di.card("leave-mark")).toContainText("--password hunter42");
});

test("an admin invites a member and a machine, and removes them @both-sizes", async ({ team }) => {
  const ada = await team.member("admin", "Ada");
  const [{ page }, sheet] = [ada, ada.page.getByRole("dialog")];
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const name = markup("name");
  await ada.open("Space");
  await press("Invite a member");
  await sheet.getByLabel("Name").fill(name);
  await inspect(page, "invite");
  await press("Invite");
  const code = await sheet.locator("code").nth(1).innerText();
  await inspect(page, "invitation");
  await press("Done");

  const bo = new Member(await team.newPage());
  await bo.page.goto(team.url);
  await expect(bo.page.getByText("Open the link of your invitation")).toBeVisible();
  await bo.page.getByLabel("Pairing code").fill(code);
  await inspect(bo.page, "pair");
  await bo.page.getByRole("button", { name: "Pair" }).click();
  await bo.isLive();

  await press("Add a machine");
  await sheet.getByLabel("Name of the machine").fill("build-box");
  await press("Invite");
  const machine = await team.joinWith((await sheet.locator("code").innerText()).split(" ").slice(1));
  await press("Done");
  await expect(page.getByRole("listitem").filter({ hasText: "build-box" })).toContainText("Linked");
  await page.getByLabel("Folder name or full path").fill("/srv/shop");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("button", { name: "Remove /srv/shop" })).toBeVisible();
  await inspect(page, "space");

  await page.getByRole("switch", { name: /^Approvals/ }).click();
  await press("Turn approvals off");
  await expect(page.getByRole("switch", { name: /^Approvals/ })).not.toBeChecked();
  await expect.poll(async () => (await sendCall(machine, shell("ls")).answer).decision).toBeUndefined();

  await press(`Remove ${name}`);
  await press("Yes, remove");
  await expect(bo.page.getByRole("alert")).toContainText(/removed from the team.*Ask Ada\./);
  // Bo can hear of it before Ada's page does.
  await expect(page.getByRole("button", { name: "Yes, remove" })).toHaveCount(0);
  await press("Remove build-box");
  await press("Yes, remove");
  await expect(page.getByText("No machine has joined")).toBeVisible();
});

test("each space has its own rules, and the builder says who approves @both-sizes", async ({ team }) => {
  const [ada, bo] = [await team.member("admin", "Ada"), await team.member("viewer", "Bo")];
  const [{ page }, builder] = [ada, new Builder(ada.page)];
  const switcher = (member: Member) => member.page.getByRole("combobox", { name: "Space" });
  await ada.open("Space");
  await builder.button("New space").click();
  await expect(switcher(ada)).toHaveCount(0);
  await builder.sheet.getByLabel("Name").fill("Payments");
  await builder.button("Make the space").click();
  await expect(switcher(ada)).toHaveValue("payments");
  await builder.button("Invite a member").click();
  await builder.sheet.getByLabel("Name").fill("bo");
  await builder.button("Invite").click();
  await builder.button("Add that person").click();
  await expect(page.getByRole("combobox", { name: "Role of Bo" })).toHaveValue("approver");

  // No machine is linked, so the change cannot be tried, but it can be saved.
  await ada.open("Rules");
  await builder.button("New rule").click();
  await page.getByRole("radio", { name: "Ask" }).check();
  await builder.tile("Command").click();
  await builder.choose("make deploy");
  for (const name of ["Ada", "Bo"]) await page.getByRole("checkbox", { name }).check();
  await page.getByLabel("Approvals needed").selectOption("2");
  await page.getByRole("switch", { name: "Each with a passkey" }).click();
  const terms = "Ada and Bo must approve. Each approval takes a passkey.";
  await expect(builder.sentence).toContainText(terms);
  await inspect(page, "builder");
  await builder.save();

  await bo.open("Rules");
  await expect(bo.page.getByText("Normal", { exact: true })).toBeVisible();
  await expect(bo.page.getByText("make deploy")).toHaveCount(0);
  await switcher(bo).selectOption("payments");
  await bo.page.reload();
  await expect(bo.page.locator(".rule .sentence")).toContainText(terms);
  await inspect(bo.page, "rules");
  await ada.call("DELETE", "space/members/Bo", undefined, { "sayso-space": "payments" });
  await expect(switcher(bo)).toHaveCount(0);
  await expect(bo.page.getByText("make deploy")).toHaveCount(0);
  await expect(bo.page.getByText("Normal", { exact: true })).toBeVisible();
});

for (const locale of ["de-DE", "ko-KR", "zh-CN"]) {
  test(`the Space screen fits a phone in ${locale}`, async ({ team }) => {
    const page = await team.newPage({ locale, colorScheme: "dark" });
    await team.code("approver", "Bo");
    await page.goto(`${team.url}/#pair=${await team.code("admin", "Ada")}`);
    await expect(page.locator(".link[data-link=live]")).toBeVisible();
    await page.goto(`${team.url}/#space`);
    await expect(page.locator("#mode-title")).toBeVisible();
    await expect(page.locator("main")).not.toContainText(/team-|Members|Approvals/);
    await inspect(page, "space");
  });
}

test("an admin revokes another member's device, and the member stays", async ({ team }) => {
  const [ada, bo] = [await team.member("admin", "Ada"), await team.member("approver", "Bo")];
  const devices = (page: typeof ada.page) => page.getByRole("region", { name: "Members’ devices" });
  await bo.open("Space");
  await expect(bo.page.getByRole("region", { name: "Members", exact: true })).toBeVisible();
  await expect(devices(bo.page)).toBeHidden();

  await ada.open("Space");
  await devices(ada.page)
    .getByRole("button", { name: /^Remove Bo: / })
    .click();
  await inspect(ada.page, "member-devices");
  await ada.page.getByRole("button", { name: "Yes, remove" }).click();
  await expect(bo.page.getByRole("alert")).toContainText("this device was revoked");
  await expect(devices(ada.page)).toBeHidden();
  await expect(ada.page.getByRole("region", { name: "Members", exact: true })).toContainText("Bo");
});
