// What is set for all sessions, on every screen for as long as it lasts.

import { policy } from "../api/live";
import { say } from "../words";
import { DigestCard } from "./DigestCard";
import { InForce } from "./InForce";

export function ControlBanners() {
  const { away, pause, mode, digest } = policy.value?.controls ?? {};
  return (
    <div class="control-banners" aria-live="polite">
      {away && (
        <InForce
          icon="moon"
          tone="waiting"
          title={say("trust-away-on")}
          {...away}
          end={{ label: say("trust-back"), control: { type: "back" } }}
        >
          {say("trust-away-detail")}
        </InForce>
      )}
      {pause && (
        <InForce
          icon="pause"
          tone="bad"
          title={say("trust-pause-on")}
          {...pause}
          end={{ label: say("trust-resume"), control: { type: "resume" } }}
        >
          {say("trust-pause-detail")}
        </InForce>
      )}
      {mode && (
        <InForce
          icon="shield"
          tone={mode.mode === "open" ? "bad" : "waiting"}
          title={say(`mode-${mode.mode}`)}
          until={mode.until}
          end={{ label: say("trust-end-mode"), control: { type: "end-mode" } }}
        >
          {`${say("trust-why-all")} · ${say(`trust-mode-${mode.mode}`)}`}
        </InForce>
      )}
      {digest && <DigestCard key={digest.until} />}
    </div>
  );
}
