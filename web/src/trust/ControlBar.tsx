import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { SessionName } from "../api/types";
import { Icon } from "../ui/Icon";
import { say } from "../words";
import { AwayForm, GrantForm, ModeForm, PauseForm } from "./ControlForms";

const FOR_ONE = [
  { label: "trust-mode", icon: "shield", Form: ModeForm },
  { label: "trust-grant", icon: "key", Form: GrantForm },
] as const;
const FOR_ALL = [
  ...FOR_ONE,
  { label: "trust-away", icon: "moon", Form: AwayForm },
  { label: "trust-pause", icon: "pause", Form: PauseForm },
] as const;

/** The controls of one session, or of all. Each opens its form. */
export function ControlBar({ session, tightensOnly }: { session?: SessionName; tightensOnly?: boolean }) {
  const forAll = FOR_ALL.filter(({ Form }) => !tightensOnly || Form === AwayForm);
  const opened = useSignal<(typeof FOR_ALL)[number] | undefined>(undefined);
  const bar = useRef<HTMLDivElement>(null);
  const Form = opened.value?.Form;
  function close() {
    bar.current?.querySelector<HTMLElement>("[aria-expanded=true]")?.focus({ preventScroll: true });
    opened.value = undefined;
  }
  return (
    <>
      <div class="control-bar" ref={bar}>
        {(session ? FOR_ONE : forAll).map((control) => (
          <button
            type="button"
            class="button"
            aria-expanded={opened.value === control}
            onClick={() => {
              opened.value = opened.value === control ? undefined : control;
            }}
          >
            <Icon name={control.icon} />
            {say(control.label)}
          </button>
        ))}
      </div>
      {Form && <Form session={session} onClose={close} />}
    </>
  );
}
