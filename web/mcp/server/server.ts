// One server for both eras, with what the conformance suite asks for.
import {
  fromJsonSchema,
  inputRequired,
  McpServer,
  ResourceNotFoundError,
} from "@modelcontextprotocol/server";
import { embedded, IMAGE, question, SCHEMAS, said, TOOLS } from "./tools.ts";

const PROMPTS = {
  test_simple_prompt: () => [said("A simple prompt")],
  test_prompt_with_arguments: (given: Record<string, string>) => [said(JSON.stringify(given))],
  test_prompt_with_embedded_resource: (given: Record<string, string>) => [embedded(given.resourceUri ?? "")],
  test_prompt_with_image: () => [IMAGE, said("An image")],
  test_input_required_result_prompt: () => [said("A prompt with context")],
};
const RESOURCES = ["test://static-text", "test://static-binary", "test://watched-resource"];
const TRIGGERS = { test_trigger_tool_change: "tools", test_trigger_prompt_change: "prompts" } as const;

/** `announce` tells subscribers of a changed list, where no connection of this server's own can. */
export function createServer(announce?: (list: "tools" | "prompts") => void): McpServer {
  const listChanged = true;
  const capabilities = {
    tools: { listChanged },
    prompts: { listChanged },
    resources: { subscribe: true },
    logging: {},
    completions: {},
  };
  const known = new McpServer({ name: "fixture", version: "1" }, { capabilities });
  // The SDK checks the headers of a tool that it knows. The handlers below then take the place of its own.
  const inputSchema = fromJsonSchema({ type: "object", properties: { ...SCHEMAS.test_custom_headers } });
  known.registerTool("test_custom_headers", { inputSchema }, () => ({ content: [] }));
  const { server } = known;
  const described = (name: string) => ({ name, description: `About ${name}` });

  server.setRequestHandler("tools/list", () => ({
    tools: Object.keys({ ...TOOLS, ...TRIGGERS }).map((name) => ({
      ...described(name),
      inputSchema: { type: "object" as const, properties: { ...SCHEMAS[name] } },
    })),
  }));
  server.setRequestHandler("tools/call", async ({ params }, context) => {
    const list = TRIGGERS[params.name as keyof typeof TRIGGERS];
    if (list) {
      if (announce) announce(list);
      else await server.notification({ method: `notifications/${list}/list_changed` });
      return { content: [said("Changed")] };
    }
    return (
      TOOLS[params.name]?.(params.arguments ?? {}, context) ?? {
        content: [said("No such tool")],
        isError: true,
      }
    );
  });

  server.setRequestHandler("prompts/list", () => ({ prompts: Object.keys(PROMPTS).map(described) }));
  server.setRequestHandler("prompts/get", ({ params }, { mcpReq }) => {
    if (params.name === "test_input_required_result_prompt" && !mcpReq.inputResponses) {
      return inputRequired({ inputRequests: { user_context: question("context") } });
    }
    const contents = PROMPTS[params.name as keyof typeof PROMPTS](params.arguments ?? {});
    return { messages: contents.map((content) => ({ role: "user" as const, content })) };
  });
  server.setRequestHandler("completion/complete", () => ({ completion: { values: [] } }));

  server.setRequestHandler("resources/list", () => ({
    resources: RESOURCES.map((uri) => ({ uri, ...described(uri) })),
  }));
  server.setRequestHandler("resources/templates/list", () => ({
    resourceTemplates: [{ uriTemplate: "test://template/{id}/data", ...described("data") }],
  }));
  server.setRequestHandler("resources/read", ({ params: { uri } }) => {
    if (!RESOURCES.includes(uri) && !uri.startsWith("test://template/")) throw new ResourceNotFoundError(uri);
    const binary = { uri, mimeType: IMAGE.mimeType, blob: IMAGE.data };
    return {
      contents: [uri.endsWith("binary") ? binary : { uri, mimeType: "text/plain", text: `At ${uri}` }],
    };
  });
  server.setRequestHandler("resources/subscribe", () => ({}));
  server.setRequestHandler("resources/unsubscribe", () => ({}));
  return known;
}
