import { randomUUID } from "node:crypto";
import type { Home } from "./home";
import { type HeldCall, sendCall } from "./hook";
import type { ToolCall } from "./model";

/** The calls of one reply of Claude's, whose hooks fire one at a time. */
export class Reply {
  private readonly id = randomUUID();

  constructor(
    private readonly home: Home,
    private readonly calls: ToolCall[],
  ) {}

  /** Puts the first `count` calls in the transcript. */
  write(count = this.calls.length) {
    const rows = this.calls.slice(0, count).map(({ tool, input }, index) => {
      const content = [{ type: "tool_use", id: `toolu_${index}`, name: tool, input }];
      return `${JSON.stringify({ type: "assistant", message: { id: "reply", content } })}\n`;
    });
    this.home.write(`${this.id}.jsonl`, rows.join(""));
  }

  send(index: number): HeldCall {
    const call = this.calls[index];
    if (!call) throw new Error(`the reply has no call ${index}`);
    const transcript_path = `${this.home.path}/${this.id}.jsonl`;
    const fields = { session_id: this.id, prompt_id: this.id, transcript_path };
    return sendCall(this.home, call, { ...fields, tool_use_id: `toolu_${index}` });
  }
}
