// Dragging with a finger or a mouse. The tree holds still until the drop, so nothing moves from under it.

import { signal } from "@preact/signals";
import type { Piece } from "./model";
import type { Slot } from "./slots";

/** A press that moves less is a tap. */
const SLOP_PX = 6;
/** At a group's top and bottom, a drop goes beside the group. */
const RIM_PX = 7;
const SCROLL_ZONE_PX = 80;
const SCROLL_STEP_PX = 9;

export const dragged = signal<Piece | undefined>(undefined);
export const pointer = signal({ x: 0, y: 0 });
export const landing = signal<Slot | undefined>(undefined);

function slotAt(x: number, y: number, id: string): Slot | undefined {
  const own = `[data-piece="${id}"]`;
  const takes = (element: Element) => {
    const { top, bottom } = element.getBoundingClientRect();
    const isInside = !element.matches("[data-piece]") || (y > top + RIM_PX && y < bottom - RIM_PX);
    return element.matches("[data-group]") && !element.closest(own) && isInside;
  };
  const group = document.elementsFromPoint(x, y).find(takes);
  if (!(group instanceof HTMLElement) || !group.dataset.group) return undefined;
  const above = [...group.querySelectorAll(`:scope > ul > li:not(${own})`)].filter((child) => {
    const { top, bottom } = child.getBoundingClientRect();
    return (top + bottom) / 2 < y;
  });
  return { group: group.dataset.group, index: above.length };
}

/** A mouse clicks whatever it is let go over. */
function swallowClick() {
  const swallow = (event: Event) => event.stopPropagation();
  window.addEventListener("click", swallow, true);
  setTimeout(() => window.removeEventListener("click", swallow, true));
}

export function beginDrag(press: PointerEvent, piece: Piece, drop: (slot: Slot) => void) {
  if (!press.isPrimary || press.button !== 0) return;
  const listening = new AbortController();
  const options = { signal: listening.signal };

  function aim() {
    const { x, y } = pointer.value;
    const slot = slotAt(x, y, piece.id);
    if (slot?.group !== landing.value?.group || slot?.index !== landing.value?.index) landing.value = slot;
  }

  function scrollAtEdges() {
    if (listening.signal.aborted) return;
    const { y } = pointer.value;
    const direction = y < SCROLL_ZONE_PX ? -1 : Number(y > innerHeight - SCROLL_ZONE_PX);
    if (direction !== 0) {
      scrollBy(0, direction * SCROLL_STEP_PX);
      aim();
    }
    requestAnimationFrame(scrollAtEdges);
  }

  function move({ clientX: x, clientY: y, pointerId }: PointerEvent) {
    if (pointerId !== press.pointerId) return;
    pointer.value = { x, y };
    if (!dragged.value) {
      if (Math.hypot(x - press.clientX, y - press.clientY) < SLOP_PX) return;
      dragged.value = piece;
      requestAnimationFrame(scrollAtEdges);
    }
    aim();
  }

  function end(slot?: Slot) {
    listening.abort();
    if (dragged.value) swallowClick();
    dragged.value = landing.value = undefined;
    if (slot) drop(slot);
  }

  window.addEventListener("pointermove", move, options);
  window.addEventListener(
    "pointerup",
    ({ pointerId }) => pointerId === press.pointerId && end(landing.value),
    options,
  );
  window.addEventListener("pointercancel", () => end(), options);
  window.addEventListener("keydown", ({ key }) => key === "Escape" && end(), options);
}
