//! Prints for people. Text from agents passes through here, so that it stays text.

use std::io::{self, Write};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use sayso_engine::Risk;
use sayso_protocol::clock::Millis;
use sayso_protocol::text::replace_hidden;
pub use sayso_protocol::text::{visible, visible_lines};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const CAUTION: Style = AnsiColor::Yellow.on_default();
pub const DANGER: Style = AnsiColor::Red.on_default().bold();
pub const ADDED: Style = AnsiColor::Green.on_default();
pub const REMOVED: Style = AnsiColor::Red.on_default();

pub fn risk_style(risk: Risk) -> Style {
    match risk {
        Risk::Read | Risk::Routine => GOOD,
        Risk::Sensitive => CAUTION,
        Risk::Critical => DANGER,
    }
}

/// Standard output, with styles dropped when it is not a terminal.
pub fn out() -> impl Write {
    anstream::stdout()
}

/// Prints one object on one line.
pub fn json_line(value: &impl serde::Serialize) -> io::Result<()> {
    let line = serde_json::to_string(value)?;
    // JSON leaves C1 controls and direction marks raw, and a terminal would obey them.
    let line = replace_hidden(&line, |hidden| {
        hidden.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect()
    });
    writeln!(io::stdout(), "{line}")
}

/// The start of an agent's text, on one line.
pub fn shortened(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", visible(&text[..end])),
        None => visible(text),
    }
}

/// A moment in the user's time zone.
pub fn time(moment: Millis) -> String {
    date(moment, "%b %d %H:%M:%S")
}

/// The same, in a `strftime` pattern.
pub fn date(moment: Millis, pattern: &str) -> String {
    let moment = Timestamp::from_millisecond(moment).unwrap_or_default();
    moment.to_zoned_datetime(TimeZone::system()).strftime(pattern).to_string()
}

/// Such as `9m 58s`.
pub fn duration(time: Duration) -> String {
    format!("{:#}", SignedDuration::from_secs(time.as_secs().try_into().unwrap_or(i64::MAX)))
}

/// Sends warnings and errors to standard error.
pub fn start_log() {
    // A log that cannot be written must not stop the gate.
    let log = tracing_subscriber::fmt().with_writer(io::stderr).with_target(false).log_internal_errors(false);
    log.with_max_level(tracing::Level::WARN).init();
}

/// The start of `text` on one line, safe to print.
pub fn excerpt(text: &str, width: usize) -> String {
    let line = text.split_whitespace().take(width).collect::<Vec<_>>().join(" ");
    let start: String = line.chars().take(width).collect();
    visible(&start) + if start.len() < line.len() { "…" } else { "" }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
