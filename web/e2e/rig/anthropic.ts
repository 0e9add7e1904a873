// As much of Anthropic's Messages API as Claude Code needs.

import { callsOf, type Dialect, textOf } from "./model";

type Block = { type: string; text?: string; tool_use_id?: string; is_error?: boolean; content?: Content };
type Content = string | Block[];
type Body = { model: string; tools?: unknown[]; messages: { role: string; content: Content }[] };

const blocksOf = (content: Content = []): Block[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;
const textsOf = (blocks: Block[]) => blocks.flatMap(({ text }) => text ?? []);

export const anthropic: Dialect<Body> = {
  path: /^\/v1\/messages$/,

  read({ tools, messages }) {
    const blocks = messages
      .filter(({ role }) => role !== "assistant")
      .flatMap(({ content }) => blocksOf(content));
    return {
      offersTools: Boolean(tools?.length),
      prompts: textsOf(blocks),
      results: blocks.flatMap(({ tool_use_id: id, content, is_error }) =>
        id ? { id, text: textsOf(blocksOf(content)).join("\n"), failed: Boolean(is_error) } : [],
      ),
    };
  },

  events(step, serial, { model }) {
    const [text, calls] = [textOf(step), callsOf(step)];
    const blocks: { block: object; delta: object }[] = [];
    if (text) blocks.push({ block: { type: "text", text: "" }, delta: { type: "text_delta", text } });
    for (const [index, { tool, input }] of calls.entries()) {
      blocks.push({
        block: { type: "tool_use", id: `toolu_${serial}_${index}`, name: tool, input: {} },
        delta: { type: "input_json_delta", partial_json: JSON.stringify(input) },
      });
    }
    const usage = { input_tokens: 10, output_tokens: 1 };
    const message = { id: `msg_${serial}`, type: "message", role: "assistant", model, content: [], usage };
    return [
      { type: "message_start", message: { ...message, stop_reason: null } },
      ...blocks.flatMap(({ block, delta }, index) => [
        { type: "content_block_start", index, content_block: block },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason: calls.length ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
};
