import { useRef } from "preact/hooks";
import { link, policy } from "./api/live";
import { PRODUCT } from "./names";
import { Welcome } from "./notify/Notifications";
import { Devices } from "./screens/Devices";
import { History } from "./screens/History";
import { Pair } from "./screens/Pair";
import { Pending } from "./screens/Pending";
import { Sessions } from "./screens/Sessions";
import { heldCode } from "./state/pairing";
import { waiting } from "./state/queue";
import { SCREENS, screen } from "./state/route";
import { token } from "./state/session";
import { useShiftReports } from "./state/steady";
import { Icon, Logo } from "./ui/Icon";
import { Literal } from "./ui/Literal";
import { Banner } from "./ui/notices";
import { Shortcuts } from "./ui/Shortcuts";
import { say } from "./words";

const VIEWS = {
  pending: { View: Pending, icon: "inbox" },
  sessions: { View: Sessions, icon: "pulse" },
  history: { View: History, icon: "clock" },
  devices: { View: Devices, icon: "phone" },
} as const;

function Tabs() {
  return (
    <nav class="tabs" aria-label={say("screens-label")}>
      {SCREENS.map((name) => (
        <a href={`#${name}`} aria-current={screen.value === name ? "page" : undefined}>
          <Icon name={VIEWS[name].icon} />
          {say(`screens-${name}`)}
          {name === "pending" && waiting.value > 0 && <span class="count">{waiting}</span>}
        </a>
      ))}
    </nav>
  );
}

function Status() {
  return (
    <p class="status">
      {policy.value && <span>{say(`mode-${policy.value.mode}`)}</span>}
      <span class="link" data-link={link}>
        {say(`link-${link.value}`)}
      </span>
      <span class="spoken" aria-live="polite">
        {say("pending-waiting", { count: waiting.value })}
      </span>
    </p>
  );
}

function Banners() {
  const element = useRef<HTMLDivElement>(null);
  useShiftReports(element);
  const problems = policy.value?.problems ?? [];
  return (
    <div class="banners" data-link={link} ref={element}>
      {link.value === "offline" && (
        <Banner title={say("banner-offline")}>
          <p>{say("banner-offline-detail")}</p>
        </Banner>
      )}
      {problems.length > 0 && (
        <Banner title={say("banner-policy")}>
          {problems.map((problem) => (
            <pre>
              <Literal text={problem} />
            </pre>
          ))}
        </Banner>
      )}
    </div>
  );
}

export function App() {
  if (!token.value || heldCode.value) return <Pair />;
  const { View } = VIEWS[screen.value];
  return (
    <>
      <header class="top">
        <span class="brand">
          <Logo />
          {PRODUCT}
        </span>
        <Tabs />
        <Status />
        <Shortcuts />
      </header>
      <main class="page">
        <Banners />
        <div class="screen">
          <View />
          <Welcome />
        </div>
      </main>
    </>
  );
}
