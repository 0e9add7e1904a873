import { useLayoutEffect, useState } from "preact/hooks";
import { call, refusedByBrowser } from "../api/client";
import { ago } from "../state/clock";
import { suggestedName } from "../state/pairing";
import { Icon } from "../ui/Icon";
import { Problem } from "../ui/notices";
import { useTask } from "../ui/useTask";
import { say } from "../words";
import { teamApi } from "./api";
import { Removable } from "./Removable";
import { me } from "./state";
import type { Challenge, Passkey } from "./types";
import { makePasskey } from "./webauthn";

function Dates({ passkey: { created_at, used_at } }: { passkey: Passkey }) {
  const used = used_at && say("team-passkey-used", { when: ago(used_at) });
  return <>{[say("team-passkey-added", { when: ago(created_at) }), used].filter(Boolean).join(" · ")}</>;
}

export default function Passkeys() {
  const [passkeys, setPasskeys] = useState<Passkey[]>([]);
  const { busy, problem, run } = useTask();
  const take = (task: () => Promise<Passkey[]>) => run(async () => setPasskeys(await task()));
  // Before the first paint, so that the button is not disabled under a finger.
  useLayoutEffect(() => void take(teamApi.passkeys), []);

  async function add() {
    const challenge = await call<Challenge>("POST", "passkey-challenges", {});
    const made = makePasskey(challenge, me.value?.member ?? "", suggestedName());
    return teamApi.addPasskey(await made.catch(refusedByBrowser));
  }

  return (
    <section class="stack team-section" aria-labelledby="passkeys-title">
      <h2 id="passkeys-title">{say("team-passkeys")}</h2>
      <p class="intro">{say("team-passkeys-intro")}</p>
      <ul class="rows">
        {passkeys.map((passkey) => (
          <Removable
            key={passkey.id}
            icon="key"
            name={passkey.name}
            detail={<Dates passkey={passkey} />}
            warning={say("team-passkey-removal")}
            onRemove={() => take(() => teamApi.removePasskey(passkey.id))}
          />
        ))}
      </ul>
      <Problem text={problem.value} />
      <button type="button" class="button" disabled={busy.value} onClick={() => take(add)}>
        <Icon name="plus" />
        {say("team-passkey-add")}
      </button>
    </section>
  );
}
