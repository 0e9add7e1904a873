type Props = {
  label: string;
  detail?: string;
  on: boolean;
  disabled?: boolean;
  onChange: (on: boolean) => void;
};

/** Moves only when `on` does, so it never shows a setting that the desk refused. */
export function Switch({ label, detail, on, disabled, onChange }: Props) {
  return (
    <button
      type="button"
      class="switch"
      role="switch"
      aria-checked={on}
      disabled={disabled}
      onClick={() => onChange(!on)}
    >
      <span>
        <b>{label}</b>
        {detail && <small>{detail}</small>}
      </span>
    </button>
  );
}
