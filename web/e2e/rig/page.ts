// Checks and tricks that work on any screen.

import { expect, type Locator, type Page, type WebSocketRoute } from "@playwright/test";

export const markup = (field: string) => `<img src=x onerror=alert(1) data-field=${field}>`;

export async function expectNoSidewaysScroll(page: Page) {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  expect(width).toBeLessThanOrEqual(page.viewportSize()?.width ?? 0);
}

/** Runs in the page. A press is lost unless it begins and ends on one button that is ready. */
function watchPress() {
  const press = { isLost: false };
  const buttonOf = ({ target }: Event) => (target as Element).closest("button:not([aria-disabled=true])");
  let pressed: Element | null = null;
  const begin = (event: Event) => {
    pressed = buttonOf(event);
    press.isLost = true;
  };
  const end = (event: Event) => {
    press.isLost = !pressed || pressed !== buttonOf(event);
  };
  addEventListener("pointerdown", begin, true);
  addEventListener("click", end, true);
  return press;
}

/**
 * Clicks a button that takes no press just after the page has moved. That can begin between Playwright's
 * look at the button and its click. Only then is it clicked again, as a person would.
 */
export async function tap(button: Locator) {
  const press = await button.page().evaluateHandle(watchPress);
  do await button.click();
  while (await press.evaluate(({ isLost }) => isLost));
}

/** Stands between a page and the desk's WebSocket, to break it or hold back one type of event. */
export async function tapWire(page: Page) {
  const wire = {
    refusing: false,
    sockets: [] as WebSocketRoute[],
    muted: new Set<WebSocketRoute>(),
    holding: "",
    held: [] as (() => void)[],
  };
  await page.routeWebSocket("**/api/live", async (socket) => {
    if (wire.refusing) return socket.close();
    wire.sockets.push(socket);
    socket.connectToServer().onMessage((message) => {
      if (JSON.parse(String(message)).type === wire.holding) wire.held.push(() => socket.send(message));
      else if (!wire.muted.has(socket)) socket.send(message);
    });
  });
  return wire;
}
