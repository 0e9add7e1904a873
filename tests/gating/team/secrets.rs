//! Planted secrets, with a joined gate and a shared desk.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use sqlx::Connection;

use super::Team;
use crate::daemon::{DATA, Daemon};
use crate::process::Process;
use crate::secrets::Planter;
use crate::secrets::day::Day;
use crate::support::Home;

/// Every row of every table.
fn dump(database: &str) -> String {
    let select =
        "SELECT string_agg(query_to_xml('TABLE ' || quote_ident(tablename), true, false, '')::text, '')
                  FROM pg_tables WHERE schemaname = 'public'";
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let mut connection = sqlx::PgConnection::connect(database).await.unwrap();
        sqlx::query_scalar(select).fetch_one(&mut connection).await.unwrap()
    })
}

#[test]
fn no_planted_secret_is_stored_at_a_shared_desk() {
    let (planter, team) = (Planter::default(), Team::on_postgres());
    let mut desk = team.home.sayso(&format!("desk --database {} --listen 127.0.0.1:0", team.database));
    desk.stdout(Stdio::piped()).stderr(File::create(team.home.path("log")).unwrap());
    let mut desk = Process(desk.spawn().unwrap());
    let said = BufReader::new(desk.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let (url, home) = (said.rsplit(' ').next().unwrap(), Home::new());
    let admin = team.member(url, "admin --name ana");
    home.stdout(&format!("join {url} {}", team.invite("gate --name laptop --owner ana")));
    let gate = Daemon::notifying(home, "desktop = false");
    gate.is_linked(true);

    let day = Day { gate: &gate, url, token: admin.token.clone(), planter: &planter };
    day.work();
    day.search_reports();
    let rows = dump(&team.database);
    assert!(rows.contains("mcp__vault__put"));
    planter.search("PostgreSQL", rows.as_bytes());
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    let metrics =
        agent.get(format!("{url}/metrics")).header("authorization", format!("Bearer {}", admin.token));
    planter.search("metrics", &metrics.call().unwrap().body_mut().read_to_vec().unwrap());
    // Its log has the rows that are gone again, too.
    let wal = Path::new(team.database.rsplit("host=").next().unwrap()).join("data/pg_wal");
    for place in [wal, team.home.path(""), admin.path(""), gate.path(DATA), gate.path("log")] {
        planter.search_files(&place);
    }
    planter.found_none();
}
