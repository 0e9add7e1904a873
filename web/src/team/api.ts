// The routes of a shared desk.

import { effect, signal, untracked } from "@preact/signals";
import { call } from "../api/client";
import { policy, snapshots } from "../api/live";
import type { Device } from "../api/types";
import { token, wasRevoked } from "../state/session";
import { isShared, me, setMe } from "./state";
import type {
  Assigned,
  Invitation,
  Me,
  Member,
  NewInvitation,
  NewPasskey,
  Passkey,
  RecordedChange,
  Settings,
  SpaceDetail,
} from "./types";

const change = (method: string, path: string, body?: object) => call<SpaceDetail>(method, path, body);

export const teamApi = {
  space: () => call<SpaceDetail>("GET", "space"),
  addSpace: (name: string) => change("POST", "spaces", { name }),
  setSettings: (settings: Settings) => change("PUT", "space/settings", settings),
  assign: (assigned: Assigned) => change("PUT", "space/assigned", assigned),
  setRole: (member: Member) => change("PUT", "space/members", member),
  removeMember: (name: string) => change("DELETE", `space/members/${encodeURIComponent(name)}`),
  removeGate: (id: string) => change("DELETE", `space/gates/${encodeURIComponent(id)}`),
  devices: () => call<Device[]>("GET", "space/devices"),
  invite: (invitation: NewInvitation) => call<Invitation>("POST", "space/invitations", invitation),
  changes: (before?: number) => call<RecordedChange[]>("GET", `changes${before ? `?before=${before}` : ""}`),
  passkeys: () => call<Passkey[]>("GET", "passkeys"),
  addPasskey: (passkey: NewPasskey) => call<Passkey[]>("POST", "passkeys", passkey),
  removePasskey: (id: string) => call<Passkey[]>("DELETE", `passkeys/${id}`),
};

/** Whether the desk that an unpaired browser faces is a team's. */
export const takesInvitations = signal(false);
/** Whom a member who has just lost their access can ask. */
export const formerAdmins = signal<string[]>([]);

let latest = 0;

export async function fetchMe() {
  const turn = ++latest;
  const now = await call<Me>("GET", "me");
  if (turn === latest && token.value) setMe(now);
}

function leave() {
  const { member, spaces = [] } = me.value ?? {};
  const admins = new Set(spaces.flatMap(({ admins }) => admins).filter((admin) => admin !== member));
  formerAdmins.value = wasRevoked.value ? [...admins] : [];
  takesInvitations.value ||= Boolean(member);
  setMe(null);
  fetch("/api/me", { method: "HEAD" }).then(
    ({ headers }) => {
      takesInvitations.value = headers.get("sayso-desk") === "shared";
    },
    () => {},
  );
}

export function followMembership() {
  effect(() => {
    if (!token.value) return untracked(leave);
    // A shared desk sends the policy's state after every change to a space.
    if (isShared.value ? policy.value : snapshots.value) untracked(() => fetchMe().catch(() => {}));
  });
}
