import type { ComponentChildren } from "preact";
import { Literal } from "../ui/Literal";
import { numeral, say } from "../words";
import { askedOf, callsOf, dateOf, type Fate, lengthOf, percent, type Stats } from "./figures";

const MAX_SHARES = 8;

function Panel({ title, note, children }: { title: string; note?: string; children: ComponentChildren }) {
  return (
    <section class="panel">
      <h2>{title}</h2>
      {children}
      {note && <p class="panel-note">{note}</p>}
    </section>
  );
}

const Bar = ({ share, fate }: { share: number; fate: Fate }) => (
  <span class="bar">
    <i data-fate={fate} style={{ width: `${100 * share}%` }} />
  </span>
);

export function Headline({ stats: { total } }: { stats: Stats }) {
  const figures = [
    [say("analytics-calls"), numeral(callsOf(total))],
    [say("analytics-asked"), percent(askedOf(total), callsOf(total))],
    [say("analytics-waited"), lengthOf(total.waited_ms)],
  ];
  return (
    <dl class="panel headline">
      {figures.map(([name, figure]) => (
        <div>
          <dt>{name}</dt>
          <dd>{figure}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Frequent({ fate, list }: { fate: "approved" | "denied"; list: Stats["most_approved"] }) {
  return (
    <Panel title={say(`analytics-most-${fate}`)} note={list.length ? undefined : say("analytics-none")}>
      <ul class="ranking">
        {list.map(({ name, calls }) => (
          <li>
            <code>
              <Literal text={name} />
            </code>
            <b>{numeral(calls)}</b>
            <Bar share={calls / (list[0]?.calls ?? 1)} fate={fate} />
          </li>
        ))}
      </ul>
    </Panel>
  );
}

export function RoundTrips({ trips }: { trips: Stats["round_trips"] }) {
  const longest = Math.max(1, ...trips.map(({ median }) => median.person_ms + median.system_ms));
  const hasPrompt = trips.some(({ channel }) => channel === "prompt");
  const notes = [say("analytics-trips-note"), hasPrompt ? say("analytics-prompt-note") : ""];
  return (
    <Panel title={say("analytics-trips")} note={trips.length ? notes.join(" ") : say("analytics-none")}>
      <ul class="ranking">
        {trips.map(({ channel, answers, median: { person_ms, system_ms } }) => (
          <li>
            <span>
              {say(`analytics-channel-${channel}`)}{" "}
              <small>{say("analytics-answers", { count: answers })}</small>
            </span>
            <b>{lengthOf(person_ms + system_ms)}</b>
            <span class="bar">
              <i data-part="person" style={{ width: `${(100 * person_ms) / longest}%` }} />
              <i data-part="system" style={{ width: `${(100 * system_ms) / longest}%` }} />
            </span>
            <small class="parts">
              <i data-part="person" />
              {say("analytics-person", { time: lengthOf(person_ms) })}
              <i data-part="system" />
              {say("analytics-system", { time: lengthOf(system_ms) })}
            </small>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

type SharesProps = { title: string; shares: Stats["projects"]; nameOf: (name: string) => string };

export function Shares({ title, shares, nameOf }: SharesProps) {
  const most = Math.max(1, ...shares.map(callsOf));
  return (
    <Panel title={title}>
      <ul class="ranking">
        {shares.slice(0, MAX_SHARES).map((share) => (
          <li>
            <span>
              <Literal text={nameOf(share.name)} />
            </span>
            <b>{numeral(callsOf(share))}</b>
            <Bar share={callsOf(share) / most} fate="passed" />
            <small class="parts">
              {say("analytics-share", {
                asked: percent(askedOf(share), callsOf(share)),
                time: lengthOf(share.waited_ms),
              })}
            </small>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

export function IdleRules({ stats: { rules, idle_rules } }: { stats: Stats }) {
  if (!rules) return null;
  return (
    <Panel
      title={say("analytics-idle")}
      note={say(idle_rules.length ? "analytics-idle-note" : "analytics-no-idle")}
    >
      <ul class="ranking">
        {idle_rules.map(({ title, outcome, last_at }) => (
          <li>
            <code>
              {/* The title of a rule that has no name begins with its outcome. */}
              <Literal text={title.replace(new RegExp(`^${outcome} `), "")} />
            </code>
            <span class="badge">{say(`analytics-rule-${outcome}`)}</span>
            <small class="parts">
              {last_at === null ? say("analytics-never") : say("analytics-last", { date: dateOf(last_at) })}
            </small>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
