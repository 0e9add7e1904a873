import { useEffect, useState } from "preact/hooks";
import { MODES } from "../domain";
import { rules, written } from "../rules/api";
import { Modes } from "../rules/Modes";
import { Segments } from "../rules/Segments";
import { Sheet } from "../rules/Sheet";
import { Icon } from "../ui/Icon";
import { Problem } from "../ui/notices";
import { useToggle } from "../ui/useToggle";
import { say } from "../words";
import { teamApi } from "./api";
import { ForAdmins } from "./parts";
import { Switch } from "./Switch";
import { may } from "./state";
import type { Settings } from "./types";
import { type Section, useChange } from "./useChange";

function useSettings({ space: { settings }, onChange }: Section) {
  const { change, problem } = useChange(onChange);
  const set = (changed: Partial<Settings>) => change(() => teamApi.setSettings({ ...settings, ...changed }));
  return { settings, set, problem };
}

function Floor(section: Section) {
  const { settings, set, problem } = useSettings(section);
  return (
    <section class="panel" aria-labelledby="floor-title">
      <h2 id="floor-title">{say("team-floor")}</h2>
      <Segments
        legend={say("team-floor")}
        values={MODES}
        chosen={settings.floor}
        labelOf={(mode) => say(`rules-mode-${mode}`)}
        onChoose={(floor) => set({ floor })}
      />
      <p class="hint">{say("team-floor-detail")}</p>
      <Problem text={problem} />
    </section>
  );
}

export function Approvals(section: Section) {
  const { settings, set, problem } = useSettings(section);
  const [turningOff, toggle] = useToggle();
  const document = written.value?.document;
  function turnOff() {
    toggle();
    set({ approvals: false });
  }
  return (
    <>
      <ForAdmins>
        <section class="panel" aria-label={say("team-approvals")}>
          <Switch
            label={say("team-approvals")}
            detail={say(settings.approvals ? "team-approvals-on" : "team-approvals-off")}
            on={settings.approvals}
            onChange={(on) => (on ? set({ approvals: true }) : toggle())}
          />
          <Problem text={problem} />
        </section>
        {document && <Modes document={document} />}
        <Floor {...section} />
      </ForAdmins>
      <a class="rows row rule" href="#rules">
        <Icon name="shield" />
        <span>
          <b>{say("screens-rules")}</b>
          <small>{document && say("team-rules-detail", { count: rules.value.length })}</small>
        </span>
        <Icon name="chevron" />
      </a>
      {turningOff && (
        <Sheet title={say("team-turn-off")} onClose={toggle}>
          <p>{say("team-turn-off-detail")}</p>
          <button type="button" class="button" data-kind="danger" onClick={turnOff}>
            {say("team-turn-off")}
          </button>
        </Sheet>
      )}
    </>
  );
}

export function PasskeySettings(section: Section) {
  const { settings, set, problem } = useSettings(section);
  const [hasNone, setHasNone] = useState(false);
  useEffect(() => {
    // If this fails, the desk still refuses and says why.
    teamApi.passkeys().then(
      (own) => setHasNone(own.length === 0),
      () => {},
    );
  }, []);
  return (
    <ForAdmins>
      <section class="panel" aria-labelledby="passkey-settings">
        <h2 id="passkey-settings">{say("team-passkeys")}</h2>
        <Switch
          label={say("team-passkey-critical")}
          detail={say("team-passkey-critical-detail")}
          on={settings.passkey_for_critical}
          disabled={hasNone}
          onChange={(on) => set({ passkey_for_critical: on })}
        />
        <Switch
          label={say("team-passkey-looser")}
          detail={say("team-passkey-looser-detail")}
          on={settings.passkey_for_looser_policy}
          disabled={hasNone}
          onChange={(on) => set({ passkey_for_looser_policy: on })}
        />
        {hasNone && may("admin") && (
          <a class="text-button team-link" href="#devices">
            {say("team-passkey-first")}
          </a>
        )}
        <Problem text={problem} />
      </section>
    </ForAdmins>
  );
}
