// Small parts that put a shared desk on the other screens. Each draws nothing for someone working alone.

import type { ComponentChildren } from "preact";
import { Icon } from "../ui/Icon";
import { Literal } from "../ui/Literal";
import { locale, say } from "../words";
import { chooseSpace, isShared, may, spaceName, spaceNamed, spaces } from "./state";

export const anyOf = (names: string[]) => new Intl.ListFormat(locale, { type: "disjunction" }).format(names);
export const allOf = (names: string[]) => new Intl.ListFormat(locale).format(names);

export const whomToAsk = (admins: string[] = []) =>
  admins.length > 0 ? say("team-ask-admins", { admins: anyOf(admins) }) : say("team-ask-operator");

export function Note({ text }: { text: string }) {
  return (
    <p class="team-note">
      <Icon name="lock" />
      <span>
        <Literal text={text} />
      </span>
    </p>
  );
}

/** Says what this member cannot do here, and whom to ask. */
export function Lacking({ needs, space }: { needs: "admin" | "approver"; space?: string }) {
  if (may(needs, space)) return null;
  const admins = spaceNamed(space ?? spaceName.value)?.admins;
  return <Note text={`${say(`team-read-only-${needs}`)} ${whomToAsk(admins)}`} />;
}

/** Its controls show how things stand, and only an admin can move them. */
export function ForAdmins({ children }: { children: ComponentChildren }) {
  if (may("admin")) return <>{children}</>;
  return (
    <fieldset class="read-only" disabled>
      {children}
    </fieldset>
  );
}

export function Switcher() {
  if (spaces.value.length < 2) return null;
  return (
    <label class="switcher">
      <Icon name="people" />
      <span class="spoken">{say("screens-space")}</span>
      <select
        class="slim"
        value={spaceName.value}
        onChange={({ currentTarget }) => chooseSpace(currentTarget.value)}
      >
        {spaces.value.map(({ name }) => (
          <option value={name}>{name}</option>
        ))}
      </select>
    </label>
  );
}

/** Where a request or a session belongs. */
export function Whose({ space, machine, owner }: { space: string; machine?: string; owner?: string | null }) {
  if (!isShared.value) return null;
  const parts = [
    ["people", say("screens-space"), space],
    ["laptop", say("team-machine"), machine],
    ["person", say("team-owner"), owner],
  ] as const;
  return (
    <p class="whose">
      {parts.map(
        ([icon, label, value]) =>
          value && (
            <span title={label}>
              <Icon name={icon} />
              <span class="spoken">{`${label}: `}</span>
              <Literal text={value} />
            </span>
          ),
      )}
    </p>
  );
}
