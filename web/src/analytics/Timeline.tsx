// Calls over time. Those that pass would dwarf the rest, so they have a chart and a scale of their own.

import { useState } from "preact/hooks";
import { locale, numeral, say } from "../words";
import { FATES, type Fate, fateName, STOPS, type Stats, stepName, sumOf } from "./figures";

/** The next round number, so that the top of a chart is easy to read. */
function ceiling(most: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(most, 1)));
  const steps = power < 10 ? [2, 4, 6, 8, 10] : [1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10];
  return power * (steps.find((step) => step * power >= most) ?? 10);
}

type PlotProps = { stats: Stats; fates: readonly Fate[]; title: string; chosen?: number };

function Plot({ stats: { columns }, fates, title, chosen }: PlotProps) {
  const top = ceiling(Math.max(...columns.map((column) => sumOf(column, fates))));
  return (
    <div class="plot" data-fates={fates.length}>
      <p>
        <span>{title}</span>
        <span>{top.toLocaleString(locale, { notation: "compact" })}</span>
      </p>
      <div class="plot-columns">
        {columns.map((column, index) => (
          <div data-faded={chosen !== undefined && chosen !== index}>
            <div style={{ height: `${(100 * sumOf(column, fates)) / top}%` }}>
              {fates.map(
                (fate) => column[fate] > 0 && <i data-fate={fate} style={{ flexGrow: column[fate] }} />,
              )}
            </div>
          </div>
        ))}
      </div>
    </div>
  );
}

function Table({ stats: { columns, step } }: { stats: Stats }) {
  return (
    <details class="as-table">
      <summary>{say("analytics-as-table")}</summary>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: It scrolls sideways, which needs the keyboard's focus. */}
      <section tabIndex={0} aria-label={say("analytics-as-table")}>
        <table>
          <thead>
            <tr>
              <th scope="col">{say("history-time")}</th>
              {FATES.map((fate) => (
                <th scope="col">{fateName(fate)}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {columns.map((column) => (
              <tr>
                <th scope="row">{stepName(column.at, step)}</th>
                {FATES.map((fate) => (
                  <td>{numeral(column[fate])}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
    </details>
  );
}

export function Timeline({ stats }: { stats: Stats }) {
  const { columns, step, total } = stats;
  const [chosen, setChosen] = useState<number>();
  const column = chosen === undefined ? undefined : columns[chosen];
  function point({ clientX, currentTarget }: PointerEvent) {
    const { left, width } = (currentTarget as HTMLElement).getBoundingClientRect();
    const index = Math.floor(((clientX - left) / width) * columns.length);
    setChosen(Math.min(Math.max(index, 0), columns.length - 1));
  }
  return (
    <section class="panel timeline">
      <h2>
        {say("analytics-over-time")}
        <small>{column && stepName(column.at, step)}</small>
      </h2>
      {/* The table below has the same figures, for a keyboard and a screen reader. */}
      <div
        class="plots"
        aria-hidden="true"
        onPointerDown={point}
        onPointerMove={point}
        onPointerLeave={() => setChosen(undefined)}
      >
        <Plot stats={stats} fates={["passed"]} title={fateName("passed")} chosen={chosen} />
        <Plot stats={stats} fates={STOPS} title={say("analytics-stopped")} chosen={chosen} />
        <p class="plot-times">
          {[columns[0], columns.at(-1)].map((edge) => edge && <span>{stepName(edge.at, step)}</span>)}
        </p>
      </div>
      <dl class="legend">
        {FATES.map((fate) => (
          <div>
            <dt>
              <i data-fate={fate} />
              {fateName(fate)}
            </dt>
            <dd>{numeral((column ?? total)[fate])}</dd>
          </div>
        ))}
      </dl>
      <Table stats={stats} />
    </section>
  );
}
