// The policy's mode and those of MCP servers. A choice is reviewed before it is saved.

import { useState } from "preact/hooks";
import type { Mode } from "../api/types";
import { MODES, serverKey } from "../domain";
import { Literal } from "../ui/Literal";
import { say } from "../words";
import { choices } from "./api";
import { Review } from "./Review";
import { Segments } from "./Segments";
import { Sheet } from "./Sheet";
import type { Change, Written } from "./types";

type ModeChange = Extract<Change, { type: "mode" | "server-mode" }>;

export function Modes({ document }: { document: NonNullable<Written["document"]> }) {
  const [proposed, propose] = useState<ModeChange>();
  const close = () => propose(undefined);
  const mode = document.mode ?? "normal";
  const own = new Map(Object.entries(document.server ?? {}).map(([name, { mode }]) => [name, mode]));
  const taken = new Set([...own.keys()].map(serverKey));
  const servers = [
    ...own.keys(),
    ...(choices.value?.server ?? []).filter((name) => !taken.has(serverKey(name))),
  ].sort();
  const title = (change: ModeChange) =>
    ["server" in change && change.server, say(change.mode ? `mode-${change.mode}` : "rules-mode-follows")]
      .filter(Boolean)
      .join(": ");
  return (
    <section class="panel" aria-labelledby="mode-title">
      <h2 id="mode-title">{say("trust-mode")}</h2>
      <Segments
        legend={say("trust-mode")}
        values={MODES}
        chosen={proposed?.type === "mode" ? proposed.mode : mode}
        labelOf={(value) => say(`rules-mode-${value}`)}
        onChoose={(value) => propose({ type: "mode", old: document.mode, mode: value })}
      />
      <p class="hint">{say(`trust-mode-${mode}`)}</p>
      {servers.map((server) => (
        <label class="server-mode" key={server}>
          <code>
            <Literal text={server} />
          </code>
          <select
            class="slim"
            value={own.get(server) ?? ""}
            onChange={({ currentTarget: { value } }) =>
              propose({
                type: "server-mode",
                server,
                old: own.get(server),
                mode: (value as Mode) || undefined,
              })
            }
          >
            <option value="">{say("rules-mode-follows")}</option>
            {MODES.map((value) => (
              <option value={value}>{say(`rules-mode-${value}`)}</option>
            ))}
          </select>
        </label>
      ))}
      {proposed && (
        <Sheet title={title(proposed)} onClose={close}>
          <p>{say(`trust-mode-${proposed.mode ?? mode}`)}</p>
          <Review change={proposed} action={say("rules-mode-save")} onSaved={close} />
        </Sheet>
      )}
    </section>
  );
}
