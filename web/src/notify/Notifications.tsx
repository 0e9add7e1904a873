import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { screen } from "../screens/list";
import { justPaired } from "../state/pairing";
import { cards, receipts, update } from "../state/queue";
import { isShared } from "../team/state";
import { Problem } from "../ui/notices";
import { useTask } from "../ui/useTask";
import { say } from "../words";
import { notifyApi } from "./api";
import { isOn, obstacle, sendTest, turnOff, turnOn } from "./push";

type Props = {
  heading: string;
  /** Called after anything that may change how this device stands. */
  onChange?: () => void;
  children?: ComponentChildren;
};

/** Turns push on, has the person confirm a test, and offers a practice request. */
export function Notifications({ heading, onChange, children }: Props) {
  const test = useSignal<"none" | "sent" | "arrived" | "missing">("none");
  const { busy, problem, run } = useTask();
  const blocker = obstacle();

  const button = (label: string, task: () => Promise<void> | void, kind?: "primary") => (
    <button
      key={label}
      type="button"
      class="button"
      data-kind={kind}
      disabled={busy}
      onClick={() => run(async () => task()).then(onChange)}
    >
      {label}
    </button>
  );
  const answer = (given: typeof test.value) => () => {
    test.value = given;
  };
  async function startTest() {
    test.value = "none";
    await sendTest();
    test.value = "sent";
  }
  async function practise() {
    update(await notifyApi.practice());
    justPaired.value = false;
    location.hash = "pending";
  }

  function step(): [string, ...ComponentChildren[]] {
    const practice =
      !isShared.value &&
      button(say("push-practice"), practise, test.value === "arrived" ? "primary" : undefined);
    if (blocker) return [say(`push-obstacle-${blocker}`), practice];
    if (!isOn.value)
      return [
        say("push-off"),
        button(say("push-turn-on"), () => turnOn().then(startTest), "primary"),
        practice,
      ];
    if (test.value === "sent") {
      return [
        say("push-test-sent"),
        button(say("push-missing"), answer("missing")),
        button(say("push-arrived"), answer("arrived"), "primary"),
      ];
    }
    const said = { none: say("push-on"), arrived: say("push-ready"), missing: say("push-missing-advice") }[
      test.value
    ];
    return [said, button(say("push-test"), startTest), button(say("push-turn-off"), turnOff), practice];
  }

  const [said, ...buttons] = step();
  return (
    <section class="notifications" aria-label={say("push-title")}>
      <h2>{heading}</h2>
      <p aria-live="polite">{said}</p>
      <Problem text={problem.value} />
      <div class="notification-buttons">{buttons}</div>
      {children}
    </section>
  );
}

/** The end of pairing. Real requests come first, so it shows only while there are none. */
export function Welcome() {
  if (!justPaired.value || screen.value.name !== "pending" || cards.value.length + receipts.value.length > 0)
    return null;
  const dismiss = () => {
    justPaired.value = false;
  };
  return (
    <Notifications heading={say("push-welcome")}>
      <button type="button" class="text-button" onClick={dismiss}>
        {say("push-done")}
      </button>
    </Notifications>
  );
}
