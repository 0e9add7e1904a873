// Calls to the desk's HTTP API.

import { problemOf } from "../sentences";
import { forgetToken, token } from "../state/session";
import { isShared, spaceName } from "../team/state";
import type { IntendedCall } from "../team/types";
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

/** The browser's own refusal of a passkey. Its status says that the desk did not act. */
export function refusedByBrowser({ message }: Error): never {
  throw new ApiError(message, 403, "needs-passkey");
}

/** A `body` that is text is JSON already. A call that takes a passkey asks for one, and goes again. */
export async function send(
  method: string,
  path: string,
  body?: object | string,
  patience = PATIENCE_MS,
): Promise<Response> {
  const intended = {
    method,
    path: `/api/${path}`,
    body: typeof body === "object" ? JSON.stringify(body) : (body ?? ""),
  };
  // `me` must answer even if the member has just lost the chosen space.
  const space = path === "me" ? undefined : spaceName.value;
  const headers: Record<string, string> = space ? { "sayso-space": space } : {};
  try {
    return await sendOnce(intended, headers, patience);
  } catch (error) {
    if (!(error instanceof ApiError && error.code === "needs-passkey")) throw error;
  }
  const asking = {
    method: "POST",
    path: "/api/passkey-challenges",
    body: JSON.stringify({ call: intended }),
  };
  const challenge = await (await sendOnce(asking, headers, PATIENCE_MS)).json();
  const { assertion } = await import("../team/webauthn");
  const proof = await assertion(challenge).catch(refusedByBrowser);
  return sendOnce(intended, { ...headers, "sayso-passkey": proof }, patience);
}

async function sendOnce(
  { method, path, body }: IntendedCall,
  headers: Record<string, string>,
  patience: number,
) {
  const bearer = token.value;
  const response = await fetch(path, {
    method,
    headers: {
      ...headers,
      ...(bearer && { authorization: `Bearer ${bearer}` }),
      ...(body && { "content-type": "application/json" }),
    },
    body: body || undefined,
    cache: "no-store",
    signal: AbortSignal.timeout(patience),
  }).catch(() => {
    throw new ApiError(say("unreachable"));
  });
  if (response.ok) return response;

  if (response.status === 401 && bearer) forgetToken(bearer);
  // A proxy in front of the desk answers in its own format.
  const problem: { message?: string; error?: string } | null = await response.json().catch(() => null);
  // A shared desk has many kinds of conflict, and only its own words tell them apart.
  const words = problem?.error === "conflict" && isShared.value ? problem.message : problemOf(problem ?? {});
  throw new ApiError(
    words ?? say("unexpected", { status: response.status }),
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
