import { join } from "node:path";
import { anthropic } from "./anthropic";
import { Client, installed, KEY } from "./client";
import type { Home } from "./home";
import type { Step, ToolCall } from "./model";

export { PROMPT } from "./model";

export const bash = (command: string): ToolCall => ({ tool: "Bash", input: { command } });

export const ask = (...questions: [string, Record<string, string>, "several"?][]): ToolCall => ({
  tool: "AskUserQuestion",
  input: {
    questions: questions.map(([question, options, several]) => ({
      question,
      header: "Choice",
      options: Object.entries(options).map(([label, description]) => ({ label, description })),
      multiSelect: Boolean(several),
    })),
  },
});

export class Claude extends Client {
  readonly name = "claude";
  readonly title = "Claude Code";
  // The platform's own package, which works whether or not npm ran the install script.
  readonly program = [installed(`@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`)];
  protected readonly ready = "❯";

  constructor(home: Home) {
    super(home, anthropic);
    home.env.CLAUDE_CONFIG_DIR = join(home.path, ".claude");
  }

  protected configure(modelAddress: string) {
    const pastFirstRun = {
      hasCompletedOnboarding: true,
      bypassPermissionsModeAccepted: true,
      theme: "dark",
      customApiKeyResponses: { approved: [KEY.slice(-20)], rejected: [] },
      projects: { [this.home.project]: { hasTrustDialogAccepted: true } },
    };
    this.home.write(".claude/.claude.json", JSON.stringify(pastFirstRun));
    return {
      ANTHROPIC_BASE_URL: modelAddress,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_ERROR_REPORTING: "1",
    };
  }

  protected headlessArguments = (prompt: string) => ["-p", prompt];

  protected modeFlags(interactive: boolean) {
    if (this.mode === "bypass") return ["--permission-mode", "bypassPermissions"];
    // Its terminal starts in auto mode, whose check needs the maker's server.
    return interactive ? ["--permission-mode", "manual"] : [];
  }

  override interactive(mode?: string) {
    return mode ? super.interactive("--permission-mode", mode) : super.interactive();
  }

  shell = bash;

  write = (file_path: string, content: string): ToolCall => ({
    tool: "Write",
    input: { file_path, content },
  });

  delegate = (prompt: string): Step[] => [
    { tool: "Agent", input: { description: "Small job", prompt, subagent_type: "general-purpose" } },
  ];
}
