//! A replay's report as JSON Lines. The totals come last.

use std::io;

use sayso_protocol::words::Language;
use serde::Serialize;
use serde_json::{Value, json};

use super::report::{Report, Second, commonest_first};
use super::tally::{Counts, Examples};
use crate::terminal::json_line;

const EXAMPLES: usize = 10;

pub fn print(report: &Report) -> io::Result<()> {
    let tally = report.tally;
    let second = match report.second {
        Some(Second::Untaught) => "without_rules",
        Some(Second::Policy(_)) | None => "compared",
    };
    let with_second = |mut fields: Value, counts: Option<&Counts>| {
        counts.into_iter().for_each(|counts| fields[second] = json!(counts));
        fields
    };
    for (project, counts) in &tally.projects {
        line("project", counts.first(), with_second(json!({ "project": project }), counts.get(1)))?;
    }
    for (kind, by_reason) in [("cause", &tally.causes), ("critical", &tally.critical)] {
        for (reason, examples) in commonest_first(by_reason) {
            line(
                kind,
                json!({ "reason": reason, "why": Language::ENGLISH.reason(reason.code()) }),
                listed(examples),
            )?;
        }
    }
    for ((from, to), examples) in
        tally.changes.iter().filter(|_| matches!(report.second, Some(Second::Policy(_))))
    {
        line("change", json!({ "from": from, "to": to }), listed(examples))?;
    }
    for (number, suggested) in (1..).zip(report.suggested) {
        let saved = report.saved.as_ref().is_some_and(|saved| saved.contains(&number));
        line("suggestion", suggested, json!({ "number": number, "saved": saved }))?;
    }
    let files =
        json!({ "files": tally.files, "damaged": tally.damaged_lines, "unread_files": tally.problems.len() });
    line("total", tally.total(0), with_second(files, report.second.map(|_| tally.total(1)).as_ref()))
}

fn listed(examples: &Examples) -> Value {
    let each =
        examples.commonest(EXAMPLES).into_iter().map(|(text, count)| json!({ "text": text, "count": count }));
    json!({ "count": examples.count, "examples": each.collect::<Vec<_>>() })
}

/// One object with the fields of both.
fn line(kind: &str, fields: impl Serialize, more: Value) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line<'a, T> {
        #[serde(rename = "type")]
        kind: &'a str,
        #[serde(flatten)]
        fields: T,
        #[serde(flatten)]
        more: Value,
    }
    json_line(&Line { kind, fields, more })
}
