// A shared desk on SQLite, with real gates, and members whose browsers have a virtual authenticator.

import type { Browser, BrowserContext, CDPSession, Page } from "@playwright/test";
import type { Role, SpaceDetail } from "../../src/team/types";
import { App } from "./app";
import { test as base, expect, watch } from "./fixtures";
import { Home } from "./home";

export type Reply<Body> = { status: number; body: Body };
type Problem = { error?: string; message?: string };

export class Member extends App {
  private authenticator?: { browser: CDPSession; authenticatorId: string };

  /** Gives the browser an authenticator. Returns a switch for whether the person touches it when asked. */
  async plugIn(transport: "internal" | "usb" = "internal") {
    const browser = this.authenticator?.browser ?? (await this.page.context().newCDPSession(this.page));
    await browser.send("WebAuthn.enable");
    const options = {
      protocol: "ctap2",
      transport,
      hasResidentKey: true,
      hasUserVerification: true,
      isUserVerified: true,
    } as const;
    const { authenticatorId } = await browser.send("WebAuthn.addVirtualAuthenticator", { options });
    this.authenticator = { browser, authenticatorId };
    return (enabled: boolean) =>
      browser.send("WebAuthn.setAutomaticPresenceSimulation", { authenticatorId, enabled });
  }

  /** Whether the person gets past the authenticator's check. */
  async verifies(isUserVerified: boolean) {
    const { browser, authenticatorId = "" } = this.authenticator ?? {};
    await browser?.send("WebAuthn.setUserVerified", { authenticatorId, isUserVerified });
  }

  async addPasskey() {
    const touches = await this.plugIn();
    await this.open("Devices");
    await this.page.getByRole("button", { name: "Add a passkey" }).click();
    await expect(this.page.getByRole("region", { name: "Passkeys" }).getByRole("listitem")).toHaveCount(1);
    await this.open("Pending");
    return touches;
  }

  /** Calls the API as this browser, without the app. */
  call<Body = Problem>(method: string, path: string, body?: object, more: object = {}): Promise<Reply<Body>> {
    return this.page.evaluate(
      async ({ method, path, body, more }) => {
        const authorization = `Bearer ${localStorage.getItem("sayso.token")}`;
        const headers = { authorization, "content-type": "application/json", ...more };
        const response = await fetch(`/api/${path}`, { method, headers, body });
        return { status: response.status, body: await response.json() };
      },
      { method, path, body: body && JSON.stringify(body), more },
    );
  }

  /** A challenge for one call. */
  async challenge(method: string, path: string, body?: object): Promise<string> {
    const call = { method, path: `/api/${path}`, body: body ? JSON.stringify(body) : "" };
    return (await this.call<{ challenge: string }>("POST", "passkey-challenges", { call })).body.challenge;
  }

  /** The header with which this browser's authenticator answers a challenge. */
  async sign(challenge: string) {
    const parts = await this.page.evaluate(
      async (bytes) => {
        const publicKey = { challenge: new Uint8Array(bytes), userVerification: "required" } as const;
        const { rawId, response } = (await navigator.credentials.get({ publicKey })) as PublicKeyCredential;
        const { clientDataJSON, authenticatorData, signature } = response as AuthenticatorAssertionResponse;
        return [rawId, clientDataJSON, authenticatorData, signature].map((part) => [...new Uint8Array(part)]);
      },
      [...Buffer.from(challenge, "base64url")],
    );
    return { "sayso-passkey": parts.map((part) => Buffer.from(part).toString("base64url")).join(".") };
  }

  async confirmed<Body = Problem>(method: string, path: string, body?: object) {
    return this.call<Body>(method, path, body, await this.sign(await this.challenge(method, path, body)));
  }

  async addRule(rule: object) {
    expect((await this.call("POST", "policy", { type: "add", rule })).status).toBe(200);
  }
}

export class Team {
  /** By name, since a passkey takes no IP address. */
  url = "";
  readonly faults: string[][] = [];
  private readonly database: string[];
  private readonly machines: Home[] = [];
  private readonly browsers: BrowserContext[] = [];

  constructor(
    private readonly home: Home,
    private readonly browser: Browser,
  ) {
    this.database = ["--database", `sqlite:${home.path}/desk.db`];
  }

  /** Starts a desk on the team's database, and gives its address. */
  startDesk(): Promise<string> {
    const { child, exit } = this.home.start("sayso", ["desk", ...this.database, "--listen", "127.0.0.1:0"]);
    return new Promise((resolve, reject) => {
      let said = "";
      child.stdout?.on("data", (text) => {
        said += text;
        const port = /127\.0\.0\.1:(\d+)\D/.exec(said)?.[1];
        if (port) resolve(`http://localhost:${port}`);
      });
      exit.then(({ stderr }) => reject(new Error(stderr)));
    });
  }

  async code(role: Role | "gate", name: string, ...flags: string[]) {
    const invite = ["desk", "invite", ...this.database, "--as", role, "--name", name, ...flags];
    return (await this.home.run("sayso", invite)).trim();
  }

  async newPage(options: object = {}): Promise<Page> {
    const context = await this.browser.newContext(options);
    this.browsers.push(context);
    const page = await context.newPage();
    this.faults.push(watch(page));
    return page;
  }

  async member(role: Role, name: string, ...flags: string[]): Promise<Member> {
    return this.browserWith(await this.code(role, name, ...flags));
  }

  async browserWith(code: string): Promise<Member> {
    const member = new Member(await this.newPage());
    await member.page.goto(`${this.url}/#pair=${code}`);
    await member.isLive();
    // Once the app knows that the desk is shared.
    await expect(member.page.locator("nav [href='#space']")).toBeAttached();
    return member;
  }

  /** A machine that runs `sayso` with these words, which an invitation gave, and then its gate. */
  async joinWith(words: string[]): Promise<Home> {
    const machine = new Home();
    this.machines.push(machine);
    await machine.run("sayso", words);
    machine.start("sayso", ["serve", "--listen", "127.0.0.1:0"]);
    return machine;
  }

  /** Returns once `watcher` sees it linked. */
  async gate(name: string, owner: string, watcher: Member): Promise<Home> {
    const machine = await this.joinWith(["join", this.url, await this.code("gate", name, "--owner", owner)]);
    const gates = async () => (await watcher.call<SpaceDetail>("GET", "space")).body.gates;
    await expect.poll(gates).toContainEqual(expect.objectContaining({ name, is_linked: true }));
    return machine;
  }

  async stop() {
    await Promise.all(this.browsers.map((context) => context.close()));
    await Promise.all(this.machines.map((machine) => machine.remove()));
  }
}

export const test = base.extend<{ team: Team }>({
  team: async ({ home, browser }, use) => {
    const team = new Team(home, browser);
    team.url = await team.startDesk();
    await use(team);
    await team.stop();
    expect(team.faults.flat()).toEqual([]);
  },
});
