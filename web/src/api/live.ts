// The WebSocket to the desk, kept up for as long as this browser is paired.

import { batch, signal } from "@preact/signals";
import { setClock } from "../state/clock";
import { forgetMessages } from "../state/messages";
import { resetQueue, supplement, syncQueue, update } from "../state/queue";
import { forgetToken } from "../state/session";
import { resetSessions, updateSessions } from "../state/sessions";
import { api } from "./client";
import type { LiveEvent, Policy } from "./types";

/** The desk pings every 10 seconds. */
const SILENCE_MS = 25_000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4_000;
const REVOKED = 4401;

export const link = signal<"connecting" | "live" | "offline">("connecting");
export const policy = signal<Policy | null>(null);
/** Counts the snapshots. Each means that events may have been missed. */
export const snapshots = signal(0);
/** Counts the events after which the record may have changed. */
export const news = signal(0);

function apply(event: LiveEvent) {
  if (["snapshot", "request", "sessions"].includes(event.type)) news.value++;
  switch (event.type) {
    case "snapshot":
      setClock(event.now);
      syncQueue(event.requests, event.more ?? []);
      policy.value = event.policy;
      link.value = "live";
      snapshots.value++;
      break;
    case "request":
      update(event.request);
      break;
    case "context":
      supplement(event.id, { context: event.context });
      break;
    case "preview":
      supplement(event.id, { preview: event.preview });
      break;
    case "siblings":
      supplement(event.id, { siblings: event.siblings });
      break;
    case "sessions":
      updateSessions(event.sessions);
      break;
    case "policy":
      policy.value = event.policy;
      break;
    case "ping":
      setClock(event.now);
      break;
  }
}

/** Connects, and reconnects after every loss, until the returned function is called. */
export function stayConnected(token: string): () => void {
  let socket: WebSocket | undefined;
  let timer: number | undefined;
  let retryMs = FIRST_RETRY_MS;

  function schedule(next: () => void, delayMs: number) {
    clearTimeout(timer);
    timer = window.setTimeout(next, delayMs);
  }

  function hangUp() {
    clearTimeout(timer);
    if (!socket) return;
    // A dead connection can take minutes to report that it closed.
    socket.onmessage = socket.onclose = null;
    socket.close();
  }

  function connect() {
    hangUp();
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/live`, ["sayso", `bearer.${token}`]);
    schedule(lost, SILENCE_MS);
    socket.onmessage = ({ data }) => {
      retryMs = FIRST_RETRY_MS;
      schedule(lost, SILENCE_MS);
      batch(() => apply(JSON.parse(data)));
    };
    socket.onclose = ({ code }) => (code === REVOKED ? forgetToken(token) : lost());
  }

  function lost() {
    hangUp();
    link.value = "offline";
    // A browser does not say why an upgrade was refused. Any other failure is just being offline.
    api.checkToken().catch(() => {});
    schedule(connect, retryMs);
    retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
  }

  // After sleep a socket can look open and be dead, so it is never trusted.
  function wake() {
    if (document.hidden) return;
    if (link.value === "live") link.value = "connecting";
    connect();
  }

  const listening = new AbortController();
  document.addEventListener("visibilitychange", wake, { signal: listening.signal });
  window.addEventListener("online", wake, { signal: listening.signal });
  window.addEventListener("offline", lost, { signal: listening.signal });
  connect();

  return () => {
    listening.abort();
    hangUp();
    resetQueue();
    resetSessions();
    forgetMessages();
    policy.value = null;
    link.value = "connecting";
  };
}
