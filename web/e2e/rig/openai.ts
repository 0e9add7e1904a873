// As much of OpenAI's Responses API as Codex needs.

import { callsOf, type Dialect, textOf } from "./model";

type Content = string | { text?: string; encrypted_content?: string }[];
type Item = { role?: string; call_id?: string; content?: Content; output?: Content; tools?: unknown[] };
type Body = { tools?: unknown[]; input: Item[]; text?: { format?: object } };

const textsOf = (content: Content = []) =>
  typeof content === "string"
    ? [content]
    : content.flatMap((part) => part.text ?? part.encrypted_content ?? []);

export const openai: Dialect<Body> = {
  path: /^\/v1\/responses$/,

  read({ tools, input, text }) {
    return {
      offersTools: Boolean(tools?.length || input.some((item) => item.tools)) && !text?.format,
      prompts: input
        .filter(({ role }) => role !== "assistant")
        .flatMap(({ content }) => textsOf(content ?? [])),
      // It marks no result as an error.
      results: input.flatMap(({ call_id: id, output }) =>
        id && output !== undefined ? { id, text: textsOf(output).join("\n"), failed: false } : [],
      ),
    };
  },

  events(step, serial) {
    const text = textOf(step);
    const said = {
      type: "message",
      id: `msg_${serial}`,
      role: "assistant",
      content: [{ type: "output_text", text }],
    };
    const calls = callsOf(step).map(({ tool, input, namespace }, index) => ({
      call_id: `call_${serial}_${index}`,
      name: tool,
      namespace,
      ...(typeof input.freeForm === "string"
        ? { type: "custom_tool_call", input: input.freeForm }
        : { type: "function_call", arguments: JSON.stringify(input) }),
    }));
    const response = {
      id: `resp_${serial}`,
      usage: { input_tokens: 10, output_tokens: 1, total_tokens: 11 },
    };
    return [
      { type: "response.created", response },
      ...[...(text ? [said] : []), ...calls].map((item) => ({ type: "response.output_item.done", item })),
      { type: "response.completed", response },
    ];
  },
};
