// As much of Google's Gemini API as Gemini CLI needs.

import { callsOf, type Dialect, textOf } from "./model";

type Result = { id: string; response: { output?: string; error?: string } };
type Part = { text?: string; functionResponse?: Result };
type Body = { tools?: unknown[]; contents: { role?: string; parts: Part[] }[] };

export const google: Dialect<Body> = {
  path: /:streamGenerateContent$/,

  read({ tools, contents }) {
    const parts = contents.filter(({ role }) => role !== "model").flatMap(({ parts }) => parts);
    return {
      offersTools: Boolean(tools?.length),
      prompts: parts.flatMap(({ text }) => text ?? []),
      results: parts
        .flatMap(({ functionResponse }) => functionResponse ?? [])
        .map(({ id, response: { output, error } }) => ({
          id,
          text: error ?? output ?? "",
          failed: Boolean(error),
        })),
    };
  },

  events(step, serial) {
    const text = textOf(step);
    const calls = callsOf(step).map(({ tool, input }, index) => ({
      functionCall: { id: `call_${serial}_${index}`, name: tool, args: input },
      thoughtSignature: "c2ln",
    }));
    const content = { role: "model", parts: [...(text ? [{ text }] : []), ...calls] };
    const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 1, totalTokenCount: 11 };
    return [{ candidates: [{ index: 0, finishReason: "STOP", content }], usageMetadata }];
  },
};
