// The builder's form for who must approve what an ask rule stops.

import { useEffect, useState } from "preact/hooks";
import { Literal } from "../ui/Literal";
import { numeral, say } from "../words";
import { teamApi } from "./api";
import { Switch } from "./Switch";
import { isSameName } from "./state";
import type { Terms } from "./types";

const MAX_APPROVERS = 20;

export function TermsForm({ terms = {}, onChange }: { terms?: Terms; onChange: (terms?: Terms) => void }) {
  const [approvers, setApprovers] = useState<string[]>();
  useEffect(() => {
    // Without them the names that the rule has are still on show.
    teamApi.space().then(
      ({ members }) => setApprovers(members.filter(({ role }) => role !== "viewer").map(({ name }) => name)),
      () => {},
    );
  }, []);
  const [by, count] = [terms.by ?? [], terms.count ?? 1];
  const among = (names: string[], name: string) => names.some((other) => isSameName(other, name));
  const names = [...(approvers ?? []), ...by.filter((name) => !among(approvers ?? [], name))];
  const able = approvers?.filter((name) => by.length === 0 || among(by, name)).length;
  const most = Math.max(count, Math.min(MAX_APPROVERS, by.length || Math.max(names.length, 2)));

  function set(changed: Terms) {
    const { by = [], count, not_own, passkey } = { ...terms, ...changed };
    const needed = Math.min(count ?? 1, by.length || MAX_APPROVERS);
    const now = {
      by: by.length > 0 ? by : undefined,
      count: needed > 1 ? needed : undefined,
      not_own: not_own || undefined,
      passkey: passkey || undefined,
    };
    onChange(Object.values(now).some(Boolean) ? now : undefined);
  }
  const toggle = (name: string) =>
    set({ by: among(by, name) ? by.filter((other) => !isSameName(other, name)) : [...by, name] });

  return (
    <section class="panel" aria-labelledby="terms-title">
      <h2 id="terms-title">{say("team-who-approves")}</h2>
      <fieldset class="chips">
        <legend class="hint">{say(by.length > 0 ? "team-only-these" : "team-any-approver")}</legend>
        {names.map((name) => (
          <label key={name}>
            <input type="checkbox" checked={among(by, name)} onChange={() => toggle(name)} />
            <Literal text={name} />
          </label>
        ))}
      </fieldset>
      <label class="server-mode">
        <b>{say("team-how-many")}</b>
        <select
          class="slim"
          value={count}
          onChange={({ currentTarget }) => set({ count: Number(currentTarget.value) })}
        >
          {Array.from({ length: most }, (_, place) => (
            <option value={place + 1}>{numeral(place + 1)}</option>
          ))}
        </select>
      </label>
      {able !== undefined && able < count && <p class="problem">{say("team-too-few")}</p>}
      <Switch
        label={say("team-not-own")}
        on={Boolean(terms.not_own)}
        onChange={(not_own) => set({ not_own })}
      />
      <Switch
        label={say("team-with-passkey")}
        on={Boolean(terms.passkey)}
        onChange={(passkey) => set({ passkey })}
      />
    </section>
  );
}
