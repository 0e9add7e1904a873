import { Content } from "../card/Content";
import { may } from "../team/state";
import { Literal } from "../ui/Literal";
import { useToggle } from "../ui/useToggle";
import { say } from "../words";
import { Change, Description } from "./About";
import type { Mark, Tool } from "./api";

const MARKS = ["read", "sql", "routine", "sensitive", "critical"] as const satisfies Mark[];

/** The mark that is in force. A changed tool has none until the person chooses again. */
export const standingMark = ({ mark, about }: Tool) => (about?.change ? null : mark);

type Props = { tool: Tool; mark: Mark | null; onMark: (mark: Mark | null) => void };

export function ToolRow({ tool: { name, about, suggestion }, mark, onMark }: Props) {
  const [detailed, toggleDetails] = useToggle();
  return (
    <li class="tool" data-changed={Boolean(about?.change)}>
      <h2 class="code">
        <Literal text={name} />
      </h2>
      <div class="tool-about">
        {about ? <Description about={about} /> : <p class="tool-note">{say("servers-hooks-only")}</p>}
        {about && <Change about={about} />}
        {about && detailed && <Content label={say("servers-details")} text={about.details} />}
      </div>
      <select
        aria-label={say("servers-mark-of", { name })}
        data-mark={mark}
        disabled={!may("admin")}
        value={mark ?? ""}
        onChange={({ currentTarget }) => onMark(MARKS.find((each) => each === currentTarget.value) ?? null)}
      >
        <option value="">{about?.change ? say("servers-changed") : say("servers-mark-none")}</option>
        {MARKS.map((each) => (
          <option value={each}>{say(`servers-mark-${each}`)}</option>
        ))}
      </select>
      {about && (
        <footer>
          <p class="tool-note">
            {suggestion === "sql"
              ? say("servers-takes-sql")
              : about.claims_read_only && say("servers-claims-read")}
          </p>
          <button type="button" class="quiet-button" aria-expanded={detailed} onClick={toggleDetails}>
            {say("servers-details")}
          </button>
        </footer>
      )}
    </li>
  );
}
