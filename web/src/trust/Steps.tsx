import { Icon } from "../ui/Icon";
import { Literal } from "../ui/Literal";
import { say } from "../words";

/** What passes without asking. */
export function Steps({ steps }: { steps: string[] }) {
  return (
    <ul class="steps" aria-label={say("trust-lets-through")}>
      {steps.map((step) => (
        <li>
          <Icon name="check" />
          <span>
            <Literal text={step} />
          </span>
        </li>
      ))}
    </ul>
  );
}
