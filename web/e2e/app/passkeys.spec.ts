import type { Request, Session } from "../../src/api/types";
import type { Passkey, Settings, SpaceDetail } from "../../src/team/types";
import { expect } from "../rig/fixtures";
import { Conversation, sendCall } from "../rig/hook";
import { inspect } from "../rig/looks";
import { tap } from "../rig/page";
import { type Member, test } from "../rig/team";

const shell = (command: string) => ({ tool: "Bash", input: { command } });
const GUARDED: Settings = {
  approvals: true,
  floor: "open",
  passkey_for_critical: true,
  passkey_for_looser_policy: true,
};

async function approvalOf(member: Member, text: string) {
  await expect(member.card(text)).toBeVisible();
  const { body } = await member.call<Request[]>("GET", "requests");
  const request = body.find(({ card }) => JSON.stringify(card.action).includes(text));
  return [
    "POST",
    `requests/${request?.id}/decision`,
    { digest: request?.digest, answer: "approve" },
  ] as const;
}

test("a critical approval takes a passkey with the person verified, and a denial takes none", async ({
  team,
}) => {
  const [ada, bo] = [await team.member("admin", "Ada"), await team.member("approver", "Bo")];
  const machine = await team.gate("laptop", "Ada", ada);
  expect((await ada.call("PUT", "space/settings", GUARDED)).body.message).toContain("Add a passkey");
  await ada.addPasskey();
  await ada.open("Space");
  const setting = ada.page.getByRole("switch", { name: "Passkey for critical approvals" });
  await setting.click();
  await expect(setting).toBeChecked();
  await ada.open("Pending");

  const first = sendCall(machine, shell("git push --force origin main"));
  const approve = async (member: Member) => {
    await member.choose("--force", "Hold to approve");
    await tap(member.card("--force").locator("[data-key=y]"));
  };
  await expect(bo.card("--force")).toContainText("Approving takes your passkey.");
  await approve(bo);
  await expect(bo.card("--force")).toContainText("you have none. Add one under Devices.");
  await inspect(bo.page, "no-passkey");
  await ada.verifies(false);
  await approve(ada);
  await expect(ada.card("--force")).toContainText("No passkey was given");
  await ada.verifies(true);
  await tap(ada.card("--force").locator("[data-key=y]"));
  expect((await first.answer).decision).toBe("allow");

  const second = sendCall(machine, shell("git push --force origin master"));
  await bo.choose("origin master", "Deny");
  expect((await second.answer).decision).toBe("deny");
});

test("an assertion confirms one decision of one member, once, at any desk", async ({ team }) => {
  const [ada, bo] = [await team.member("admin", "Ada"), await team.member("approver", "Bo")];
  const machine = await team.gate("laptop", "Ada", ada);
  await Promise.all([ada.addPasskey(), bo.addPasskey()]);
  await ada.addRule({ outcome: "ask", command: ["leave-mark"], approval: { count: 2, passkey: true } });
  const held = sendCall(machine, shell("leave-mark one"));
  sendCall(machine, shell("leave-mark two"));
  const [one, two] = [await approvalOf(ada, "mark one"), await approvalOf(ada, "mark two")];

  expect((await ada.call(...one)).body).toEqual({
    error: "needs-passkey",
    message: "This takes a passkey, so do it in the app.",
  });
  const proof = await ada.sign(await ada.challenge(...one));
  const bosOnAdas = await bo.sign(await ada.challenge(...one));
  const forged = {
    "sayso-passkey": proof["sayso-passkey"].replace(/[^.]+$/, bosOnAdas["sayso-passkey"].split(".")[3] ?? ""),
  };
  const check = async (reply: ReturnType<typeof ada.call>, why: string) =>
    expect((await reply).body).toEqual({ error: "wrong-passkey", message: expect.stringContaining(why) });
  await check(ada.call(...two, proof), "for something else");
  await check(ada.call(one[0], one[1], { ...one[2], reach: { scope: "task" } }, proof), "for something else");
  await check(bo.call(...one, proof), "not one of yours");
  await check(ada.call(...one, bosOnAdas), "not one of yours");
  await check(bo.call(...one, bosOnAdas), "for something else");
  await check(ada.call(...one, forged), "signature is wrong");
  await check(ada.call(...one, { "sayso-passkey": "a.b" }), "four parts");
  expect((await ada.call<Request>(...one, proof)).body.approved_by).toEqual(["Ada"]);
  await check(ada.call(...one, proof), "is used");

  const token = await bo.page.evaluate(() => localStorage.getItem("sayso.token"));
  const elsewhere = await fetch(`${await team.startDesk()}/api/passkey-challenges`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: JSON.stringify({ call: { method: one[0], path: `/api/${one[1]}`, body: JSON.stringify(one[2]) } }),
  });
  expect((await bo.call(...one, await bo.sign((await elsewhere.json()).challenge))).status).toBe(200);
  expect((await held.answer).decision).toBe("allow");
  await expect(ada.card("mark two")).toContainText("0 of 2 approved");
});

test("whatever could loosen takes a passkey, and what tightens does not", async ({ team }) => {
  const ada = await team.member("admin", "Ada");
  await team.code("viewer", "Cy");
  const machine = await team.gate("laptop", "Ada", ada);
  await ada.addPasskey();
  expect((await ada.call("PUT", "space/settings", GUARDED)).status).toBe(200);
  (await new Conversation(machine).begin("Tidy up")).send(shell("leave-mark one"));
  const [, decision, approval] = await approvalOf(ada, "mark one");
  const [{ agent = "", id = "" } = {}] = (await ada.call<Session[]>("GET", "sessions")).body;
  const session = { agent, id };
  const ask = { outcome: "ask", command: ["make"] };

  const cases: [method: string, path: string, body: object, isLooser: boolean][] = [
    ["POST", decision, { ...approval, reach: { scope: "everywhere" } }, true],
    ["POST", "policy", { type: "add", rule: ask }, false],
    ["POST", "policy", { type: "remove", old: ask }, true],
    ["POST", "policy", { type: "add", rule: { ...ask, outcome: "allow" } }, true],
    ["POST", "controls", { type: "mode", session, mode: "safe" }, false],
    ["POST", "controls", { type: "end-mode", session }, true],
    ["POST", "controls", { type: "mode", session, mode: "open" }, true],
    ["POST", "controls", { type: "grant", session, effects: ["git"], seconds: 60 }, true],
    ["POST", "controls", { type: "pause", seconds: 60 }, true],
    ["POST", "controls", { type: "resume" }, false],
    ["PUT", "space/members", { name: "Cy", role: "admin" }, true],
    ["PUT", "space/members", { name: "Cy", role: "approver" }, false],
    ["POST", "space/invitations", { name: "Di", role: "viewer" }, true],
    ["PUT", "space/assigned", { projects: ["shop"], servers: [] }, true],
    ["PUT", "space/settings", { ...GUARDED, floor: "safe" }, false],
    ["PUT", "space/settings", GUARDED, true],
    ["PUT", "space/settings", { ...GUARDED, approvals: false }, true],
    ["PUT", "space/settings", { ...GUARDED, passkey_for_critical: false }, true],
  ];
  for (const [method, path, body, isLooser] of cases) {
    const [plain, what] = [await ada.call(method, path, body), `${path} ${JSON.stringify(body)}`];
    expect(plain.body.error, `${what}: ${plain.body.message}`).toBe(isLooser ? "needs-passkey" : undefined);
    if (isLooser) expect((await ada.confirmed(method, path, body)).body.message, what).toBeUndefined();
  }
  const current = (await ada.call<{ version: string }>("GET", "policy")).body.version;
  expect((await ada.call("POST", "policy/versions/3/restore", { current })).status).toBe(200);
  const tighter = (await ada.call<{ version: string }>("GET", "policy")).body.version;
  expect((await ada.call("POST", "policy/versions/1/restore", { current: tighter })).body.error).toBe(
    "needs-passkey",
  );

  // The app asks for it by itself.
  await ada.open("Space");
  await ada.page.getByRole("combobox", { name: "Role of Di" }).selectOption("Approver");
  const members = async () => (await ada.call<SpaceDetail>("GET", "space")).body.members;
  await expect.poll(members).toContainEqual({ name: "Di", role: "approver" });
});

test("adding another passkey or removing one takes one, and both are in the record", async ({ team }) => {
  const [ada, bo] = [await team.member("admin", "Ada"), await team.member("admin", "Bo")];
  await ada.addPasskey();
  const [first] = (await ada.call<Passkey[]>("GET", "passkeys")).body;
  expect((await ada.call("DELETE", `passkeys/${first?.id}`)).body.error).toBe("needs-passkey");
  expect((await bo.call("DELETE", `passkeys/${first?.id}`)).status).toBe(404);

  // Whoever has only a device of hers cannot add their own.
  const { code } = (await ada.call<{ code: string }>("POST", "pairing-codes")).body;
  const other = await team.browserWith(code);
  await other.plugIn();
  await other.open("Devices");
  await other.page.getByRole("button", { name: "Add a passkey" }).click();
  await expect(other.page.getByRole("alert")).toContainText("No passkey was given");
  expect((await ada.call<Passkey[]>("GET", "passkeys")).body).toHaveLength(1);

  await ada.open("Devices");
  const rows = ada.page.getByRole("region", { name: "Passkeys" }).getByRole("listitem");
  await rows.getByRole("button", { name: /^Remove/ }).click();
  await inspect(ada.page, "devices");
  await rows.getByRole("button", { name: "Yes, remove" }).click();
  await expect(rows).toHaveCount(0);
  await bo.page.goto(`${team.url}/#history?changes`);
  await expect(bo.page.getByText("Ada added a passkey")).toBeVisible();
  await expect(bo.page.getByText("Ada removed a passkey")).toBeVisible();

  // A new member of the same name starts with none.
  await bo.addPasskey();
  expect((await ada.call("DELETE", "space/members/Bo")).status).toBe(200);
  expect((await (await team.member("viewer", "Bo")).call("GET", "passkeys")).body).toEqual([]);
});

test("a second passkey is added with the first", async ({ team }) => {
  const ada = await team.member("admin", "Ada");
  const [touchesFirst, touchesSecond] = [await ada.addPasskey(), await ada.plugIn("usb")];
  await ada.page.route("**/api/passkey-challenges", async (route) => {
    const isForConfirming = "call" in route.request().postDataJSON();
    await Promise.all([touchesFirst(isForConfirming), touchesSecond(!isForConfirming)]);
    await route.continue();
  });
  await ada.open("Devices");
  await ada.page.getByRole("button", { name: "Add a passkey" }).click();
  const rows = ada.page.getByRole("region", { name: "Passkeys" }).getByRole("listitem");
  await expect(rows).toHaveText([/Used/, /Added/]);
});

for (const [name, algorithm] of [
  ["Ed25519", -8],
  ["RS256", -257],
] as const) {
  test(`a passkey for ${name} works too`, async ({ team }) => {
    const ada = await team.member("admin", "Ada");
    await ada.page.evaluate((wanted) => {
      const create = navigator.credentials.create.bind(navigator.credentials);
      navigator.credentials.create = ({ publicKey } = {}) =>
        create({
          publicKey: publicKey && {
            ...publicKey,
            pubKeyCredParams: publicKey.pubKeyCredParams.filter(({ alg }) => alg === wanted),
          },
        });
    }, algorithm);
    await ada.addPasskey();
    const [passkey] = (await ada.call<Passkey[]>("GET", "passkeys")).body;
    expect(await ada.confirmed("DELETE", `passkeys/${passkey?.id}`)).toEqual({ status: 200, body: [] });
  });
}
