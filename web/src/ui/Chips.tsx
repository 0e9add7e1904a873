import type { Signal } from "@preact/signals";
import { useId } from "preact/hooks";

type Props<Value> = {
  legend: string;
  values: readonly Value[];
  chosen: Signal<Value>;
  labelOf: (value: Value) => string;
};

/** A choice of one among a few. */
export function Chips<Value>({ legend, values, chosen, labelOf }: Props<Value>) {
  const name = useId();
  return (
    <fieldset class="chips">
      <legend>{legend}</legend>
      {values.map((value) => (
        <label>
          <input
            type="radio"
            name={name}
            checked={value === chosen.value}
            onChange={() => {
              chosen.value = value;
            }}
          />
          {labelOf(value)}
        </label>
      ))}
    </fieldset>
  );
}
