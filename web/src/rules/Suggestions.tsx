// Rules that past answers speak for. One that is settled keeps its room, so a second tap cannot land on the next.

import { useState } from "preact/hooks";
import { Icon } from "../ui/Icon";
import { Problem } from "../ui/notices";
import { Subject } from "../ui/Subject";
import { useTask } from "../ui/useTask";
import { useToggle } from "../ui/useToggle";
import { say } from "../words";
import { rulesApi } from "./api";
import { openBuilder } from "./draft";
import { modelOf } from "./model";
import { Sentence } from "./Sentence";
import type { Suggestion } from "./types";

const FIRST = 2;

type Standing = "open" | "accepted" | "dismissed";

function Card({ suggestion: { id, rule, approved, denied, spares, example } }: { suggestion: Suggestion }) {
  const [standing, setStanding] = useState<Standing>("open");
  const { busy, problem, run } = useTask();
  const settle = (next: Standing, act: () => Promise<unknown>) => () =>
    busy.value || run(() => act().then(() => setStanding(next)));
  return (
    <li class="panel suggestion" data-standing={standing}>
      <p>
        <Sentence model={modelOf(rule)} />
      </p>
      <p class="hint">
        <b>
          {approved > 0 ? say("rules-approved", { count: approved }) : say("rules-denied", { count: denied })}
        </b>
        {spares > 0 && ` · ${say("rules-spares", { count: spares })}`}
        <Subject text={example} />
      </p>
      {standing === "open" ? (
        <div class="actions">
          <button type="button" class="text-button" onClick={settle("dismissed", () => rulesApi.dismiss(id))}>
            {say("rules-dismiss")}
          </button>
          <button type="button" class="button" onClick={() => openBuilder(rule)}>
            {say("rules-adjust")}
          </button>
          <button
            type="button"
            class="button"
            data-kind="primary"
            onClick={settle("accepted", () => rulesApi.change({ type: "add", rule }))}
          >
            {say("rules-accept")}
          </button>
        </div>
      ) : (
        <div class="actions" role="status">
          {standing === "accepted" && (
            <button
              type="button"
              class="text-button"
              onClick={settle("open", () => rulesApi.change({ type: "remove", old: rule }))}
            >
              {say("rules-undo")}
            </button>
          )}
          <span class="settled">
            <Icon name={standing === "accepted" ? "check" : "dash"} />
            {say(`rules-${standing}`)}
          </span>
        </div>
      )}
      <Problem text={problem.value} />
    </li>
  );
}

export function Suggestions({ suggestions }: { suggestions: Suggestion[] }) {
  const [showsAll, toggle] = useToggle();
  if (suggestions.length === 0) return null;
  return (
    <section class="stack" aria-labelledby="suggestions-title">
      <h2 class="section-title" id="suggestions-title">
        {say("rules-suggestions")}
      </h2>
      <ul class="stack">
        {suggestions.slice(0, showsAll ? undefined : FIRST).map((suggestion) => (
          <Card key={suggestion.id} suggestion={suggestion} />
        ))}
      </ul>
      {!showsAll && suggestions.length > FIRST && (
        <button type="button" class="text-button" onClick={toggle}>
          {say("pending-more", { count: suggestions.length - FIRST })}
        </button>
      )}
    </section>
  );
}
