import { useEffect, useState } from "preact/hooks";
import { serverKey } from "../domain";
import { parameters } from "../state/route";
import { Icon } from "../ui/Icon";
import { Literal } from "../ui/Literal";
import { Empty, Problem } from "../ui/notices";
import { useTask } from "../ui/useTask";
import { say } from "../words";
import { reviewLink } from "./About";
import { listServers, type Server } from "./api";
import { Review } from "./Review";

function Row({ server: { name, tools } }: { server: Server }) {
  const changed = tools.filter(({ about }) => about?.change).length;
  const unreviewed = tools.filter(({ mark }) => !mark).length;
  return (
    <li>
      <a class="row server" href={reviewLink(name)}>
        <span class="tile">
          <Icon name="plug" />
        </span>
        <span class="row-text">
          <b>
            <Literal text={name} />
          </b>
          {say("servers-tools", { count: tools.length })}
          {unreviewed > 0 && ` · ${say("servers-to-review", { count: unreviewed })}`}
        </span>
        {changed > 0 && (
          <span class="badge" data-risk="sensitive">
            {say("servers-changed-count", { count: changed })}
          </span>
        )}
      </a>
    </li>
  );
}

export default function Servers() {
  const [servers, setServers] = useState<Server[]>();
  const { problem, run } = useTask();
  const wanted = parameters.value.get("server");
  useEffect(() => void run(async () => setServers(await listServers())), [wanted]);

  const open = wanted && servers?.find(({ name }) => serverKey(name) === serverKey(wanted));
  if (open) return <Review key={open.name} server={open} onChange={setServers} />;
  return (
    <>
      <h1 class="screen-title">{say("screens-servers")}</h1>
      <Problem text={problem.value} />
      {servers?.length === 0 ? (
        <Empty icon="plug" title={say("servers-empty")} detail={say("servers-empty-detail")} />
      ) : (
        <p class="intro">{say("servers-intro")}</p>
      )}
      <ul class="rows">
        {servers?.map((server) => (
          <Row key={server.name} server={server} />
        ))}
      </ul>
    </>
  );
}
