import { once } from "node:events";
import { fileURLToPath } from "node:url";
import type { Home } from "./home";

/** Starts the small MCP server, once it is given a folder. */
export const PROGRAM = [process.execPath, fileURLToPath(new URL("tools.mjs", import.meta.url))] as const;

/** Serves the home's tools over HTTP to the holder of `token`, and returns the address. */
export async function serveTools(home: Home, token: string): Promise<string> {
  const { child } = home.start(PROGRAM[0], [PROGRAM[1], home.path, token]);
  return String(child.stdout && (await once(child.stdout, "data"))).trim();
}
