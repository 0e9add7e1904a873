// The cards that are selected to be answered together.

import { computed, effect, signal } from "@preact/signals";
import { needsOwnLook } from "../trust/cover";
import { cards, decide, drawn, isPending, type Slot, waiting } from "./queue";

/** Their ids. Null unless cards are being selected. */
export const pickedIds = signal<ReadonlySet<string> | null>(null);

const isOpen = ({ request, lostTo }: Slot) => isPending(request) && !lostTo && request.barred !== "role";
export const isApprovedAlone = ({ request, seen, edit }: Slot) =>
  Boolean(request.barred) || request.needs_passkey || needsOwnLook((edit ?? seen).card);

export const picked = computed(() =>
  cards.value.filter((slot) => isOpen(slot) && pickedIds.value?.has(slot.request.id)),
);

export function startPicking() {
  pickedIds.value = new Set();
}

export function stopPicking() {
  pickedIds.value = null;
}

export function togglePick(id: string) {
  const ids = new Set(pickedIds.value);
  if (!ids.delete(id)) ids.add(id);
  pickedIds.value = ids;
}

/** Only the cards that are on the page now. */
export function pickAll() {
  pickedIds.value = new Set(cards.value.slice(0, drawn.value).map(({ request }) => request.id));
}

export function decideSeveral(slots: Slot[], answer: "approve" | "deny") {
  stopPicking();
  for (const slot of slots) void decide(slot, { answer, reach: { scope: "once" } });
}

effect(() => {
  if (waiting.value === 0) stopPicking();
});
