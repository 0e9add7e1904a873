// Who has to approve a request, how far they have come, and why this member cannot.

import type { Request } from "../api/types";
import { Icon } from "../ui/Icon";
import { Literal } from "../ui/Literal";
import { say } from "../words";
import { allOf, anyOf, Note, whomToAsk } from "./parts";
import { isSameName, spaceNamed } from "./state";
import type { Terms } from "./types";

function Quorum({ terms: { by = [], count, not_own }, request }: { terms: Terms; request: Request }) {
  const [needed, owner] = [count ?? 1, request.origin?.owner ?? ""];
  const admits = (name: string) =>
    (by.length === 0 || by.some((named) => isSameName(named, name))) && !(not_own && isSameName(name, owner));
  const given = request.approved_by.filter(admits);
  const awaited = by.filter((name) => admits(name) && !given.some((voter) => isSameName(voter, name)));
  const lacking = needed - given.length;
  const details = [
    given.length > 0 && say("team-approved-by", { names: allOf(given) }),
    lacking > 0 &&
      awaited.length > 0 &&
      say("team-awaited", { names: (awaited.length > lacking ? anyOf : allOf)(awaited) }),
    not_own && by.length === 0 && say("team-not-from", { owner }),
  ];
  return (
    <div class="quorum">
      <strong>{say("team-quorum", { given: Math.min(given.length, needed), needed })}</strong>
      <span class="quorum-steps" aria-hidden="true">
        {Array.from({ length: needed }, (_, place) => (
          <i data-given={place < given.length} />
        ))}
      </span>
      <p>
        <Literal text={details.filter(Boolean).join(" · ")} />
      </p>
    </div>
  );
}

export function Approvers({ request }: { request: Request }) {
  const { barred, needs_passkey, card } = request;
  const terms = request.origin ? (card.terms ?? []) : [];
  if (terms.length === 0 && !barred && !needs_passkey) return null;
  const help = barred === "role" ? ` ${whomToAsk(spaceNamed(card.space)?.admins)}` : "";
  return (
    <div class="approvers" aria-live="polite">
      {terms.map((each) => (
        <Quorum terms={each} request={request} />
      ))}
      {barred && <Note text={say(`team-barred-${barred}`) + help} />}
      {needs_passkey && !barred && (
        <p class="team-note">
          <Icon name="key" />
          {say("team-takes-passkey")}
        </p>
      )}
    </div>
  );
}
