import { type Signal, useSignal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../api/client";
import { folderName } from "../card/actions";
import { agentName } from "../names";
import { Chips } from "../ui/Chips";
import { Empty, Problem } from "../ui/notices";
import { say } from "../words";
import { callsOf, dateOf, PERIODS, type Period, readStats, type Stats } from "./figures";
import { Frequent, Headline, IdleRules, RoundTrips, Shares } from "./panels";
import { Timeline } from "./Timeline";

type PickProps = {
  label: string;
  any: string;
  shares: Stats["projects"];
  chosen: Signal<string | undefined>;
  nameOf: (name: string) => string;
};

function Pick({ label, any, shares, chosen, nameOf }: PickProps) {
  // What is chosen stays listed in a period in which it has no calls.
  const names = [...new Set([undefined, ...shares.map(({ name }) => name), chosen.value])];
  return (
    <select
      aria-label={label}
      onChange={({ currentTarget }) => {
        chosen.value = names[currentTarget.selectedIndex];
      }}
    >
      {names.map((name) => (
        <option key={`/${name}`} selected={name === chosen.value}>
          {name === undefined ? any : nameOf(name)}
        </option>
      ))}
    </select>
  );
}

function Coverage({ stats: { first_at, since, keep_days, is_partial } }: { stats: Stats }) {
  const sentences = [
    say("analytics-since", { date: dateOf(Math.max(since, first_at ?? 0)) }),
    keep_days === null ? say("analytics-keeps-all") : say("analytics-keeps", { count: keep_days }),
    is_partial ? say("analytics-partial") : "",
  ];
  return <p class="intro">{sentences.join(" ")}</p>;
}

export default function Analytics() {
  const period = useSignal<Period>("week");
  const project = useSignal<string | undefined>(undefined);
  const agent = useSignal<string | undefined>(undefined);
  const [{ stats, problem }, setRead] = useState<{ stats?: Stats; problem?: string }>({});
  useEffect(() => {
    let current = true;
    readStats(period.value, project.value, agent.value).then(
      (stats) => current && setRead({ stats }),
      (error) => current && setRead({ problem: messageOf(error) }),
    );
    return () => {
      current = false;
    };
  }, [period.value, project.value, agent.value]);

  const [projects, agents] = [stats?.projects ?? [], stats?.agents ?? []];
  function projectName(path: string) {
    if (!path) return say("analytics-no-project");
    const hasNamesake = projects.some(({ name }) => name !== path && folderName(name) === folderName(path));
    return hasNamesake ? path : folderName(path);
  }
  return (
    <>
      <h1 class="screen-title">{say("screens-analytics")}</h1>
      <div class="periods">
        <Chips
          legend={say("analytics-period")}
          values={PERIODS}
          chosen={period}
          labelOf={(name) => say(`analytics-period-${name}`)}
        />
      </div>
      <div class="filters halves">
        <Pick
          label={say("analytics-projects")}
          any={say("analytics-any-project")}
          shares={projects}
          chosen={project}
          nameOf={projectName}
        />
        <Pick
          label={say("analytics-agents")}
          any={say("analytics-any-agent")}
          shares={agents}
          chosen={agent}
          nameOf={agentName}
        />
      </div>
      <Problem text={problem} />
      {stats && callsOf(stats.total) === 0 && (
        <Empty icon="chart" title={say("analytics-empty")} detail={say("analytics-empty-detail")} />
      )}
      {stats && callsOf(stats.total) > 0 && (
        <>
          <Headline stats={stats} />
          <Timeline stats={stats} />
          <div class="panels">
            <Frequent fate="approved" list={stats.most_approved} />
            <Frequent fate="denied" list={stats.most_denied} />
            <RoundTrips trips={stats.round_trips} />
            <IdleRules stats={stats} />
            {project.value === undefined && projects.length > 1 && (
              <Shares title={say("analytics-projects")} shares={projects} nameOf={projectName} />
            )}
            {agent.value === undefined && agents.length > 1 && (
              <Shares title={say("analytics-agents")} shares={agents} nameOf={agentName} />
            )}
          </div>
        </>
      )}
      {stats && <Coverage stats={stats} />}
    </>
  );
}
