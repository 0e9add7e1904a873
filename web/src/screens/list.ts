// Every screen, in the order of the navigation. To add one, add its entry and the message `screens-NAME`.
// A screen that answers no request should load on demand: `View: onDemand(() => import("./Name"))`.

import { computed } from "@preact/signals";
import type { ComponentType } from "preact";
import { screenName } from "../state/route";
import { isShared } from "../team/state";
import type { IconName } from "../ui/Icon";
import { onDemand } from "../ui/onDemand";
import { Devices } from "./Devices";
import { History } from "./History";
import { Pending } from "./Pending";
import { Sessions } from "./Sessions";

const SCREENS = [
  { name: "pending", icon: "inbox", View: Pending },
  { name: "sessions", icon: "pulse", View: Sessions },
  { name: "history", icon: "clock", View: History },
  { name: "rules", icon: "shield", View: onDemand(() => import("../rules/Rules")) },
  { name: "analytics", icon: "chart", View: onDemand(() => import("../analytics/Analytics")) },
  { name: "servers", icon: "plug", View: onDemand(() => import("../servers/Servers")) },
  { name: "devices", icon: "phone", View: Devices },
  { name: "space", icon: "people", View: onDemand(() => import("../team/Space")) },
] as const satisfies { name: string; icon: IconName; View: ComponentType }[];

export type Screen = (typeof SCREENS)[number];

export const screens = computed(() => SCREENS.filter(({ name }) => name !== "space" || isShared.value));

export const screen = computed<Screen>(
  () => screens.value.find(({ name }) => name === screenName.value) ?? SCREENS[0],
);

/** The other screens show all of a member's spaces at once. */
export const isAboutOneSpace = computed(
  () => !["pending", "sessions", "devices"].includes(screen.value.name),
);
