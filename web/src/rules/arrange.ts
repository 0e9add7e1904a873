// What a person does to the pieces of the draft.

import { signal } from "@preact/signals";
import { say } from "../words";
import { draft, editTree } from "./draft";
import { isComplete, isGroup, type Leaf, type Piece } from "./model";
import { groupsOf, nextSlot, parentOf, placed, type Slot, without } from "./slots";

/** The condition whose values are being chosen, and where it then goes. */
export const picking = signal<{ leaf: Leaf; slot: Slot } | undefined>(undefined);
/** The piece whose move buttons show. */
export const lifted = signal<string | undefined>(undefined);
/** For a screen reader: where the last piece went. */
export const announcement = signal("");
/** A selector for the control that should get the focus back, since a piece is drawn anew in another group. */
export const refocus = { selector: "" };

export function place(piece: Piece, slot: Slot) {
  if (!isGroup(piece) && !isComplete(piece)) {
    picking.value = { leaf: piece, slot };
    return;
  }
  editTree((root) => placed(root, piece, slot));
  const group = draft.value && groupsOf(draft.value.root).find(({ id }) => id === slot.group);
  if (!group) return;
  announcement.value = say("rules-moved", {
    group: say(`rules-kind-${group.kind}`),
    position: slot.index + 1,
  });
}

export function pick(leaf: Leaf) {
  const parent = draft.value && parentOf(draft.value.root, leaf.id);
  if (parent) picking.value = { leaf, slot: { group: parent.id, index: parent.children.indexOf(leaf) } };
}

export function step(piece: Piece, direction: 1 | -1, control: string) {
  const slot = draft.value && nextSlot(draft.value.root, piece.id, direction);
  if (!slot) return;
  refocus.selector = `[data-piece="${piece.id}"] ${control}`;
  place(piece, slot);
}

export function remove({ id }: Piece) {
  refocus.selector = ".tree";
  editTree((root) => without(root, id));
}
