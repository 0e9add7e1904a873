import { readdirSync } from "node:fs";
import { Client, installed, KEY } from "./client";
import type { Home } from "./home";
import type { Step, ToolCall } from "./model";
import { openai } from "./openai";

// The platform's own program, so that a signal reaches it and not npm's launcher.
const VENDOR = installed(`@openai/codex-${process.platform}-${process.arch}/vendor`);

export const exec = (cmd: string, more: object = {}): ToolCall => ({
  tool: "exec_command",
  input: { cmd, ...more },
});
export const ESCALATED = { sandbox_permissions: "require_escalated", justification: "It needs more room." };
export const patchText = (...lines: string[]) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");
export const patch = (...lines: string[]): ToolCall => ({
  tool: "apply_patch",
  input: { freeForm: patchText(...lines) },
});
/** Code mode: the model calls its tools from JavaScript. */
export const script = (code: string): ToolCall => ({ tool: "exec", input: { freeForm: code } });

export class Codex extends Client {
  readonly name = "codex";
  readonly title = "Codex";
  override readonly safe = "$safe on";
  readonly program = [`${VENDOR}/${readdirSync(VENDOR)[0]}/bin/codex`];
  protected readonly ready = "›";

  constructor(home: Home) {
    super(home, openai);
  }

  protected configure(modelAddress: string) {
    this.home.write(
      ".codex/config.toml",
      `model_provider = "mock"
approval_policy = "on-request"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
# A login shell would lose the test's PATH.
allow_login_shell = false

[analytics]
enabled = false

[feedback]
enabled = false

[model_providers.mock]
name = "mock"
base_url = "${modelAddress}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"

[projects."${this.home.project}"]
trust_level = "trusted"
`,
    );
    return { MOCK_API_KEY: KEY };
  }

  protected headlessArguments = (prompt: string) => ["exec", prompt];

  protected modeFlags(interactive: boolean) {
    // The shared daemon would outlive the test, and copies the whole program into the home.
    const alone = interactive ? ["--no-daemon"] : [];
    return this.mode === "bypass" ? [...alone, "--dangerously-bypass-approvals-and-sandbox"] : alone;
  }

  shell = (command: string) => exec(command);

  write = (path: string, content: string) => patch(`*** Add File: ${path}`, `+${content}`);

  delegate(message: string): Step[] {
    const namespace = "collaboration";
    return [
      { namespace, tool: "spawn_agent", input: { task_name: "job", message, fork_turns: "none" } },
      { namespace, tool: "wait_agent", input: { timeout_ms: 100_000 } },
    ];
  }
}
