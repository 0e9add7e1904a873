import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Export } from "../analytics/Export";
import { api } from "../api/client";
import type { Entry, Request } from "../api/types";
import { folderName, subjectOf } from "../card/actions";
import { OUTCOMES, RISKS } from "../domain";
import { agentName } from "../names";
import { summaryOf, whyOf } from "../sentences";
import { useRecord } from "../state/record";
import { parameters } from "../state/route";
import { allOf } from "../team/parts";
import { isShared } from "../team/state";
import { Ago } from "../ui/Ago";
import { Facts } from "../ui/Facts";
import { Icon } from "../ui/Icon";
import { Literal } from "../ui/Literal";
import { Empty, Problem } from "../ui/notices";
import { onDemand } from "../ui/onDemand";
import { stepsOf, type Tone, ToneMark, toneOf } from "../ui/Progress";
import { Subject } from "../ui/Subject";
import { locale, type PlainId, say } from "../words";

const STATES = ["pending", "approved", "denied", "expired", "withdrawn", "answered-at-terminal"] as const;
const UNASKED_TONES: Record<Entry["outcome"], Tone> = { allow: "quiet", ask: "waiting", deny: "bad" };

function Row({ entry }: { entry: Entry }) {
  const { standing, outcome, result } = entry;
  const grant = entry.by?.type === "grant" ? entry.by : undefined;
  const granted = grant && say("trust-granted", { scope: say(`trust-scope-${grant.scope}`) });
  const unasked = [granted ?? say(`history-outcome-${outcome}`), result && say(`result-${result}`)]
    .filter(Boolean)
    .join(" › ");
  // The record holds an edited command as it ran. The agent's own is in the request.
  // So are all who approved, where a rule asks for several.
  const [request, setRequest] = useState<Request>();
  const fetchRequest = () =>
    (standing?.edited || (standing && entry.gate)) && api.request(entry.id).then(setRequest, () => {});
  const proposed = standing?.edited && request ? subjectOf(request.card) : undefined;
  const approvers = request?.approved_by.length ? allOf(request.approved_by) : undefined;
  const version = entry.policy_version ? say("rules-version", { number: entry.policy_version }) : undefined;
  return (
    <li>
      <details onToggle={fetchRequest}>
        <summary class="row">
          <ToneMark
            tone={standing ? toneOf(standing) : UNASKED_TONES[outcome]}
            icon={outcome === "allow" ? "check" : undefined}
          />
          <span class="row-text">
            <Subject text={entry.subject} />
            <span>
              <strong>{standing ? stepsOf(standing) : unasked}</strong>
              <Literal
                text={` · ${[standing?.member, folderName(entry.cwd)].filter(Boolean).join(" · ")} · `}
              />
              <Ago time={entry.at} />
            </span>
          </span>
        </summary>
        <Facts
          facts={[
            { label: say("history-why"), value: whyOf(entry) },
            { label: say("history-rule"), value: entry.rule },
            { label: say("trust-grant"), value: grant?.id, code: true },
            { label: say("history-risk"), value: say(`risk-${entry.risk}`) },
            { label: say("history-standing"), value: standing && summaryOf(standing) },
            { label: say("team-approvers"), value: approvers },
            { label: say("team-policy"), value: version },
            { label: say("team-machine"), value: entry.gate },
            { label: say("history-proposed"), value: proposed, code: true },
            { label: say("history-message"), value: standing?.message },
            { label: say("card-tool"), value: `${agentName(entry.agent)} · ${entry.tool}` },
            { label: say("card-folder"), value: entry.cwd, code: true },
            { label: say("history-session"), value: entry.session, code: true },
            { label: say("history-time"), value: new Date(entry.at).toLocaleString(locale) },
          ]}
        />
      </details>
    </li>
  );
}

/** Each option's value is its part of the query. */
const optionsOf = <Value extends string>(
  filter: string,
  values: readonly Value[],
  idOf: (value: Value) => PlainId,
) => values.map((value) => <option value={`${filter}=${value}`}>{say(idOf(value))}</option>);

function Calls() {
  const [search, setSearch] = useState("");
  const [outcome, setOutcome] = useState("");
  const [risk, setRisk] = useState("");
  const session = parameters.value.get("session");
  const filters = new URLSearchParams(`${outcome}&${risk}`);
  if (search.trim()) filters.set("search", search.trim());
  if (session) filters.set("session", session);
  const query = filters.toString();
  const { entries, hasOlder, showOlder, problem } = useRecord(query);

  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (parameters.value.has("find")) field.current?.focus();
  }, []);

  return (
    <>
      <search class="filters">
        <input
          type="search"
          ref={field}
          aria-label={say("history-search")}
          placeholder={say("history-search")}
          autocapitalize="off"
          spellcheck={false}
          onInput={({ currentTarget }) => setSearch(currentTarget.value)}
        />
        <select
          aria-label={say("history-standing")}
          onChange={({ currentTarget }) => setOutcome(currentTarget.value)}
        >
          <option value="">{say("history-any-outcome")}</option>
          {optionsOf("outcome", OUTCOMES, (value) => `history-outcome-${value}`)}
          {optionsOf("state", STATES, (value) => `state-${value}`)}
        </select>
        <select
          aria-label={say("history-risk")}
          onChange={({ currentTarget }) => setRisk(currentTarget.value)}
        >
          <option value="">{say("history-any-risk")}</option>
          {optionsOf("risk", RISKS, (value) => `risk-${value}`)}
        </select>
        {session && (
          <a class="chip" href="#history" title={say("history-all-sessions")}>
            {say("history-one-session")}
            <Icon name="cross" />
          </a>
        )}
      </search>
      <Problem text={problem} />
      {Boolean(entries?.length) && <Export filters={query} />}
      {entries?.length === 0 &&
        (query ? (
          <Empty icon="search" title={say("history-no-match")} detail={say("history-no-match-detail")} />
        ) : (
          <Empty icon="clock" title={say("history-empty")} detail={say("history-empty-detail")} />
        ))}
      <ul class="rows">
        {entries?.map((entry) => (
          <Row key={entry.id} entry={entry} />
        ))}
      </ul>
      {hasOlder && (
        <button type="button" class="button" onClick={showOlder}>
          {say("history-older")}
        </button>
      )}
    </>
  );
}

const Changes = onDemand(() => import("../team/Changes"));

export function History() {
  const showsChanges = isShared.value && parameters.value.has("changes");
  return (
    <>
      <div class="screen-head">
        <h1 class="screen-title">{say("screens-history")}</h1>
        {isShared.value && (
          <p class="views">
            <a href="#history" aria-current={showsChanges ? undefined : "page"}>
              {say("team-calls")}
            </a>
            <a href="#history?changes" aria-current={showsChanges ? "page" : undefined}>
              {say("team-changes")}
            </a>
          </p>
        )}
      </div>
      {showsChanges ? <Changes /> : <Calls />}
    </>
  );
}
