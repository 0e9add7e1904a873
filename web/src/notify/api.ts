// The desk's routes for notifications.

import type { components } from "../../generated/api";
import { call, send } from "../api/client";
import { language } from "../words";

type Schemas = components["schemas"];

export const notifyApi = {
  pushKey: () => call<Schemas["PushKey"]>("GET", "push"),
  subscribe: (subscription: PushSubscription) => send("PUT", "push", { ...subscription.toJSON(), language }),
  unsubscribe: () => send("DELETE", "push"),
  test: () => call<Schemas["TestResult"][]>("POST", "test-notifications"),
  presence: (visible: boolean) => send("PUT", "presence", { visible }),
  practice: () => call<Schemas["Request"]>("POST", "practice"),
};
