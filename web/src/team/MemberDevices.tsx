import { useEffect, useState } from "preact/hooks";
import { api } from "../api/client";
import type { Device } from "../api/types";
import { DEVICE_ICONS } from "../screens/Devices";
import { ago } from "../state/clock";
import { Problem } from "../ui/notices";
import { useTask } from "../ui/useTask";
import { say } from "../words";
import { teamApi } from "./api";
import { Removable } from "./Removable";
import { isMe } from "./state";
import type { SpaceDetail } from "./types";

/** The other members' devices, so that an admin can revoke a lost one. */
export function MemberDevices({ space }: { space: SpaceDetail }) {
  const [devices, setDevices] = useState<Device[]>([]);
  const { problem, run } = useTask();
  const load = async () => setDevices(await teamApi.devices());
  // The screen itself says when the desk is out of reach.
  useEffect(() => void load().catch(() => {}), [space]);

  const others = devices.filter(({ member }) => member && !isMe(member));
  if (others.length === 0) return null;
  return (
    <section class="stack team-section" aria-labelledby="member-devices-title">
      <h2 id="member-devices-title">{say("team-member-devices")}</h2>
      <Problem text={problem.value} />
      <ul class="rows">
        {others.map(({ id, kind, member, name, last_seen_at }) => (
          <Removable
            key={id}
            icon={DEVICE_ICONS[kind]}
            name={`${member}: ${name}`}
            detail={<span>{say("devices-seen", { when: ago(last_seen_at) })}</span>}
            warning={say("team-device-removal")}
            onRemove={() => run(() => api.revoke(id).then(load))}
          />
        ))}
      </ul>
    </section>
  );
}
