import type { Cause } from "../api/types";
import { whyOf } from "../sentences";
import { Literal } from "../ui/Literal";
import { say } from "../words";

type Group = { cause: Cause; targets: Set<string> };

/** Says each sentence once, for all its targets. */
function grouped(causes: Cause[]): Group[] {
  const groups = new Map<string, Group>();
  for (const cause of causes) {
    const key = JSON.stringify([cause.why, cause.rule]);
    const group = groups.get(key) ?? { cause, targets: new Set() };
    // That target is a digest. The change itself is shown below.
    if (cause.target && cause.reason !== "tool-changed") group.targets.add(cause.target);
    groups.set(key, group);
  }
  return [...groups.values()];
}

/** `subject` is on the card already, so it is not repeated as a target. */
export function Causes({ causes, subject }: { causes: Cause[]; subject: string }) {
  return (
    <ul class="causes" aria-label={say("card-why")}>
      {grouped(causes).map(({ cause, targets }) => (
        <li data-risk={cause.risk}>
          <p>
            <Literal text={whyOf(cause)} />
          </p>
          {[...targets]
            .filter((target) => target !== subject)
            .map((target) => (
              <code>
                <Literal text={target} />
              </code>
            ))}
          {cause.rule && (
            <small>
              <Literal text={say("card-rule", { name: cause.rule })} />
            </small>
          )}
        </li>
      ))}
    </ul>
  );
}
