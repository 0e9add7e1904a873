import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import type { Control } from "../api/types";
import { AnswerButton } from "../card/AnswerButton";
import { useSteady } from "../state/steady";
import { Countdown } from "../ui/Countdown";
import { Icon, type IconName } from "../ui/Icon";
import { Problem } from "../ui/notices";
import type { Tone } from "../ui/Progress";
import { useControl } from "./useControl";

type Props = {
  icon: IconName;
  tone: Tone;
  title: string;
  since?: number;
  until?: number | null;
  end?: { label: string; control: Control };
  children: ComponentChildren;
};

/** Something that is set, with the time that it has left and the button that ends it. */
export function InForce({ icon, tone, title, since, until, end, children }: Props) {
  const { send, problem, disabled } = useControl();
  const element = useRef<HTMLDivElement>(null);
  const steady = useSteady(element, [title]);
  return (
    <div class="in-force" data-tone={tone} ref={element}>
      <Icon name={icon} />
      <p class="in-force-title">
        <strong>{title}</strong>
        {until && <Countdown from={since} until={until} />}
      </p>
      {end && (
        <AnswerButton ready={steady.value && !disabled} onPress={() => send(end.control)}>
          {end.label}
        </AnswerButton>
      )}
      <div class="in-force-detail">
        {children}
        <Problem text={problem} />
      </div>
    </div>
  );
}
