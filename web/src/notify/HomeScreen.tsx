import { pair, pairing, suggestedName } from "../state/pairing";
import { Logo } from "../ui/Icon";
import { Literal } from "../ui/Literal";
import { Problem } from "../ui/notices";
import { say } from "../words";

const STEPS = ["share", "add", "open"] as const;

/** What a pairing link opens on an iPhone. It leaves the code unspent, for the installed app. */
export function HomeScreen({ code }: { code: string }) {
  const { busy, problem } = pairing.value;
  return (
    <main class="pair">
      <Logo />
      <h1>{say("push-install-heading")}</h1>
      <p class="intro">{say("push-install-why")}</p>
      <ol class="install-steps">
        {STEPS.map((step) => (
          <li>{say(`push-install-${step}`)}</li>
        ))}
      </ol>
      <div class="invitation">
        <p>{say("push-install-code")}</p>
        <output>
          <Literal text={code} />
        </output>
      </div>
      <Problem text={problem} />
      <button type="button" class="text-button" disabled={busy} onClick={() => pair(code, suggestedName())}>
        {say("push-install-skip")}
      </button>
    </main>
  );
}
