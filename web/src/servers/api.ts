import type { components } from "../../generated/api";
import { call, send } from "../api/client";

type Schemas = components["schemas"];

export type About = Schemas["AboutTool"];
export type Mark = Schemas["Mark"];
export type Server = Schemas["McpServer"];
export type Tool = Schemas["McpTool"];

export const listServers = () => call<Server[]>("GET", "servers");
export const saveReview = (review: Schemas["NewReview"]) => call<Server[]>("POST", "reviews", review);
export const forgetServer = (name: string) => send("DELETE", `servers/${encodeURIComponent(name)}`);
