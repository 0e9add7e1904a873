// The screen on show, named by the address's fragment, as in `#history?session=ID`.

import { computed, signal } from "@preact/signals";

const fragment = signal(location.hash);

export const screenName = computed(() => fragment.value.slice(1).split("?")[0]);
export const parameters = computed(() => new URLSearchParams(fragment.value.split("?")[1]));

window.addEventListener("hashchange", () => {
  fragment.value = location.hash;
  window.scrollTo(0, 0);
});
