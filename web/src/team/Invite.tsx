import { useState } from "preact/hooks";
import { ApiError } from "../api/client";
import type { PairingCode } from "../api/types";
import { Segments } from "../rules/Segments";
import { Sheet, VERBATIM } from "../rules/Sheet";
import { Literal } from "../ui/Literal";
import { Problem } from "../ui/notices";
import { useTask } from "../ui/useTask";
import { say } from "../words";
import { teamApi } from "./api";
import { me, ROLES } from "./state";
import type { Member, Role } from "./types";

const joinLine = ({ link, code }: PairingCode) => `sayso join ${new URL(link).origin} ${code}`;

function Copyable({ label, text }: { label: string; text: string }) {
  const [copied, setCopied] = useState(false);
  // Where the browser refuses, a tap on the text still selects it.
  const copy = () =>
    navigator.clipboard?.writeText(text).then(
      () => setCopied(true),
      () => {},
    );
  return (
    <div class="copyable">
      <b>{label}</b>
      <code>{text}</code>
      <button type="button" class="text-button" aria-live="polite" onClick={copy}>
        {say(copied ? "team-copied" : "team-copy")}
        <span class="spoken">{`: ${label}`}</span>
      </button>
    </div>
  );
}

function Done({ onClose }: { onClose: () => void }) {
  return (
    <button type="button" class="button" ref={(button) => button?.focus()} onClick={onClose}>
      {say("team-done")}
    </button>
  );
}

function NameField({ label, onInput }: { label: string; onInput: (name: string) => void }) {
  return (
    <label class="field">
      {label}
      <input
        {...VERBATIM}
        required
        maxLength={80}
        onInput={({ currentTarget }) => onInput(currentTarget.value)}
      />
    </label>
  );
}

export function InviteMember({ onClose }: { onClose: () => void }) {
  const [name, setName] = useState("");
  const [role, setRole] = useState<Role>("approver");
  /** The name that the desk says a member has already. */
  const [taken, setTaken] = useState<string>();
  const [code, setCode] = useState<PairingCode>();
  const { busy, problem, run } = useTask();
  const is_member = taken === name;

  function submit(event: Event) {
    event.preventDefault();
    run(async () => {
      try {
        const { code } = await teamApi.invite({ name, role, is_member });
        if (code) setCode(code);
        else onClose();
      } catch (error) {
        if (is_member || !(error instanceof ApiError && error.code === "conflict")) throw error;
        setTaken(name);
      }
    });
  }

  return (
    <Sheet title={say("team-invite-member")} onClose={onClose} cancellable={!code}>
      {code ? (
        <>
          <p>
            <Literal text={say("team-invitation-member", { name })} />
          </p>
          <Copyable label={say("team-link")} text={code.link} />
          <Copyable label={say("team-code")} text={code.code} />
          <Copyable label={say("team-for-terminal")} text={joinLine(code)} />
          <Done onClose={onClose} />
        </>
      ) : (
        <form class="team-form" onSubmit={submit}>
          <NameField label={say("team-name")} onInput={setName} />
          <Segments
            legend={say("team-role")}
            values={ROLES}
            chosen={role}
            labelOf={(each) => say(`team-role-${each}`)}
            onChoose={setRole}
          />
          <p class="hint">{say(`team-can-${role}`)}</p>
          {is_member && (
            <p class="banner" role="alert">
              <Literal text={say("team-name-taken", { name })} />
            </p>
          )}
          <Problem text={problem.value} />
          <button type="submit" class="button" data-kind="primary" disabled={busy.value}>
            {say(is_member ? "team-add-known" : "team-invite")}
          </button>
        </form>
      )}
    </Sheet>
  );
}

export function InviteGate({ members, onClose }: { members: Member[]; onClose: () => void }) {
  const [name, setName] = useState("");
  const [owner, setOwner] = useState(me.value?.member ?? "");
  const [code, setCode] = useState<PairingCode | null>(null);
  const { busy, problem, run } = useTask();

  function submit(event: Event) {
    event.preventDefault();
    run(async () => setCode((await teamApi.invite({ name, owner: owner || undefined })).code));
  }

  return (
    <Sheet title={say("team-invite-gate")} onClose={onClose} cancellable={!code}>
      {code ? (
        <>
          <p>
            <Literal text={say("team-invitation-gate", { name })} />
          </p>
          <Copyable label={say("team-command")} text={joinLine(code)} />
          <Done onClose={onClose} />
        </>
      ) : (
        <form class="team-form" onSubmit={submit}>
          <NameField label={say("team-machine-name")} onInput={setName} />
          <label class="field">
            {say("team-owner")}
            <select value={owner} onChange={({ currentTarget }) => setOwner(currentTarget.value)}>
              {members.map((member) => (
                <option value={member.name}>{member.name}</option>
              ))}
              <option value="">{say("team-no-owner")}</option>
            </select>
          </label>
          <p class="hint">{say("team-owner-detail")}</p>
          <Problem text={problem.value} />
          <button type="submit" class="button" data-kind="primary" disabled={busy.value}>
            {say("team-invite")}
          </button>
        </form>
      )}
    </Sheet>
  );
}
