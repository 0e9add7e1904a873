// Changes to a tree of conditions. Each gives a new tree.

import { type Group, isGroup, type Piece } from "./model";

/** A place among a group's children, counted without the piece that is being moved. */
export type Slot = { group: string; index: number };

/** With what `change` gives in place of the piece `id`. */
export function changed(group: Group, id: string, change: (piece: Piece) => Piece[]): Group {
  const children = group.children.flatMap((child) => {
    if (child.id === id) return change(child);
    return isGroup(child) ? changed(child, id, change) : child;
  });
  return { ...group, children };
}

export const without = (root: Group, id: string) => changed(root, id, () => []);

function inserted(group: Group, piece: Piece, slot: Slot): Group {
  const children = group.children.map((child) => (isGroup(child) ? inserted(child, piece, slot) : child));
  if (group.id === slot.group) children.splice(slot.index, 0, piece);
  return { ...group, children };
}

/** For a new piece, or one that is elsewhere in the tree. */
export const placed = (root: Group, piece: Piece, slot: Slot) =>
  inserted(without(root, piece.id), piece, slot);

export const groupsOf = (group: Group): Group[] => [
  group,
  ...group.children.filter(isGroup).flatMap(groupsOf),
];

export const parentOf = (root: Group, id: string) =>
  groupsOf(root).find(({ children }) => children.some((child) => child.id === id));

/** From top to bottom, as they are drawn. */
function slotsOf({ id, children }: Group): Slot[] {
  const above = children.flatMap((child, index) => [
    { group: id, index },
    ...(isGroup(child) ? slotsOf(child) : []),
  ]);
  return [...above, { group: id, index: children.length }];
}

/** The slot one step up or down, which leads into groups and out of them. */
export function nextSlot(root: Group, id: string, step: 1 | -1): Slot | undefined {
  const parent = parentOf(root, id);
  const index = parent?.children.findIndex((child) => child.id === id);
  const slots = slotsOf(without(root, id));
  return slots[slots.findIndex((slot) => slot.group === parent?.id && slot.index === index) + step];
}
