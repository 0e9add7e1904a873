import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect } from "@playwright/test";
import type { Home, Variables } from "./home";

/** One program in a tmux server of its own. */
export class Terminal {
  private opened = false;

  constructor(private readonly home: Home) {}

  private tmux(args: string[], env?: Variables): Promise<string> {
    return this.home.run("tmux", ["-u", "-f", "/dev/null", "-S", join(this.home.path, "tmux"), ...args], env);
  }

  async open(command: string[], env: Variables) {
    await this.tmux(["new-session", "-d", "-x", "130", "-y", "60", ...command], env);
    this.opened = true;
  }

  screen(): Promise<string> {
    return this.tmux(["capture-pane", "-p"]);
  }

  async shows(text: string | RegExp) {
    await expect.poll(() => this.screen(), { intervals: [100, 250] }).toMatch(text);
  }

  async press(key: string) {
    await this.tmux(["send-keys", key]);
  }

  /** Presses a key until the screen loses `text`. A dialog ignores keys for a moment after it opens. */
  async dismiss(text: string, key: string) {
    await this.shows(text);
    await expect(async () => {
      if ((await this.screen()).includes(text)) await this.press(key);
      await expect.poll(() => this.screen(), { intervals: [100], timeout: 3000 }).not.toContain(text);
    }).toPass({ timeout: 40_000 });
  }

  async say(text: string) {
    await this.tmux(["send-keys", "-l", text]);
    await this.shows(text.trim());
    // Codex and Gemini take an Enter that follows other keys at once for a part of a paste.
    await setTimeout(300);
    await this.press("Enter");
  }

  /** As when its window is closed. */
  async hangUp() {
    await this.tmux(["kill-session"]);
    this.opened = false;
  }

  async killProgram() {
    process.kill(Number(await this.tmux(["display-message", "-p", "#{pane_pid}"])), "SIGKILL");
    this.opened = false;
  }

  async close() {
    if (!this.opened) return;
    this.home.log.push(await this.screen());
    await this.killProgram();
  }
}
