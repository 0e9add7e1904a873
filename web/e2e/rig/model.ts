// A scripted model on loopback. Each agent's client brings the dialect that it speaks.

import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export type ToolCall = { tool: string; input: Record<string, unknown>; namespace?: string };
/** One reply of the model. */
export type Step = ((ToolCall | { calls: ToolCall[] }) & { saying?: string }) | { text: string };
export type ToolResult = { id: string; text: string; failed: boolean };

/** What a client sent: the conversation so far, without the model's own turns. */
export type Conversation = { offersTools: boolean; prompts: string[]; results: ToolResult[] };

export type Dialect<Body> = {
  path: RegExp;
  read(body: Body): Conversation;
  /** The server-sent events of one reply. `serial` makes its ids unique. */
  events(step: Step, serial: number, body: Body): { type?: string; [field: string]: unknown }[];
};

export const callsOf = (step: Step) => ("calls" in step ? step.calls : "tool" in step ? [step] : []);
export const textOf = (step: Step) => ("text" in step ? step.text : step.saying);

export const PROMPT = "Please tidy the project.";
/** A conversation that holds this word, and not the user's prompt, is answered from the subagent's script. */
export const SUBAGENT_TASK = "SUBAGENT_TASK";
/** What the model says once its script has run out. */
export const ALL_DONE = "ALL_DONE";

export class Model {
  /** A function is called when its turn comes, for a step that depends on what the client said. */
  readonly script: (Step | (() => Step))[] = [];
  readonly subagentScript: Step[] = [];
  /** Every tool result that reached the model, in order. */
  readonly results: ToolResult[] = [];
  /** All other text in the last request, such as prompts and the notes of hooks. */
  prompts: string[] = [];
  private serial = 0;
  private readonly server = createServer((request, response) => {
    this.serve(request, response).catch(() => response.destroy());
  });

  constructor(private readonly dialect: Dialect<never>) {}

  /** Returns the model's address. */
  async listen(): Promise<string> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  close() {
    this.server.close();
    this.server.closeAllConnections();
  }

  private nextStep({ offersTools, prompts, results }: Conversation): Step {
    // Side requests, such as for a title, do not advance the script.
    if (!offersTools) return { text: "ok" };
    this.prompts = prompts;
    this.results.push(...results.filter(({ id }) => !this.results.some((known) => known.id === id)));
    const isSubagent =
      prompts.some((prompt) => prompt.includes(SUBAGENT_TASK)) &&
      !prompts.some((prompt) => prompt.includes(PROMPT));
    const step = (isSubagent ? this.subagentScript : this.script).shift() ?? { text: ALL_DONE };
    return typeof step === "function" ? step() : step;
  }

  private async serve(request: IncomingMessage, response: ServerResponse) {
    if (request.method !== "POST" || !this.dialect.path.test(request.url?.split("?")[0] ?? "")) {
      response.writeHead(404, { "content-type": "application/json" }).end("{}");
      return;
    }
    const body = (await json(request)) as never;
    const step = this.nextStep(this.dialect.read(body));
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of this.dialect.events(step, ++this.serial, body)) {
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  }
}
