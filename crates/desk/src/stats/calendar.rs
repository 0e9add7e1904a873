//! Cuts a period into the viewer's hours, days, months or years.

use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ToSpan};
use sayso_protocol::clock::Millis;

use super::views::{Period, StatsQuery, Step};
use crate::Error;

const HOUR: Millis = 60 * 60 * 1000;
const MAX_DAYS: i64 = 62;
const MAX_MONTHS: i64 = 60;
const MAX_YEARS: i64 = 60;

pub fn zone(query: &StatsQuery) -> Result<TimeZone, Error> {
    let fixed = query.offset.and_then(|minutes| Offset::from_seconds(i32::from(minutes) * 60).ok());
    let fixed = fixed.map(TimeZone::fixed);
    let Some(name) = &query.zone else { return Ok(fixed.unwrap_or_else(TimeZone::system)) };
    let unknown = || Error::Invalid(format!("`{name}` is not a time zone; write it like Europe/Berlin."));
    TimeZone::get(name).ok().or(fixed).ok_or_else(unknown)
}

/// When each column begins, and then when the last one ends.
pub fn edges(
    period: Period,
    first_call: Millis,
    now: Millis,
    zone: &TimeZone,
) -> Result<(Step, Vec<Millis>), jiff::Error> {
    let local = |time| Timestamp::from_millisecond(time).map(|time| zone.to_datetime(time));
    let (clock, first) = (local(now)?, local(first_call.min(now))?.date());
    let today = clock.date();
    let days = (now - first_call.min(now)) / (24 * HOUR) + 2;
    let years = i64::from(today.year() - first.year());
    let months = years * 12 + i64::from(today.month() - first.month());
    let (step, count) = match period {
        Period::Day => (Step::Hour, 24),
        Period::Week => (Step::Day, 7),
        Period::Month => (Step::Day, 30),
        Period::Year => (Step::Month, 12),
        Period::All if days <= MAX_DAYS => (Step::Day, days.max(7)),
        Period::All if months < MAX_MONTHS => (Step::Month, months + 1),
        Period::All => (Step::Year, (years + 1).min(MAX_YEARS)),
    };
    let edge = |ahead: i64| {
        let day = match step {
            Step::Hour => {
                let past = Millis::from(clock.minute()) * 60_000 + now % 60_000;
                return Ok(now - past + ahead * HOUR);
            }
            Step::Day => today.checked_add(ahead.days())?,
            Step::Month => today.first_of_month().checked_add(ahead.months())?,
            Step::Year => today.first_of_year().checked_add(ahead.years())?,
        };
        Ok(zone.to_timestamp(day.into())?.as_millisecond())
    };
    Ok((step, (1 - count..=1).map(edge).collect::<Result<_, jiff::Error>>()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_begin_on_the_viewers_clock() {
        let at = |time: &str| time.parse::<Timestamp>().unwrap().as_millisecond();
        let (first, now) = (at("2025-11-20T00:00Z"), at("2026-03-30T10:20:30Z"));
        let berlin = "CET-1CEST,M3.5.0,M10.5.0/3";
        let cases = [
            (
                Period::Day,
                "<+0545>-5:45",
                24,
                ["2026-03-30T09:15Z", "2026-03-30T10:15Z", "2026-03-30T11:15Z"],
            ),
            // The clocks went forward on the 29th.
            (Period::Week, berlin, 7, ["2026-03-28T23:00Z", "2026-03-29T22:00Z", "2026-03-30T22:00Z"]),
            (Period::Month, "<-11>11", 30, ["2026-03-28T11:00Z", "2026-03-29T11:00Z", "2026-03-30T11:00Z"]),
            (Period::All, berlin, 5, ["2026-01-31T23:00Z", "2026-02-28T23:00Z", "2026-03-31T22:00Z"]),
        ];
        for (period, zone, columns, last) in cases {
            let (_, edges) = edges(period, first, now, &TimeZone::posix(zone).unwrap()).unwrap();
            assert_eq!(edges[columns - 2..], last.map(at), "{period:?}");
        }
    }
}
