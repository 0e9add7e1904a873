import { fileURLToPath } from "node:url";
import type { Home, Running, Variables } from "./home";
import { type Dialect, Model, PROMPT, type Step, type ToolCall } from "./model";
import { Terminal } from "./terminal";

export const KEY = "dummy-key-for-the-loopback-model";

export const installed = (path: string) =>
  fileURLToPath(new URL(`../../node_modules/${path}`, import.meta.url));

/** `bypass` is the mode in which the client has no checks of its own. */
export type Mode = "default" | "bypass";

/** The real client of an agent, talking to a scripted model. */
export abstract class Client {
  readonly model: Model;
  readonly terminal: Terminal;
  /** What points the client at the model. */
  env: Variables = {};
  mode: Mode = "default";

  /** Its name for Sayso. */
  abstract readonly name: string;
  abstract readonly title: string;
  /** How its user types `/safe`. */
  readonly safe: string = "/safe";
  /** How a subagent's script has to end. */
  readonly report: Step[] = [];
  /** The program and its first arguments. */
  abstract readonly program: string[];
  /** On its screen once it takes a message. */
  protected abstract readonly ready: string;

  constructor(
    protected readonly home: Home,
    dialect: Dialect<never>,
  ) {
    this.model = new Model(dialect);
    this.terminal = new Terminal(home);
  }

  /** Writes the settings that a user would have before Sayso is installed. */
  protected abstract configure(modelAddress: string): Variables;
  protected abstract headlessArguments(prompt: string): string[];
  protected abstract modeFlags(interactive: boolean): string[];
  abstract shell(command: string): ToolCall;
  abstract write(path: string, content: string): ToolCall;
  /** The replies that start a subagent and wait for it. */
  abstract delegate(task: string): Step[];

  /** The flags without which it refuses to write in `folder` at all. */
  reaching(_folder: string): string[] {
    return [];
  }

  async startModel() {
    this.env = this.configure(await this.model.listen());
  }

  headless(...flags: string[]): Running {
    return this.ask(PROMPT, ...flags);
  }

  /** One headless turn. */
  ask(prompt: string, ...flags: string[]): Running {
    const [program = "", ...first] = this.program;
    const args = [...first, ...this.headlessArguments(prompt), ...this.modeFlags(false), ...flags];
    return this.home.start(program, args, { env: this.env });
  }

  /** Starts it in its terminal, and says nothing yet. */
  async open(...flags: string[]) {
    await this.terminal.open([...this.program, ...this.modeFlags(true), ...flags], this.env);
    await this.terminal.shows(this.ready);
  }

  async interactive(...flags: string[]) {
    await this.open(...flags);
    await this.terminal.say(PROMPT);
  }

  /** All that the model has been sent, apart from its own words. */
  get heard(): string {
    return [...this.model.prompts, ...this.model.results.map(({ text }) => text)].join("\n");
  }

  async stop() {
    await this.terminal.close();
    this.model.close();
    this.home.log.push(`The model received: ${JSON.stringify(this.model.results, null, 2)}`);
  }
}
