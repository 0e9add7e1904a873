// The forms that set a mode, start a grant, go away or pause. With no `session` they are for all sessions.

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { Control, Mode, SessionName } from "../api/types";
import { MODES } from "../domain";
import { Chips } from "../ui/Chips";
import { Problem } from "../ui/notices";
import { say } from "../words";
import { DAY, EFFECTS, HOUR, lengthOf, MINUTE } from "./cover";
import { useControl } from "./useControl";

/** Stands among lengths of time for one with no end. */
const ENDLESS = 0;

type FormProps = { session?: SessionName; onClose: () => void };

type FrameProps = {
  lengths: [number, ...number[]];
  /** Absent while the form is incomplete. */
  controlFor: (seconds: number) => Control | undefined;
  note: string;
  submit: string;
  children?: ComponentChildren;
};

function TimedForm({ lengths, controlFor, note, submit, onClose, children }: FormProps & FrameProps) {
  const length = useSignal(lengths[0]);
  const { send, problem, disabled } = useControl();
  const control = controlFor(length.value);
  return (
    <div class="control-form">
      {children}
      <p>{note}</p>
      <Chips
        legend={say("trust-how-long")}
        values={lengths}
        chosen={length}
        labelOf={(seconds) => (seconds === ENDLESS ? say("trust-until-ended") : lengthOf(seconds))}
      />
      <Problem text={problem} />
      <button type="button" class="button" onClick={onClose}>
        {say("cancel")}
      </button>
      <button
        type="button"
        class="button"
        data-kind="firm"
        disabled={disabled || !control}
        onClick={() => control && send(control, onClose)}
      >
        {submit}
      </button>
    </div>
  );
}

export function ModeForm({ session, onClose }: FormProps) {
  const mode = useSignal<Mode>("strict");
  return (
    <TimedForm
      lengths={[15 * MINUTE, HOUR, 8 * HOUR, ENDLESS]}
      controlFor={(seconds) => ({ type: "mode", session, mode: mode.value, seconds: seconds || null })}
      note={say(`trust-mode-${mode.value}`)}
      submit={say("trust-set-mode")}
      onClose={onClose}
    >
      <Chips
        legend={say("trust-mode")}
        values={MODES}
        chosen={mode}
        labelOf={(name) => say(`mode-${name}`)}
      />
    </TimedForm>
  );
}

export function GrantForm({ session, onClose }: FormProps) {
  const ticked = useSignal<Record<string, boolean>>({});
  const effects = EFFECTS.filter((effect) => ticked.value[effect]);
  return (
    <TimedForm
      lengths={[15 * MINUTE, HOUR, 4 * HOUR]}
      controlFor={(seconds) =>
        effects.length > 0 ? { type: "grant", session, effects, seconds } : undefined
      }
      note={session ? say("trust-ends-time") : say("trust-grant-for-all")}
      submit={say("trust-start-grant")}
      onClose={onClose}
    >
      <fieldset class="effects">
        <legend>{say("trust-lets-through")}</legend>
        {EFFECTS.map((effect) => (
          <label class="tick">
            <input
              type="checkbox"
              checked={effects.includes(effect)}
              onChange={({ currentTarget }) => {
                ticked.value = { ...ticked.value, [effect]: currentTarget.checked };
              }}
            />
            {say(`trust-effect-${effect}`)}
          </label>
        ))}
      </fieldset>
    </TimedForm>
  );
}

export const AwayForm = ({ onClose }: FormProps) => (
  <TimedForm
    lengths={[HOUR, 8 * HOUR, DAY, 3 * DAY]}
    controlFor={(seconds) => ({ type: "away", seconds })}
    note={say("trust-away-detail")}
    submit={say("trust-go-away")}
    onClose={onClose}
  />
);

export const PauseForm = ({ onClose }: FormProps) => (
  <TimedForm
    lengths={[15 * MINUTE, 30 * MINUTE, HOUR, 4 * HOUR]}
    controlFor={(seconds) => ({ type: "pause", seconds })}
    note={say("trust-pause-detail")}
    submit={say("trust-start-pause")}
    onClose={onClose}
  />
);
