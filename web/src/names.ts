// Names, which are the same in every language.

import { policy } from "./api/live";

export const PRODUCT = "Sayso";

export const agentName = (agent: string) =>
  policy.value?.agents.find(({ name }) => name === agent)?.title ?? agent;
