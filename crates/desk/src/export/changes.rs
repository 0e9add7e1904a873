//! A space's changes of policy, settings, members, devices and gates as a file.

use serde::Serialize;

use super::{Format, csv, time};
use crate::team::views::{Change, RecordedChange};
use crate::{Desk, Error};

/// The fields are the columns of a CSV file, in order.
#[derive(Default, Serialize)]
struct Exported {
    time: String,
    member: Option<String>,
    device: Option<String>,
    kind: serde_json::Value,
    change: String,
    policy_version: Option<i64>,
}

impl Desk {
    /// Newest first. People make these one at a time, so they are few enough to read at once.
    pub(crate) async fn export_changes(&self, space: &str, format: Format) -> Result<String, Error> {
        let mut file = match format {
            Format::Jsonl => String::new(),
            Format::Csv => csv::head(&serde_json::to_value(Exported::default())?),
        };
        for RecordedChange { at, member, device, change } in
            self.store.changes_up_to(space, i64::MAX, i64::MAX).await?
        {
            let policy_version = if let Change::Policy { version } = change { Some(version) } else { None };
            let kind = serde_json::to_value(&change)?["type"].take();
            file += &format.line(&Exported {
                time: time(at),
                member,
                device,
                kind,
                change: change.to_string(),
                policy_version,
            })?;
        }
        Ok(file)
    }
}
