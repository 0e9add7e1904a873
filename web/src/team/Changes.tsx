// The record of changes to a space's policy, settings, members, devices and gates.

import { useEffect, useState } from "preact/hooks";
import { policy } from "../api/live";
import { ago } from "../state/clock";
import { Icon, type IconName } from "../ui/Icon";
import { Literal } from "../ui/Literal";
import { Problem } from "../ui/notices";
import { useTask } from "../ui/useTask";
import { locale, say } from "../words";
import { teamApi } from "./api";
import type { RecordedChange, Settings } from "./types";

/** As the desk pages them. */
const PAGE = 200;

function settingsOf({ approvals, floor, passkey_for_critical, passkey_for_looser_policy }: Settings) {
  const state = (name: string, on: boolean) => say(on ? "team-is-on" : "team-is-off", { name });
  return [
    state(say("team-approvals"), approvals),
    `${say("team-floor")}: ${say(`mode-${floor}`)}`,
    state(say("team-passkey-critical"), passkey_for_critical),
    state(say("team-passkey-looser"), passkey_for_looser_policy),
  ].join(" · ");
}

function describe(change: RecordedChange["change"]): [icon: IconName, title: string, detail?: string] {
  switch (change.type) {
    case "created":
      return ["people", say("team-change-created")];
    case "policy":
      return ["shield", say("team-change-policy", { version: change.version })];
    case "settings":
      return ["shield", say("team-change-settings"), settingsOf(change.settings)];
    case "assigned": {
      const names = [...change.assigned.projects, ...change.assigned.servers];
      return ["folder", say("team-change-assigned"), names.join(", ") || say("team-none")];
    }
    case "invited":
      return [change.role ? "person" : "laptop", say("team-change-invited", change)];
    case "role":
      return [
        "person",
        say("team-change-role", { name: change.name, role: say(`team-role-${change.role}`) }),
      ];
    case "member-removed":
      return ["person", say("team-change-member-removed", change)];
    case "gate-joined":
      return ["laptop", say("team-change-gate-joined", change)];
    case "gate-removed":
      return ["laptop", say("team-change-gate-removed", change)];
    case "device-paired":
    case "device-revoked":
      return ["phone", say(`team-change-${change.type}`, change), change.name];
    case "passkey-added":
    case "passkey-removed":
      return ["key", say(`team-change-${change.type}`, change), change.name];
    default:
      // From a desk that is newer than this page.
      return ["list", (change as { type: string }).type];
  }
}

const When = ({ at }: { at: number }) => <time title={new Date(at).toLocaleString(locale)}>{ago(at)}</time>;

function Row({ recorded: { at, member, device, change } }: { recorded: RecordedChange }) {
  const [icon, title, detail] = describe(change);
  const nobody = change.type === "gate-joined" ? [] : [say("team-by-operator")];
  const by = device ? [member, device].filter(Boolean) : nobody;
  return (
    <li class="row change">
      <span class="tone-mark" data-tone="quiet">
        <Icon name={icon} />
      </span>
      <div class="row-text">
        <b>{change.type === "policy" ? <a href="#rules?versions">{title}</a> : <Literal text={title} />}</b>
        {detail && detail !== device && (
          <span>
            <Literal text={detail} />
          </span>
        )}
        <span>
          <Literal text={[...by, ""].join(" · ")} />
          <When at={at} />
        </span>
      </div>
    </li>
  );
}

export default function Changes() {
  const [pages, setPages] = useState(1);
  const [changes, setChanges] = useState<RecordedChange[]>([]);
  const { problem, run } = useTask();
  useEffect(() => {
    let isWanted = true;
    run(async () => {
      const read: RecordedChange[] = [];
      for (let page = 0; page < pages && read.length === page * PAGE; page++) {
        read.push(...(await teamApi.changes(read.at(-1)?.at)));
      }
      if (isWanted) setChanges(read);
    });
    return () => {
      isWanted = false;
    };
  }, [pages, policy.value]);
  return (
    <>
      <Problem text={problem.value} />
      <ul class="rows">
        {changes.map((recorded) => (
          <Row recorded={recorded} />
        ))}
      </ul>
      {changes.length === pages * PAGE && (
        <button type="button" class="button" onClick={() => setPages(pages + 1)}>
          {say("history-older")}
        </button>
      )}
    </>
  );
}
