import { useRef } from "preact/hooks";
import { link, policy } from "./api/live";
import { PRODUCT } from "./names";
import { Welcome } from "./notify/Notifications";
import { isAboutOneSpace, screen } from "./screens/list";
import { Pair } from "./screens/Pair";
import { heldCode } from "./state/pairing";
import { waiting } from "./state/queue";
import { token } from "./state/session";
import { useShiftReports } from "./state/steady";
import { Switcher } from "./team/parts";
import { spaceName, spaces } from "./team/state";
import { ControlBanners } from "./trust/ControlBanners";
import { Logo } from "./ui/Icon";
import { Literal } from "./ui/Literal";
import { Navigation } from "./ui/Navigation";
import { Banner } from "./ui/notices";
import { Shortcuts } from "./ui/Shortcuts";
import { say } from "./words";

function Status() {
  // Each space has a mode of its own.
  const mode = policy.value?.controls.mode?.mode ?? (spaces.value.length < 2 && policy.value?.mode);
  return (
    <p class="status">
      {mode && <span>{say(`mode-${mode}`)}</span>}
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
      <ControlBanners />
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
  const { View } = screen.value;
  return (
    <>
      <header class="top">
        <span class="brand">
          <Logo />
          {PRODUCT}
        </span>
        <Navigation />
        <Status />
        <Shortcuts />
      </header>
      <main class="page">
        <Banners />
        <div class="screen">
          {isAboutOneSpace.value && <Switcher />}
          <View key={isAboutOneSpace.value && spaceName.value} />
          <Welcome />
        </div>
      </main>
    </>
  );
}
