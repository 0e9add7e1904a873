import { useId } from "preact/hooks";

type Props<Value> = {
  legend: string;
  values: readonly Value[];
  chosen: Value;
  labelOf: (value: Value) => string;
  toneOf?: (value: Value) => string;
  onChoose: (value: Value) => void;
};

/** One of a few, in a row. */
export function Segments<Value>({ legend, values, chosen, labelOf, toneOf, onChoose }: Props<Value>) {
  const name = useId();
  return (
    <fieldset class="chips segments">
      <legend class="spoken">{legend}</legend>
      {values.map((value) => (
        <label data-tone={toneOf?.(value) ?? "good"}>
          <input type="radio" name={name} checked={value === chosen} onChange={() => onChoose(value)} />
          {labelOf(value)}
        </label>
      ))}
    </fieldset>
  );
}
