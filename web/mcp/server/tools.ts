// The tools that the conformance suite calls, and a few for our own tests.
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type CallToolResult,
  type ElicitRequestFormParams,
  type InputRequests,
  type InputRequiredResult,
  inputRequired,
  ProtocolError,
  type ServerContext,
} from "@modelcontextprotocol/server";

type Outcome = CallToolResult | InputRequiredResult;
type Tool = (input: Record<string, unknown>, context: ServerContext) => Outcome | Promise<Outcome>;
type Fields = ElicitRequestFormParams["requestedSchema"]["properties"];

export const said = (text: string) => ({ type: "text" as const, text });
export const IMAGE = { type: "image" as const, mimeType: "image/png", data: btoa("an image") };
export const embedded = (uri: string) => ({
  type: "resource" as const,
  resource: { uri, mimeType: "text/plain", text: "Embedded text" },
});
const answer = (text: string) => ({ content: [said(text)] });
const form = (properties: Fields, message = "Fill this in") => ({
  message,
  requestedSchema: { type: "object" as const, properties },
});
export const question = (field: string) => inputRequired.elicit(form({ [field]: { type: "string" } }));
const sample = { messages: [{ role: "user" as const, content: said("Say something") }], maxTokens: 50 };
const options = ["a", "b", "c"];
const titled = options.map((option) => ({ const: option, title: option.toUpperCase() }));

const elicits =
  (fields: Fields): Tool =>
  async (_, { mcpReq }) =>
    answer(JSON.stringify(await mcpReq.send({ method: "elicitation/create", params: form(fields) })));

/** Asks for each round's inputs in turn. With `keepsState`, each round has a `requestState` that is checked. */
function rounds(steps: InputRequests[], keepsState = false): Tool {
  const states = steps.map((_, step) => `signed-step-${step}`);
  return (_, { mcpReq }) => {
    const state = mcpReq.requestState<string>();
    const at = state === undefined ? 0 : states.indexOf(state);
    if (at < 0) throw new ProtocolError(-32602, "The state was changed");
    const isAnswered = Object.keys(steps[at] ?? {}).every((key) => mcpReq.inputResponses?.[key]);
    const next = isAnswered ? at + 1 : at;
    const inputRequests = steps[next];
    if (!inputRequests) return answer(`state-ok: ${JSON.stringify(mcpReq.inputResponses)}`);
    return inputRequired({ inputRequests, ...(keepsState && { requestState: states[next] }) });
  };
}

const logs: Tool = async (_, { mcpReq }) => {
  for (const stage of ["started", "working", "done"]) await mcpReq.log("info", stage).then(() => sleep(50));
  return answer("Logged");
};

export const SCHEMAS: Record<string, object> = {
  note: { text: { type: "string" } },
  test_custom_headers: { region: { type: "string", "x-mcp-header": "Region" } },
};

export const TOOLS: Record<string, Tool> = {
  test_simple_text: () => answer("Some text"),
  test_image_content: () => ({ content: [IMAGE] }),
  test_audio_content: () => ({ content: [{ type: "audio", mimeType: "audio/wav", data: btoa("a sound") }] }),
  test_embedded_resource: () => ({ content: [embedded("test://embedded-resource")] }),
  test_multiple_content_types: () => ({ content: [said("Mixed"), IMAGE, embedded("test://mixed")] }),
  test_error_handling: () => ({ ...answer("This always fails"), isError: true }),
  test_custom_headers: ({ region }) => answer(`In ${region}`),
  test_tool_with_logging: logs,
  test_logging_tool: logs,
  test_tool_with_progress: async (_, { mcpReq }) => {
    const progressToken = mcpReq._meta?.progressToken;
    for (const progress of progressToken === undefined ? [] : [0, 50, 100]) {
      await mcpReq.notify({
        method: "notifications/progress",
        params: { progressToken, progress, total: 100 },
      });
      await sleep(50);
    }
    return answer("Done");
  },
  test_sampling: async (_, { mcpReq }) =>
    answer(JSON.stringify(await mcpReq.send({ method: "sampling/createMessage", params: sample }))),
  test_elicitation: elicits({ username: { type: "string" }, email: { type: "string" } }),
  test_elicitation_sep1034_defaults: elicits({
    name: { type: "string", default: "John Doe" },
    age: { type: "integer", default: 30 },
    score: { type: "number", default: 95.5 },
    status: { type: "string", enum: ["active", "inactive", "pending"], default: "active" },
    verified: { type: "boolean", default: true },
  }),
  test_elicitation_sep1330_enums: elicits({
    untitledSingle: { type: "string", enum: options },
    titledSingle: { type: "string", oneOf: titled },
    legacyEnum: { type: "string", enum: options, enumNames: options },
    untitledMulti: { type: "array", items: { type: "string", enum: options } },
    titledMulti: { type: "array", items: { anyOf: titled } },
  }),
  test_missing_capability: rounds([{ sample: inputRequired.createMessage(sample) }]),
  test_streaming_elicitation: rounds([{ user_name: question("name") }]),
  test_input_required_result_elicitation: rounds([{ user_name: question("name") }]),
  test_input_required_result_sampling: rounds([{ capital_question: inputRequired.createMessage(sample) }]),
  test_input_required_result_capabilities: rounds([{ sample: inputRequired.createMessage(sample) }]),
  test_input_required_result_list_roots: rounds([{ client_roots: inputRequired.listRoots() }]),
  test_input_required_result_request_state: rounds([{ confirm: question("ok") }], true),
  test_input_required_result_tampered_state: rounds([{ confirm: question("ok") }], true),
  test_input_required_result_multi_round: rounds(
    [{ step1: question("name") }, { step2: question("color") }],
    true,
  ),
  test_input_required_result_multiple_inputs: rounds(
    [
      {
        user_name: question("name"),
        greeting: inputRequired.createMessage(sample),
        client_roots: inputRequired.listRoots(),
      },
    ],
    true,
  ),
  // The file shows how often it ran.
  note: ({ text }) => {
    appendFileSync("notes.txt", `${text}\n`);
    return answer(`Noted: ${text}`);
  },
};
