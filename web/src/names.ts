// Names, which are the same in every language.

export const PRODUCT = "Sayso";

const AGENTS = new Map([
  ["claude", "Claude Code"],
  ["codex", "Codex"],
  ["gemini", "Gemini CLI"],
]);

export const agentName = (agent: string) => AGENTS.get(agent) ?? agent;
