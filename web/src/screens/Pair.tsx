import { HomeScreen } from "../notify/HomeScreen";
import { heldCode, pair, pairing, suggestedName } from "../state/pairing";
import { wasRevoked } from "../state/session";
import { formerAdmins, takesInvitations } from "../team/api";
import { whomToAsk } from "../team/parts";
import { Logo } from "../ui/Icon";
import { Problem } from "../ui/notices";
import { say } from "../words";

function whyUnpaired(): string {
  if (!takesInvitations.value) return say("pair-revoked");
  const admins = formerAdmins.value;
  return admins.length > 0 ? `${say("team-removed")} ${whomToAsk(admins)}` : say("team-removed");
}

export function Pair() {
  const { busy, problem, isWrongCode } = pairing.value;
  if (heldCode.value) return <HomeScreen code={heldCode.value} />;

  function submit(event: Event & { currentTarget: HTMLFormElement }) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const field = (name: string) => String(form.get(name)).trim();
    pair(field("code"), field("device") || suggestedName());
  }

  return (
    <main class="pair">
      <Logo />
      <h1>{say("pair-heading")}</h1>
      <p class="intro">{say(takesInvitations.value ? "team-pair-instruction" : "pair-instruction")}</p>
      {!takesInvitations.value && <pre class="subject">sayso pair</pre>}
      <form onSubmit={submit}>
        <label class="field">
          {say("pair-code")}
          <input
            name="code"
            class="pair-code"
            placeholder="XXXX-XXXX"
            autocomplete="one-time-code"
            autocapitalize="characters"
            spellcheck={false}
            required
          />
        </label>
        <label class="field">
          {say("pair-device-name")}
          <input name="device" defaultValue={suggestedName()} autocomplete="off" />
        </label>
        <Problem
          text={
            (isWrongCode && takesInvitations.value ? say("team-pair-wrong-code") : problem) ??
            (wasRevoked.value && !busy ? whyUnpaired() : undefined)
          }
        />
        <button type="submit" class="button" data-kind="primary" disabled={busy}>
          {busy ? say("pair-working") : say("pair-submit")}
        </button>
      </form>
    </main>
  );
}
