// This browser's push subscription.

import { signal } from "@preact/signals";
import { bytesOf } from "../api/base64url";
import { ApiError, api } from "../api/client";
import { say } from "../words";
import { notifyApi } from "./api";
import { mustInstall, worker } from "./install";

/** Whether the desk pushes to this device. */
export const isOn = signal(false);

export function obstacle(): "insecure" | "install" | "unsupported" | "blocked" | undefined {
  if (!isSecureContext) return "insecure";
  if (mustInstall) return "install";
  if (!("PushManager" in window && "Notification" in window)) return "unsupported";
  return Notification.permission === "denied" ? "blocked" : undefined;
}

async function pushManager(): Promise<PushManager> {
  const manager = (await worker)?.pushManager;
  if (!manager) throw new ApiError(say("push-obstacle-unsupported"));
  return manager;
}

async function subscribe(manager: PushManager) {
  const applicationServerKey = bytesOf((await notifyApi.pushKey()).key);
  const subscription = await manager
    .subscribe({ userVisibleOnly: true, applicationServerKey })
    .catch((error) => {
      throw new ApiError(say("push-refused", { why: error.message }));
    });
  await notifyApi.subscribe(subscription);
}

/** Call it straight from a tap, or Safari asks nobody. */
export async function turnOn() {
  if ((await Notification.requestPermission()) !== "granted") throw new ApiError(say("push-dismissed"));
  const manager = await pushManager();
  // An old subscription may be dead, or made for another desk's key.
  await (await manager.getSubscription())?.unsubscribe();
  await subscribe(manager);
  isOn.value = true;
}

export async function turnOff() {
  await notifyApi.unsubscribe();
  isOn.value = false;
  await (await (await pushManager()).getSubscription())?.unsubscribe();
}

/** At every launch, since Safari changes a subscription without a word. */
export async function renew() {
  isOn.value = (await api.devices()).some(({ current, notifications }) => current && notifications.on);
  if (!isOn.value || obstacle()) return;
  // Fails if the permission or the subscription is gone, and then the person has to turn it on again.
  await subscribe(await pushManager()).catch(() => {
    isOn.value = false;
  });
}

/** Throws what the push service said, if it refused. */
export async function sendTest() {
  const [result] = await notifyApi.test();
  if (result && !result.problem) return;
  await renew();
  throw new ApiError(result?.problem ?? say("push-device-off"));
}
