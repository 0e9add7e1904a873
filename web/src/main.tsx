import { effect, untracked } from "@preact/signals";
import { render } from "preact";
import { App } from "./App";
import { stayConnected } from "./api/live";
import { PRODUCT } from "./names";
import { followNotifications } from "./notify/follow";
import { followPairingLink } from "./state/pairing";
import { waiting } from "./state/queue";
import { token } from "./state/session";
import { followMembership } from "./team/api";
import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/frame.css";
import "./styles/card.css";
import "./styles/payload.css";
import "./styles/answer.css";
import "./styles/screens.css";
import "./styles/notify.css";
import "./styles/scopes.css";
import "./styles/batches.css";
import "./styles/trust.css";
import "./styles/analytics.css";
import "./styles/servers.css";
import "./styles/team.css";

followMembership();
followNotifications();
followPairingLink();
window.addEventListener("hashchange", followPairingLink);

effect(() => {
  const current = token.value;
  return current ? untracked(() => stayConnected(current)) : undefined;
});
effect(() => {
  document.title = waiting.value ? `(${waiting.value}) ${PRODUCT}` : PRODUCT;
});

render(<App />, document.body.appendChild(document.createElement("div")));
