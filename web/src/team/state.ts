// Who this browser is on a shared desk, and the space that it looks at. Working alone, there is neither.

import { computed, signal } from "@preact/signals";
import type { Me, Role } from "./types";

const ME = "sayso.me";
const SPACE = "sayso.space";
const FIRST_SPACE = "default";

/** Each can do all that the one before can. */
export const ROLES = ["viewer", "approver", "admin"] as const;

/** Kept, so that the first call after a reload is already about the right space. */
export const me = signal<Me | null>(JSON.parse(localStorage.getItem(ME) ?? "null"));
const chosen = signal(localStorage.getItem(SPACE) ?? FIRST_SPACE);

export const isShared = computed(() => Boolean(me.value?.member));
export const spaces = computed(() => me.value?.spaces ?? []);
export const spaceName = computed(() => (spaceNamed(chosen.value) ?? spaces.value[0])?.name);

export const spaceNamed = (wanted?: string) => spaces.value.find(({ name }) => name === wanted);

/** Only shapes the page: the desk checks every call itself. */
export function may(needed: Role, space = spaceName.value): boolean {
  const role = spaceNamed(space)?.role;
  return !isShared.value || (role !== undefined && ROLES.indexOf(role) >= ROLES.indexOf(needed));
}

/** New spaces and assignments reach beyond one space. */
export const isSteward = computed(() => may("admin") && may("admin", FIRST_SPACE));
export const stewards = computed(() => spaceNamed(FIRST_SPACE)?.admins);

export const isSameName = (one: string, other: string) =>
  one.trim().toLowerCase() === other.trim().toLowerCase();
export const isMe = (name?: string | null) => isSameName(name ?? "", me.value?.member ?? "");

export function chooseSpace(name: string) {
  if (!isShared.value) return;
  localStorage.setItem(SPACE, name);
  chosen.value = name;
}

export function setMe(now: Me | null) {
  if (now?.member) localStorage.setItem(ME, JSON.stringify(now));
  else localStorage.removeItem(ME);
  me.value = now;
}
