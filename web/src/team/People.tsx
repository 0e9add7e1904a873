// A space's members and gates.

import { Icon } from "../ui/Icon";
import { Literal } from "../ui/Literal";
import { Problem } from "../ui/notices";
import { useToggle } from "../ui/useToggle";
import { say } from "../words";
import { teamApi } from "./api";
import { InviteGate, InviteMember } from "./Invite";
import { Removable } from "./Removable";
import { isMe, may, ROLES } from "./state";
import type { Role } from "./types";
import { type Section, useChange } from "./useChange";

function Head({
  id,
  title,
  action,
  onInvite,
}: {
  id: string;
  title: string;
  action: string;
  onInvite: () => void;
}) {
  return (
    <div class="screen-head">
      <h2 id={id}>{title}</h2>
      {may("admin") && (
        <button type="button" class="text-button team-link" onClick={onInvite}>
          <Icon name="plus" />
          {action}
        </button>
      )}
    </div>
  );
}

export function Members({ space: { members }, onChange }: Section) {
  const { change, problem } = useChange(onChange);
  const [inviting, toggle] = useToggle();
  const admins = members.filter(({ role }) => role === "admin").length;
  return (
    <section class="stack team-section" aria-labelledby="members-title">
      <Head
        id="members-title"
        title={say("team-members")}
        action={say("team-invite-member")}
        onInvite={toggle}
      />
      <Problem text={problem} />
      <ul class="rows">
        {members.map(({ name, role }) => {
          const canChange = may("admin") && (role !== "admin" || admins > 1);
          return (
            <Removable
              key={name}
              icon="person"
              name={name}
              detail={isMe(name) && say("team-you")}
              warning={say("team-member-removal")}
              onRemove={canChange ? () => change(() => teamApi.removeMember(name)) : undefined}
            >
              {canChange ? (
                <select
                  class="slim"
                  aria-label={say("team-role-of", { name })}
                  value={role}
                  onChange={({ currentTarget: { value } }) =>
                    change(() => teamApi.setRole({ name, role: value as Role }))
                  }
                >
                  {ROLES.map((each) => (
                    <option value={each}>{say(`team-role-${each}`)}</option>
                  ))}
                </select>
              ) : (
                <span class="hint">{say(`team-role-${role}`)}</span>
              )}
            </Removable>
          );
        })}
      </ul>
      {inviting && <InviteMember onClose={toggle} />}
    </section>
  );
}

export function Gates({ space: { gates, members }, onChange }: Section) {
  const { change, problem } = useChange(onChange);
  const [inviting, toggle] = useToggle();
  return (
    <section class="stack team-section" aria-labelledby="gates-title">
      <Head id="gates-title" title={say("team-gates")} action={say("team-invite-gate")} onInvite={toggle} />
      {gates.length === 0 && <p class="intro">{say("team-no-gates")}</p>}
      <Problem text={problem} />
      <ul class="rows">
        {gates.map(({ gate, name, owner, is_linked }) => (
          <Removable
            key={gate}
            icon="laptop"
            name={name}
            detail={
              <span>
                <Literal text={owner} />
              </span>
            }
            warning={say("team-gate-removal")}
            onRemove={may("admin") ? () => change(() => teamApi.removeGate(gate)) : undefined}
          >
            <span class="badge" data-tone={is_linked ? "good" : "quiet"}>
              {say(is_linked ? "team-linked" : "team-not-linked")}
            </span>
          </Removable>
        ))}
      </ul>
      {inviting && <InviteGate members={members} onClose={toggle} />}
    </section>
  );
}
