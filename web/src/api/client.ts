// Calls to the desk's HTTP API.

import { problemOf } from "../sentences";
import { forgetToken, token } from "../state/session";
import { say } from "../words";
import type { Decision, Device, Edit, Entry, Paired, PairingCode, Request, Session } from "./types";

const PATIENCE_MS = 10_000;

/** A call that failed, with a message fit to show. */
export class ApiError extends Error {
  constructor(
    message: string,
    /** Absent when no reply came. */
    readonly status?: number,
    readonly code?: string,
  ) {
    super(message);
  }
}

export const messageOf = (error: unknown) => (error instanceof ApiError ? error.message : say("unreachable"));

/** A `body` that is text is JSON already. */
export async function send(method: string, path: string, body?: object | string): Promise<Response> {
  const bearer = token.value;
  const response = await fetch(`/api/${path}`, {
    method,
    headers: {
      ...(bearer && { authorization: `Bearer ${bearer}` }),
      ...(body && { "content-type": "application/json" }),
    },
    body: typeof body === "string" ? body : body && JSON.stringify(body),
    cache: "no-store",
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch(() => {
    throw new ApiError(say("unreachable"));
  });
  if (response.ok) return response;

  if (response.status === 401 && bearer) forgetToken(bearer);
  // A proxy in front of the desk answers in its own format.
  const problem: { message?: string; error?: string } | null = await response.json().catch(() => null);
  throw new ApiError(
    problemOf(problem ?? {}) ?? say("unexpected", { status: response.status }),
    response.status,
    problem?.error,
  );
}

export async function call<Reply>(method: string, path: string, body?: object): Promise<Reply> {
  return (await send(method, path, body)).json();
}

export const api = {
  pair: (code: string, name: string) => call<Paired>("POST", "pair", { code, name }),
  newPairingCode: () => call<PairingCode>("POST", "pairing-codes"),
  /** Also forgets a token that the desk no longer takes. */
  checkToken: () => send("GET", "status"),
  devices: () => call<Device[]>("GET", "devices"),
  revoke: (id: Device["id"]) => send("DELETE", `devices/${encodeURIComponent(id)}`),
  request: (id: string) => call<Request>("GET", `requests/${encodeURIComponent(id)}`),
  decide: (id: string, decision: Decision) =>
    call<Request>("POST", `requests/${encodeURIComponent(id)}/decision`, decision),
  edit: (id: string, command: string) =>
    call<Edit>("POST", `requests/${encodeURIComponent(id)}/edit`, { command }),
  sessions: () => call<Session[]>("GET", "sessions"),
  record: (query: URLSearchParams) => call<Entry[]>("GET", `record?${query}`),
};
