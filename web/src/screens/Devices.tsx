import { useSignal, useSignalEffect } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { api } from "../api/client";
import type { Device, PairingCode } from "../api/types";
import { Notifications } from "../notify/Notifications";
import { ago, now } from "../state/clock";
import { me } from "../team/state";
import { Countdown } from "../ui/Countdown";
import { Icon } from "../ui/Icon";
import { Literal } from "../ui/Literal";
import { Problem } from "../ui/notices";
import { onDemand } from "../ui/onDemand";
import { useTask } from "../ui/useTask";
import { say } from "../words";

const Passkeys = onDemand(() => import("../team/Passkeys"));
const POLL_MS = 2000;
export const DEVICE_ICONS = { browser: "phone", terminal: "terminal", telegram: "message" } as const;

function notified({ on, last_at, problem }: Device["notifications"]): string {
  if (!on) return say("push-device-off");
  return last_at && !problem ? say("push-device-sent", { when: ago(last_at) }) : say("push-device-on");
}

function Row({ device, onRevoke }: { device: Device; onRevoke: () => void }) {
  const name = device.kind === "terminal" && !device.member ? say("devices-terminal") : device.name;
  const { problem, last_at } = device.notifications;
  const confirming = useSignal(false);
  const toggle = () => {
    confirming.value = !confirming.value;
  };
  return (
    <li class="row device">
      <span class="tile">
        <Icon name={DEVICE_ICONS[device.kind]} />
      </span>
      <div class="row-text">
        <b>
          <Literal text={name} />
        </b>
        <span>
          {device.current ? say("devices-current") : say("devices-seen", { when: ago(device.last_seen_at) })}
        </span>
        <span>{say("devices-paired", { when: ago(device.created_at) })}</span>
        {device.kind !== "terminal" && <span>{notified(device.notifications)}</span>}
      </div>
      <button
        type="button"
        class="text-button"
        aria-label={confirming.value ? undefined : say("devices-revoke-named", { name })}
        onClick={toggle}
      >
        {confirming.value ? say("cancel") : say("devices-revoke")}
      </button>
      {problem && last_at && (
        <p class="problem">
          <Literal text={say("push-device-failed", { when: ago(last_at), why: problem })} />
        </p>
      )}
      {confirming.value && (
        <button type="button" class="button" data-kind="danger" onClick={onRevoke}>
          {say("devices-confirm")}
        </button>
      )}
    </li>
  );
}

type Invitation = PairingCode & { made_at: number };

function InvitationPanel({ invitation }: { invitation: Invitation }) {
  return (
    <section class="invitation" aria-label={say("devices-invite")}>
      <p>{say("devices-invitation")}</p>
      <output>{invitation.code}</output>
      <code>{invitation.link}</code>
      <Countdown from={invitation.made_at} until={invitation.expires_at} />
    </section>
  );
}

export function Devices() {
  const devices = useSignal<Device[]>([]);
  const invitation = useSignal<Invitation | null>(null);
  const { problem, run } = useTask();
  const member = me.value?.member;

  async function load() {
    const listed = await api.devices();
    const known = new Set(devices.value.map(({ id }) => id));
    // The first list can come after the code does, and nothing in it is news.
    if (known.size > 0 && listed.some(({ id }) => !known.has(id))) invitation.value = null;
    devices.value = listed;
  }
  const revoke = (device: Device) => run(() => api.revoke(device.id).then(load));
  const invite = () =>
    run(async () => {
      invitation.value = { ...(await api.newPairingCode()), made_at: now.value };
    });

  useEffect(() => void run(load), []);
  // While a code is on show, watch for the device that uses it.
  useSignalEffect(() => {
    if (!invitation.value) return;
    const timer = setInterval(() => run(load), POLL_MS);
    return () => clearInterval(timer);
  });
  useSignalEffect(() => {
    if (invitation.value && now.value >= invitation.value.expires_at) invitation.value = null;
  });

  return (
    <>
      <h1 class="screen-title">{say("screens-devices")}</h1>
      <Notifications heading={say("push-title")} onChange={() => run(load)} />
      <p class="intro">
        <Literal text={member ? say("team-devices-intro", { member }) : say("devices-intro")} />
      </p>
      <Problem text={problem.value} />
      <ul class="rows">
        {devices.value.map((device) => (
          <Row key={device.id} device={device} onRevoke={() => revoke(device)} />
        ))}
      </ul>
      {invitation.value ? (
        <InvitationPanel invitation={invitation.value} />
      ) : (
        <button type="button" class="button" onClick={invite}>
          <Icon name="plus" />
          {say("devices-invite")}
        </button>
      )}
      {member && <Passkeys />}
    </>
  );
}
