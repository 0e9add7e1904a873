// What several screens know of modes, outcomes, risks and servers' names.

export const MODES = ["strict", "safe", "normal", "open"] as const;
export const OUTCOMES = ["allow", "ask", "deny"] as const;
export const RISKS = ["read", "routine", "sensitive", "critical"] as const;

export const TONES = { allow: "good", ask: "waiting", deny: "bad" } as const;

/** Agents spell a server's name in different case and punctuation, so names are compared by this. */
export const serverKey = (name: string) => name.toLowerCase().replace(/[ -/:-@[-`{-~]/g, "_");
