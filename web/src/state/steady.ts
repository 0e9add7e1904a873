// Keeps an answer from landing on the wrong card. When something on the page appears, leaves or
// changes height, the cards that it may have moved take no press until a person could have noticed.

import { signal, useSignal } from "@preact/signals";
import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

const SETTLE_MS = 600;

/**
 * The latest change of layout. An element that grows moves only itself and what follows it. Any
 * other change can also pull the page down, so it names no element.
 */
const shift = signal<{ from?: Element }>({});

/** Reports when this element leaves or changes height. Appearing at the end of the page moves nothing. */
export function useShiftReports(ref: RefObject<HTMLElement | null>) {
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    let height: number | undefined;
    const observer = new ResizeObserver(() => {
      const growth = element.offsetHeight - (height ?? element.offsetHeight);
      height = element.offsetHeight;
      if (growth !== 0) shift.value = growth > 0 ? { from: element } : {};
    });
    observer.observe(element);
    return () => {
      observer.disconnect();
      shift.value = {};
    };
  }, [ref]);
}

/** Reports when the items of a list change places, which changes the height of none. */
export function useOrderReports(keys: string[]) {
  useLayoutEffect(() => {
    shift.value = {};
  }, [keys.join()]);
}

const precedes = (element: Element, other: Element) =>
  Boolean(element.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING);

/** False for a moment after this element appears, may have moved, or has new `contents` to read. */
export function useSteady(ref: RefObject<HTMLElement | null>, contents: unknown[]) {
  const steady = useSignal(false);
  useShiftReports(ref);
  useLayoutEffect(() => {
    let timer: number | undefined;
    // A plain subscription runs at once; an effect would leave the buttons live for one more frame.
    const unsubscribe = shift.subscribe(({ from }) => {
      if (timer !== undefined && from && ref.current && precedes(ref.current, from)) return;
      steady.value = false;
      clearTimeout(timer);
      timer = window.setTimeout(() => {
        steady.value = true;
      }, SETTLE_MS);
    });
    return () => {
      unsubscribe();
      clearTimeout(timer);
    };
  }, [ref, steady, ...contents]);
  return steady;
}
