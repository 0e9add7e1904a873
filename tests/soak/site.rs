//! The parts of one set-up, and the proxies between them.

use std::fs;
use std::sync::Arc;
use std::time::Duration;

use sayso_protocol::paths::Paths;
use serde_json::{Value, json};

use crate::daemon::{DATA, http};
use crate::part::{CLOCK, Part};
use crate::postgres::Postgres;
use crate::proxy::Proxy;
use crate::support::{Home, POLICY};

pub const DEADLINE: Duration = Duration::from_secs(4);
/// A `SAYSO_HOME` whose socket is a proxy of the gate's.
pub const FAR: &str = "far";
const BROWSERS: usize = 3;
const FORBIDDING: &str = "[[rule]]\noutcome = 'deny'\ncommand = 'forbidden'\n\
    [[rule]]\noutcome = 'deny'\ntool = 'soak_forbidden_*'\n";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SetUp {
    /// `sayso serve`.
    Alone,
    /// A joined gate and `sayso desk`.
    OnSqlite,
    /// A joined gate and two desks.
    OnPostgres,
}

pub struct Site {
    pub home: Arc<Home>,
    pub database: String,
    pub postgres: Option<Postgres>,
    pub socket: Proxy,
    /// Between a joined gate and its desk.
    pub link: Proxy,
    /// One for each desk.
    pub fronts: Vec<Proxy>,
    /// Each with its desk's address.
    pub tokens: Vec<(String, String)>,
}

impl Site {
    /// Also returns the gate and the shared desks, all running.
    pub fn open(set_up: SetUp) -> (Self, Part, Vec<Part>) {
        let home = Arc::new(Home::new());
        home.write(POLICY, FORBIDDING);
        home.write(CLOCK, "+0");
        let postgres = (set_up == SetUp::OnPostgres).then(Postgres::new);
        let [near, far] = [".local/share/sayso".into(), format!("{FAR}/data")]
            .map(|data| Paths { data: home.path(&data), ..Paths::under(&home.path(""), home.path("")) });
        fs::create_dir_all(&far.data).unwrap();
        let file = if set_up == SetUp::Alone { near.database() } else { home.path("desk.db") };
        let mut site = Self {
            database: postgres.as_ref().map_or(format!("sqlite://{}", file.display()), Postgres::url),
            socket: Proxy::at(&far.socket()),
            link: Proxy::on_loopback(),
            fronts: Vec::from_iter((0..1 + postgres.iter().count()).map(|_| Proxy::on_loopback())),
            tokens: Vec::new(),
            postgres,
            home,
        };
        site.socket.point(near.socket().to_str());
        let desks = if set_up == SetUp::Alone { Vec::new() } else { site.share() };
        let serve = format!("serve --deadline {}s", DEADLINE.as_secs());
        let gate = Part::new(&site.home, &serve, desks.is_empty().then(|| site.fronts[0].clone()));
        site.pair();
        (site, gate, desks)
    }

    /// Starts the desks, and joins them as a gate and as a member's terminal.
    fn share(&self) -> Vec<Part> {
        let desk = format!("desk --database {}", self.database);
        let desks =
            Vec::from_iter(self.fronts.iter().map(|front| Part::new(&self.home, &desk, Some(front.clone()))));
        self.link.point(Some(&self.fronts[0].address));
        for whom in ["admin --name ana", "gate --name laptop"] {
            let code = self.home.stdout(&format!("desk invite --database {} --as {whom}", self.database));
            self.home.stdout(&format!("join {} {code}", self.link.address));
        }
        desks
    }

    /// Pairs the browsers. The first lets the relays' routine tools pass.
    fn pair(&mut self) {
        for Proxy { address, .. } in self.fronts.iter().cycle().take(BROWSERS) {
            let device = json!({"code": self.home.json("pair --json")[0]["code"], "name": "Phone"});
            let paired = http("POST", &format!("{address}/api/pair"), &[], &device).1;
            self.tokens.push((address.clone(), format!("Bearer {}", paired["token"].as_str().unwrap())));
        }
        let (address, token) = &self.tokens[0];
        let rule = json!({"type": "add", "rule": {"outcome": "allow", "tool": "soak_routine_*"}});
        let (status, reply): (u16, Value) =
            http("POST", &format!("{address}/api/policy"), &[("authorization", token)], &rule);
        assert_eq!(status, 200, "{reply}");
    }

    /// The journal's segments, oldest first.
    pub fn segments(&self) -> Vec<std::path::PathBuf> {
        let list = |folder| fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path());
        let mut segments = Vec::from_iter(list(self.home.path(DATA)).flat_map(list));
        segments.retain(|path| path.extension().is_some_and(|extension| extension == "jsonl"));
        segments.sort();
        segments
    }
}
