// The relay, and the servers and clients of web/mcp, in a test's home.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { test as base, expect } from "../rig/fixtures";
import type { Home, Running } from "../rig/home";

export const tool = (path: string) => fileURLToPath(new URL(`../../mcp/${path}`, import.meta.url));
export const NODE = tool(".runtime/bin/node");
export const PYTHON = tool(".runtime/bin/python");
export const STDIO_SERVER = [NODE, tool("server/stdio.ts")];
export const program = (name: string) => [NODE, tool(`node_modules/.bin/${name}`)];
export const STILL_WAITING = "Repeat the identical call";

/** Waits until a process has printed this, and returns the first match. */
export function prints({ child, exit }: Running, pattern: RegExp, stream: "stdout" | "stderr" = "stdout") {
  let printed = "";
  return new Promise<string>((resolve, reject) => {
    child[stream]?.on("data", (text) => {
      printed += text;
      const match = printed.match(pattern);
      if (match) resolve(match[0]);
    });
    exit.then(({ stdout, stderr }) => reject(new Error(`No ${pattern} in: ${stdout}${stderr}`)));
  });
}

class Mcp {
  constructor(private readonly home: Home) {
    if (!existsSync(NODE)) throw new Error("Run scripts/install-mcp-tools first.");
  }

  start([program = "", ...args]: string[]): Running {
    return this.home.start(program, args);
  }

  /** Returns the address of our own server. */
  httpServer(...flags: string[]): Promise<string> {
    return prints(this.start([NODE, tool("server/http.ts"), ...flags]), /http:\S+\/mcp/);
  }

  /** The command of a relay to an address or a command. It needs nothing from its environment. */
  relay(server: string | string[], ...flags: string[]): string[] {
    const data = ["--data", join(this.home.path, ".sayso/data")];
    const upstream = typeof server === "string" ? ["--url", server] : ["--", ...server];
    return [
      `${process.env.SAYSO_BIN_DIR}/sayso`,
      "mcp",
      "--name",
      "my-notes",
      ...data,
      ...flags,
      ...upstream,
    ];
  }

  /** Starts a relay for HTTP clients, and returns its address with the token in it. */
  async listen(server: string | string[], ...flags: string[]): Promise<string> {
    const relay = this.start(this.relay(server, "--listen", "127.0.0.1:0", ...flags));
    const address = await prints(relay, /http:\S+\/mcp/);
    return `${address}/${readFileSync(join(this.home.path, ".sayso/data/mcp-my-notes.token"), "utf8")}`;
  }

  allow(condition: string) {
    this.home.write(".sayso/policy.toml", `[[rule]]\noutcome = "allow"\n${condition}\n`);
  }

  /** One for each time that the tool `note` has run. */
  get notes(): string[] {
    const file = join(this.home.project, "notes.txt");
    return existsSync(file) ? readFileSync(file, "utf8").trim().split("\n") : [];
  }
}

export const test = base.extend<{ mcp: Mcp }>({
  mcp: ({ home, sayso: _serving }, use) => use(new Mcp(home)),
});

export { expect };
