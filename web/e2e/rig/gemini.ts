import { Client, installed, KEY } from "./client";
import { google } from "./google";
import type { Home } from "./home";
import type { Step, ToolCall } from "./model";

export class Gemini extends Client {
  readonly name = "gemini";
  readonly title = "Gemini CLI";
  override readonly report = [{ tool: "complete_task", input: { result: { response: "Done." } } }];
  readonly program = [process.execPath, installed("@google/gemini-cli/bundle/gemini.js")];
  protected readonly ready = "Type your message";

  constructor(home: Home) {
    super(home, google);
  }

  protected configure(modelAddress: string) {
    const settings = {
      security: { auth: { selectedType: "gemini-api-key" } },
      model: { name: "gemini-2.5-pro" },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
    };
    this.home.write(".gemini/settings.json", JSON.stringify(settings, null, 2));
    this.trustFolder(true);
    // Otherwise it starts itself a second time, and a signal reaches only the first.
    return { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: modelAddress, GEMINI_CLI_NO_RELAUNCH: "true" };
  }

  trustFolder(trusted: boolean) {
    const folders = { [this.home.project]: trusted ? "TRUST_FOLDER" : "DO_NOT_TRUST" };
    this.home.write(".gemini/trustedFolders.json", JSON.stringify(folders));
  }

  protected headlessArguments = (prompt: string) => ["-p", prompt];

  protected modeFlags = () => (this.mode === "bypass" ? ["--yolo"] : []);

  override reaching = (folder: string) => ["--include-directories", folder];

  shell = (command: string, more: object = {}): ToolCall => ({
    tool: "run_shell_command",
    input: { command, description: "A step", ...more },
  });

  write = (file_path: string, content: string): ToolCall => ({
    tool: "write_file",
    input: { file_path, content },
  });

  delegate = (prompt: string): Step[] => [
    { tool: "invoke_agent", input: { agent_name: "generalist", prompt } },
  ];
}
