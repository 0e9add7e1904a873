// The requests on the Pending screen: cards while they wait, receipts once they are settled.

import { computed, signal } from "@preact/signals";
import { ApiError, api } from "../api/client";
import type { Decision, Edit, Request } from "../api/types";
import { say } from "../words";
import { rememberMessage } from "./messages";

/** How long a settled card keeps its place, so that its fate can be read. */
const LINGER_MS = 1200;
const RECEIPTS_KEPT = 5;
const BATCH = 10;

export type Slot = {
  request: Request;
  /** The request while it was pending. The card keeps to this, so that settling it moves nothing. */
  seen: Request;
  /** This device's edit of the command, which an approval then names. */
  edit?: Edit;
  /** This device's answer was taken. */
  answered?: boolean;
  sending?: boolean;
  /** Why the last answer did not get through. */
  problem?: string;
  /** Who or what settled the request before this device's answer. Keeps the card until dismissed. */
  lostTo?: string;
};

/** Oldest first, so that a new card moves no other. */
export const cards = signal<Slot[]>([]);
/** How many of the cards are on the page. More are drawn as it scrolls towards them. */
export const drawn = signal(BATCH);
/** Newest first. */
export const receipts = signal<Request[]>([]);
/** The id of the card that the keyboard acts on. Only the user's own moves select one. */
export const selected = signal<string | undefined>(undefined);

export const isPending = (request: Request) => request.standing.state === "pending";
export const waiting = computed(() => cards.value.filter(({ request }) => isPending(request)).length);

const slotOf = (id: string) => cards.value.find(({ request }) => request.id === id);

export function drawMore() {
  drawn.value += BATCH;
}

export function drawUpTo(id: string) {
  drawn.value = Math.max(drawn.peek(), cards.peek().findIndex(({ request }) => request.id === id) + 1);
}

function change(id: string, changes: Partial<Slot>) {
  cards.value = cards.value.map((slot) => (slot.request.id === id ? { ...slot, ...changes } : slot));
}

/** Adds what follows a card. */
export function supplement(id: string, more: Partial<Pick<Request, "context" | "preview" | "siblings">>) {
  const slot = slotOf(id);
  if (slot) change(id, { seen: { ...slot.seen, ...more } });
}

export const setEdit = (id: string, edit?: Edit) => change(id, { edit, problem: undefined });

/** HTTP replies and live events overtake each other, but a standing only moves forward. */
function later(known: Request, heard: Request): Request {
  const progress = ({ standing }: Request) =>
    [standing.state !== "pending", standing.delivered_at, standing.result].filter(Boolean).length;
  const lead = progress(heard) - progress(known) || heard.approved_by.length - known.approved_by.length;
  return lead >= 0 ? heard : known;
}

/** The requests that the last snapshot had no room for, until each has come. */
let awaited = new Set<string>();

/** Catches up with what a screen missed while it was away. */
function synced({ request, seen }: Slot, now: Request) {
  const { context, preview, siblings } = now;
  // A member's role decides how much of a card they are given, and what it offers.
  const { card } = now.origin ? now : seen;
  return {
    request: later(request, now),
    seen: { ...seen, card, context, siblings, preview: seen.preview ?? preview },
  };
}

export function update(heard: Request) {
  const slot = slotOf(heard.id);
  const endsSnapshot = awaited.delete(heard.id) && isPending(heard);
  if (slot) {
    change(heard.id, endsSnapshot ? synced(slot, heard) : { request: later(slot.request, heard) });
    if (isPending(slot.request) && !isPending(heard)) retireSoon(heard.id);
  } else if (receipts.value.some(({ id }) => id === heard.id)) {
    receipts.value = receipts.value.map((known) => (known.id === heard.id ? later(known, heard) : known));
  } else if (isPending(heard)) {
    cards.value = [...cards.value, { request: heard, seen: heard }];
  }
}

function retireSoon(id: string) {
  setTimeout(() => {
    const slot = slotOf(id);
    if (slot && !slot.sending && !slot.lostTo) retire(id);
  }, LINGER_MS);
}

/** Turns a card into a receipt. */
export function retire(id: string) {
  const slot = slotOf(id);
  if (!slot) return;
  if (selected.value === id) {
    const next = cards.value[cards.value.indexOf(slot) + 1];
    const wasWaiting = next && next.request.created_at < (slot.request.standing.settled_at ?? 0);
    selected.value = slot.answered && wasWaiting ? next.request.id : undefined;
  }
  cards.value = cards.value.filter((other) => other !== slot);
  if (cards.value.length < BATCH) drawn.value = BATCH;
  if (!isPending(slot.request)) receipts.value = [slot.request, ...receipts.value].slice(0, RECEIPTS_KEPT);
}

/** Takes the desk's list of all that is pending, and asks what became of the rest. Those in `more` are to follow. */
export function syncQueue(pending: Request[], more: string[]) {
  awaited = new Set(more);
  const stillPending = new Map(pending.map((request) => [request.id, request]));
  const known = [...cards.value.map(({ request }) => request), ...receipts.value];
  for (const { id, standing } of known) {
    if (!stillPending.has(id) && !awaited.has(id) && !standing.result)
      api.request(id).then(update, () => retire(id));
  }
  const knownIds = new Set(known.map(({ id }) => id));
  const arrived = pending.filter(({ id }) => !knownIds.has(id));
  const kept = cards.value.map((slot) => {
    const now = stillPending.get(slot.request.id);
    return now ? { ...slot, ...synced(slot, now) } : slot;
  });
  cards.value = [...kept, ...arrived.map((request) => ({ request, seen: request }))];
}

export function resetQueue() {
  cards.value = [];
  receipts.value = [];
}

/** A plain conflict, such as a machine that is not linked just now, leaves the request waiting. */
const isTooLate = ({ status, code }: ApiError) => status === 409 && code !== "conflict";

/** Sends an answer once. It is never retried or kept for later. */
export async function decide({ request, edit }: Slot, decision: Omit<Decision, "digest">) {
  const { id } = request;
  const { digest } = (decision.answer === "approve" && edit) || request;
  change(id, { sending: true, problem: undefined });
  try {
    update(await api.decide(id, { digest, ...decision }));
    change(id, { answered: true });
    if (decision.message) rememberMessage(decision.message);
  } catch (error) {
    const siblings = decision.reach?.siblings?.length || decision.reach?.left_out?.length;
    if (error instanceof ApiError && error.code === "wrong-digest" && siblings)
      change(id, { problem: say("trust-siblings-changed") });
    else if (error instanceof ApiError && isTooLate(error)) change(id, { lostTo: error.message });
    else if (error instanceof ApiError && error.status) change(id, { problem: error.message });
    else change(id, { problem: say("answer-unconfirmed") });
  }
  change(id, { sending: false });
  const slot = slotOf(id);
  if (slot && !isPending(slot.request)) retireSoon(id);
}
