import type { Card } from "../api/types";
import { isHeldDenial } from "../trust/cover";
import { Icon } from "../ui/Icon";
import { say } from "../words";

export function HeldDenial({ card }: { card: Card }) {
  if (!isHeldDenial(card)) return null;
  return (
    <p class="held-denial">
      <Icon name="warning" />
      <strong>{say("trust-held-denial")}</strong>
      <span>{say("trust-held-denial-detail")}</span>
    </p>
  );
}
