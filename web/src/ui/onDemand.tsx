import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { useEffect } from "preact/hooks";
import { say } from "../words";
import { Problem } from "./notices";

/** A screen whose code is fetched when it is first opened. `load` gives it as the default export. */
export function onDemand(load: () => Promise<{ default: ComponentType }>): ComponentType {
  const loaded = signal<ComponentType | "failed" | undefined>(undefined);
  const fetchOnce = async () => {
    loaded.value ??= await load().then(
      (module) => module.default,
      () => "failed" as const,
    );
  };
  return () => {
    useEffect(() => void fetchOnce(), []);
    const View = loaded.value;
    if (View !== "failed") return View ? <View /> : null;
    // A browser remembers a failed import, and a newer desk has other files, so only a reload helps.
    return (
      <>
        <Problem text={say("unreachable")} />
        <button type="button" class="button" onClick={() => location.reload()}>
          {say("screens-reload")}
        </button>
      </>
    );
  };
}
