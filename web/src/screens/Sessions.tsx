import { useEffect, useRef, useState } from "preact/hooks";
import { snapshots } from "../api/live";
import type { Session } from "../api/types";
import { folderName } from "../card/actions";
import { Quote, speakerOf } from "../card/Origin";
import { TONES } from "../domain";
import { agentName } from "../names";
import { ago } from "../state/clock";
import { fetchSessions, keyOf, sessions } from "../state/sessions";
import { useOrderReports, useShiftReports } from "../state/steady";
import { Whose } from "../team/parts";
import { chooseSpace, isMe, isShared, may } from "../team/state";
import { AllSessions } from "../trust/AllSessions";
import { SessionTrust, whyMode } from "../trust/SessionTrust";
import { Icon, type IconName } from "../ui/Icon";
import { Literal } from "../ui/Literal";
import { More } from "../ui/More";
import { Empty, Problem } from "../ui/notices";
import type { Tone } from "../ui/Progress";
import { useTask } from "../ui/useTask";
import { say } from "../words";

const LOOKS: Record<Session["activity"], { rank: number; tone: Tone; icon: IconName }> = {
  waiting: { rank: 0, tone: "waiting", icon: "clock" },
  "at-terminal": { rank: 0, tone: "waiting", icon: "terminal" },
  working: { rank: 1, tone: "good", icon: "pulse" },
  finished: { rank: 2, tone: "quiet", icon: "check" },
  ended: { rank: 3, tone: "quiet", icon: "dash" },
};
const DRAWN_AT_ONCE = 12;

function Policy({ session }: { session: Session }) {
  const { mode, rules, rule_count } = session.policy;
  const summary = (
    <>
      {`${say(`mode-${mode}`)} · ${say("sessions-rules", { count: rule_count })}`}
      <small>{whyMode(session)}</small>
    </>
  );
  if (rules.length === 0) return <p class="policy">{summary}</p>;
  return (
    <details class="policy">
      <summary>{summary}</summary>
      <ul>
        {rules.map(({ outcome, title }) => (
          <li>
            <span class="badge" data-tone={TONES[outcome]}>
              {say(`sessions-outcome-${outcome}`)}
            </span>
            <code>
              {/* A rule with no name is titled by its text, which starts with its outcome. */}
              <Literal text={title.replace(new RegExp(`^${outcome} (?=\\w+ = )`), "")} />
            </code>
          </li>
        ))}
        {rule_count > rules.length && <li>{say("preview-more", { count: rule_count - rules.length })}</li>}
      </ul>
    </details>
  );
}

function Tally({ session: { calls, approved, started_at, active_at } }: { session: Session }) {
  const parts = [
    say("sessions-calls", { count: calls }),
    say("context-approved", { count: approved }),
    say("sessions-started", { when: ago(started_at) }),
    say("sessions-active", { when: ago(active_at) }),
  ];
  return <p class="whereabouts">{parts.join(" · ")}</p>;
}

function SessionCard({ session }: { session: Session }) {
  const { activity, agent, project, host } = session;
  const { tone, icon } = LOOKS[activity];
  const element = useRef<HTMLLIElement>(null);
  useShiftReports(element);
  return (
    <li class="session" data-tone={tone} ref={element}>
      <header>
        <span class="tile">
          <Icon name={icon} />
        </span>
        <h2>
          <Literal text={project ? folderName(project) : agentName(agent)} />
        </h2>
        <span class="badge">
          {say(activity === "waiting" && isShared.value ? "team-waiting" : `sessions-activity-${activity}`)}
        </span>
        <p class="origin">
          <Literal text={isShared.value ? agentName(agent) : `${agentName(agent)} · ${host}`} />
        </p>
      </header>
      <Whose space={session.space} machine={host} owner={session.owner} />
      <Quote speaker={speakerOf(session.owner)} text={session.prompt} />
      <Tally session={session} />
      <SessionTrust session={session} />
      <footer>
        <Policy session={session} />
        {activity === "waiting" && may("approver", session.space) && (
          <a class="text-button" href="#pending">
            {say("sessions-answer")}
          </a>
        )}
        <a
          class="text-button"
          href={`#history?${new URLSearchParams({ session: session.id })}`}
          onClick={() => chooseSpace(session.space)}
        >
          {say("screens-history")}
        </a>
      </footer>
    </li>
  );
}

export function Sessions() {
  const { problem, run } = useTask();
  const [drawn, setDrawn] = useState(DRAWN_AT_ONCE);
  useEffect(() => snapshots.subscribe(() => void run(fetchSessions)), []);

  // By start and not by last event, so that busy sessions do not keep swapping places.
  const shown = [...(sessions.value?.values() ?? [])].sort(
    (a, b) => LOOKS[a.activity].rank - LOOKS[b.activity].rank || b.started_at - a.started_at,
  );
  useOrderReports(shown.map(keyOf));
  // On a shared desk, what is set for all sessions reaches only the member's own machines.
  const own = shown.filter(({ owner }) => isMe(owner));
  return (
    <>
      <h1 class="screen-title">{say("screens-sessions")}</h1>
      <Problem text={problem.value} />
      {(!isShared.value || own.length > 0) && <AllSessions sessions={own} />}
      {sessions.value?.size === 0 && (
        <Empty icon="pulse" title={say("sessions-empty")} detail={say("sessions-empty-detail")} />
      )}
      <ul class="cards">
        {shown.slice(0, drawn).map((session) => (
          <SessionCard key={keyOf(session)} session={session} />
        ))}
      </ul>
      {shown.length > drawn && (
        <More key={drawn} left={shown.length - drawn} onDraw={() => setDrawn(drawn + DRAWN_AT_ONCE)} />
      )}
    </>
  );
}
