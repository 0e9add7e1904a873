// The projects and MCP servers whose calls fall in a space, on whichever machine they are made.

import { useState } from "preact/hooks";
import { VERBATIM } from "../rules/Sheet";
import { Icon } from "../ui/Icon";
import { Literal } from "../ui/Literal";
import { Problem } from "../ui/notices";
import { say } from "../words";
import { teamApi } from "./api";
import { Note, whomToAsk } from "./parts";
import { isSteward, may, stewards } from "./state";
import type { Assigned } from "./types";
import { type Section, useChange } from "./useChange";

function Names({ kind, space: { assigned }, onChange }: Section & { kind: keyof Assigned }) {
  const [typed, setTyped] = useState("");
  const { change, problem } = useChange(onChange);
  const names = assigned[kind];
  const assign = (now: string[]) => teamApi.assign({ ...assigned, [kind]: now });
  function add(event: Event) {
    event.preventDefault();
    change(async () => {
      const space = await assign([...names, typed]);
      setTyped("");
      return space;
    });
  }
  return (
    <>
      <h3 class="setting-title">{say(`team-assigned-${kind}`)}</h3>
      {names.length === 0 && !isSteward.value && <p class="hint">{say("team-none")}</p>}
      <ul class="names">
        {names.map((name) => (
          <li key={name}>
            <code>
              <Literal text={name} />
            </code>
            {isSteward.value && (
              <button
                type="button"
                class="icon-button"
                aria-label={say("team-remove-named", { name })}
                onClick={() => change(() => assign(names.filter((other) => other !== name)))}
              >
                <Icon name="cross" />
              </button>
            )}
          </li>
        ))}
      </ul>
      {isSteward.value && (
        <form class="add-name" onSubmit={add}>
          <input
            {...VERBATIM}
            required
            aria-label={say(`team-assign-${kind}`)}
            placeholder={say(`team-assign-${kind}`)}
            value={typed}
            onInput={({ currentTarget }) => setTyped(currentTarget.value)}
          />
          <button type="submit" class="button">
            {say("team-add")}
          </button>
        </form>
      )}
      <Problem text={problem} />
    </>
  );
}

export function Assignments(section: Section) {
  const help = stewards.value ? ` ${whomToAsk(stewards.value)}` : "";
  return (
    <section class="panel" aria-labelledby="assigned-title">
      <h2 id="assigned-title">{say("team-assignments")}</h2>
      <p class="hint">{say("team-assignments-detail")}</p>
      <Names kind="projects" {...section} />
      <Names kind="servers" {...section} />
      {may("admin") && !isSteward.value && <Note text={say("team-stewards-only") + help} />}
    </section>
  );
}
