import type { ComponentChildren } from "preact";
import { Icon, type IconName } from "../ui/Icon";
import { Literal } from "../ui/Literal";
import { useToggle } from "../ui/useToggle";
import { say } from "../words";

type Props = {
  icon: IconName;
  name: string;
  detail?: ComponentChildren;
  /** What removing it does. */
  warning: string;
  /** Absent if this member cannot remove it. */
  onRemove?: () => void;
  children?: ComponentChildren;
};

/** The row of a member, a gate or a passkey. Removing takes a second press. */
export function Removable({ icon, name, detail, warning, onRemove, children }: Props) {
  const [confirming, toggle] = useToggle();
  return (
    <li class="row device">
      <span class="tile">
        <Icon name={icon} />
      </span>
      <div class="row-text">
        <b>
          <Literal text={name} />
        </b>
        {detail}
      </div>
      {children}
      {onRemove && (
        <button
          type="button"
          class="icon-button"
          aria-label={say("team-remove-named", { name })}
          aria-expanded={confirming}
          onClick={toggle}
        >
          <Icon name={confirming ? "cross" : "trash"} />
        </button>
      )}
      {onRemove && confirming && (
        <>
          <p class="hint removal">{warning}</p>
          <button type="button" class="button" data-kind="danger" onClick={onRemove}>
            {say("team-remove-confirm")}
          </button>
        </>
      )}
    </li>
  );
}
