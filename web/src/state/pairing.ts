// Trading a single-use code for a device token.

import { signal } from "@preact/signals";
import { ApiError, api, messageOf } from "../api/client";
import { mustInstall } from "../notify/install";
import { say } from "../words";
import { keepToken, token } from "./session";

// In both lists the first match wins: most browsers also claim to be the later ones.
const BROWSERS = { Edge: /Edg/, Firefox: /Firefox|FxiOS/, Chrome: /Chrome|CriOS/, Safari: /Safari/ };
const SYSTEMS = {
  iPhone: /iPhone/,
  iPad: /iPad/,
  Android: /Android/,
  Mac: /Mac/,
  Windows: /Win/,
  Linux: /Linux/,
};

export const pairing = signal<{ busy: boolean; problem?: string; isWrongCode?: boolean }>({ busy: false });
export const justPaired = signal(false);
/** A link's code that is left unspent, for the app that the person is about to install. */
export const heldCode = signal<string | null>(null);

export function suggestedName(): string {
  const recognise = (names: Record<string, RegExp>) =>
    Object.entries(names).find(([, pattern]) => pattern.test(navigator.userAgent))?.[0];
  const browser = recognise(BROWSERS) ?? say("pair-browser");
  const system = recognise(SYSTEMS);
  return system ? say("pair-browser-on", { browser, system }) : browser;
}

export async function pair(code: string, name: string) {
  pairing.value = { busy: true };
  try {
    keepToken((await api.pair(code, name)).token);
    if (heldCode.value) history.replaceState(null, "", location.pathname);
    heldCode.value = null;
    justPaired.value = true;
    pairing.value = { busy: false };
  } catch (error) {
    const isWrongCode = error instanceof ApiError && error.code === "wrong-code";
    pairing.value = { busy: false, problem: messageOf(error), isWrongCode };
  }
}

/** Pairs if the address is a pairing link, unless this browser's token is still good. */
export async function followPairingLink() {
  const code = new URLSearchParams(location.hash.slice(1)).get("pair");
  if (code === null) return;
  if (mustInstall) {
    heldCode.value = code;
    return;
  }
  history.replaceState(null, "", location.pathname);
  if (token.value) await api.checkToken().catch(() => {});
  if (!token.value) await pair(code, suggestedName());
}
