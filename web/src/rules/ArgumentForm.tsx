import { useSignal } from "@preact/signals";
import { Icon } from "../ui/Icon";
import { say } from "../words";
import { TESTS, type Test, type TestName, takesList, takesNothing, takesNumber } from "./comparison";
import { isNumeral } from "./exact";
import type { Argument } from "./model";
import { VERBATIM } from "./Sheet";

const FIRST: Test = { name: "eq", text: "" };

const isFilled = ({ name, text }: Test) =>
  takesNothing(name) || (takesNumber(name) ? isNumeral(text) : text !== "");
const exclude = (one: TestName, other: TestName) =>
  !takesList(one) && (one === other || (takesNothing(one) && takesNothing(other)));

export function ArgumentForm({ leaf, done }: { leaf: Argument; done: (leaf: Argument) => void }) {
  const path = useSignal(leaf.path);
  const tests = useSignal(leaf.tests.length > 0 ? leaf.tests : [FIRST]);
  const isReady = path.value !== "" && tests.value.length > 0 && tests.value.every(isFilled);

  function put(at: number, ...replacements: Test[]) {
    tests.value = [...tests.value.slice(0, at), ...replacements, ...tests.value.slice(at + 1)];
  }
  const isTaken = (name: TestName, at: number) =>
    tests.value.some((test, index) => index !== at && exclude(name, test.name));

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (isReady) done({ ...leaf, path: path.value, tests: tests.value });
      }}
    >
      <div class="tests">
        <label class="field">
          {say("rules-argument-path")}
          <input
            {...VERBATIM}
            placeholder="payment.amount"
            value={path.value}
            onInput={({ currentTarget }) => {
              path.value = currentTarget.value.trim();
            }}
          />
        </label>
        {tests.value.map((test, at) => (
          <div class="test">
            <select
              aria-label={say("rules-argument-test")}
              value={test.name}
              onChange={({ currentTarget }) => put(at, { ...test, name: currentTarget.value as TestName })}
            >
              {TESTS.filter((name) => !isTaken(name, at)).map((name) => (
                <option value={name}>{say(`rules-test-${name}`)}</option>
              ))}
            </select>
            {!takesNothing(test.name) && (
              <input
                {...VERBATIM}
                aria-label={say("rules-argument-value")}
                aria-invalid={test.text !== "" && !isFilled(test)}
                value={test.text}
                onInput={({ currentTarget }) => put(at, { ...test, text: currentTarget.value })}
              />
            )}
            <button
              type="button"
              class="icon-button"
              aria-label={say("rules-argument-fewer")}
              onClick={() => put(at)}
            >
              <Icon name="cross" />
            </button>
          </div>
        ))}
        <button type="button" class="text-button" onClick={() => put(tests.value.length, FIRST)}>
          {say("rules-argument-more")}
        </button>
      </div>
      <button type="submit" class="button" data-kind="primary" disabled={!isReady}>
        {say("rules-done", { count: 1 })}
      </button>
    </form>
  );
}
