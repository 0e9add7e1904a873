import { expect } from "@playwright/test";
import type { Entry, PairingCode, Request } from "../../src/api/types";
import type { Home, Running } from "./home";

/** The real `sayso` program, in a test's home. */
export class Sayso {
  url = "";
  private daemon?: Running;

  constructor(private readonly home: Home) {}

  run(...args: string[]): Promise<string> {
    return this.home.run("sayso", args);
  }

  private async list<Row>(...args: string[]): Promise<Row[]> {
    const lines = (await this.run(...args, "--json")).split("\n");
    return lines.filter(Boolean).map((line) => JSON.parse(line));
  }

  /** A second start keeps the first one's address, as a user's would. */
  async serve(...flags: string[]) {
    const address = this.url ? new URL(this.url).host : "127.0.0.1:0";
    this.daemon = this.home.start("sayso", ["serve", "--listen", address, ...flags]);
    await expect(async () => {
      this.url = JSON.parse(await this.run("status", "--json")).url;
      expect(this.url).toMatch(/^http/);
    }).toPass({ intervals: [50, 100], timeout: 40_000 });
  }

  freeze() {
    this.daemon?.child.kill("SIGSTOP");
  }

  async kill() {
    this.daemon?.child.kill("SIGKILL");
    await this.daemon?.exit;
  }

  async pairingCode(): Promise<PairingCode> {
    return JSON.parse(await this.run("pair", "--json"));
  }

  pending() {
    return this.list<Request>("pending");
  }

  /** Waits until a request is pending. */
  async waiting(): Promise<[Request, ...Request[]]> {
    let requests: Request[] = [];
    const count = async () => {
      requests = await this.pending();
      return requests.length;
    };
    await expect.poll(count, { intervals: [100, 250] }).toBeGreaterThan(0);
    return requests as [Request, ...Request[]];
  }

  record() {
    return this.list<Entry>("log");
  }
}
