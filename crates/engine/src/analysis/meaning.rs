//! Applies an entry's `when` items to the flags and operands that were given.

use std::collections::BTreeSet;

use super::invocation::Invocation;
use super::word::{Word, could_match, is_mark};
use crate::catalogue::{Operands, Prints, Role, When};
use crate::wildcard::listed;
use crate::{Reason, Risk};

#[derive(Default)]
pub struct Meaning<'c> {
    pub does: Option<Reason>,
    pub adds: Vec<Reason>,
    pub operands: Option<&'c Operands>,
    pub prints: Option<Prints>,
    pub stdin: Option<Role>,
}

/// Ordered so that the minimum is "and" and the maximum is "or".
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Holds {
    No,
    Maybe,
    Yes,
}

fn matches(patterns: &str, word: &Word) -> Holds {
    let could_be = |pattern: &str| {
        let known_start = word.text.split(is_mark).next().unwrap_or_default();
        let fixed_start = pattern.split('*').next().unwrap_or_default();
        could_match(&word.text, pattern) || pattern.contains('*') && fixed_start.starts_with(known_start)
    };
    if listed(patterns, &word.text) {
        Holds::Yes
    } else if word.known().is_none() && patterns.split_ascii_whitespace().any(could_be) {
        Holds::Maybe
    } else {
        Holds::No
    }
}

impl<'c> Invocation<'c> {
    pub fn meaning(&self) -> Meaning<'c> {
        let Some(entry) = self.level.entry else { return Meaning::default() };
        let mut meaning = Meaning {
            does: entry.does,
            adds: self.flags.iter().filter_map(|given| given.flag.adds).collect(),
            operands: entry.operands.as_ref(),
            prints: entry.prints,
            stdin: entry.stdin,
        };
        for when in &entry.when {
            let holds = self.holds(when);
            let risk = |reason: Option<Reason>| reason.map_or(Risk::Read, Reason::risk);
            if holds == Holds::Yes {
                meaning.operands = when.operands.as_ref().or(meaning.operands);
                meaning.prints = when.prints.or(meaning.prints);
                meaning.stdin = when.stdin.or(meaning.stdin);
            }
            if holds == Holds::Yes || holds == Holds::Maybe && risk(when.does) > risk(meaning.does) {
                meaning.does = when.does.or(meaning.does);
            }
            meaning.adds.extend(when.adds.filter(|_| holds != Holds::No));
        }
        // Each is followed up over all the words, so a flag that is repeated counts once.
        let mut seen = BTreeSet::new();
        meaning.adds.retain(|reason| seen.insert(*reason));
        meaning
    }

    fn holds(&self, when: &When) -> Holds {
        let plainly = |holds| if holds { Holds::Yes } else { Holds::No };
        let rest = self.rest.iter().flat_map(|(_, words)| words);
        let by_flag = when.flag.as_deref().map(|names| match when.value.as_deref() {
            None if !self.has(names) && self.open_word.is_some() => Holds::Maybe,
            None => plainly(self.has(names)),
            // Of values that disagree, it is not known which one the program heeds.
            Some(patterns) => (self.values(names).map(|value| matches(patterns, value)))
                .reduce(|one, other| if one == other { one } else { Holds::Maybe })
                .unwrap_or(Holds::No),
        });
        let by_operand = when.operand.as_deref().map(|patterns| {
            let operands = self.operands.iter().chain(rest.clone());
            operands.map(|operand| matches(patterns, operand)).max().unwrap_or(Holds::No)
        });
        let by_stranger = when.other_than.as_deref().map(|patterns| {
            let mut operands = self.operands.iter().chain(rest.clone());
            plainly(operands.any(|operand| operand.is_open() || !listed(patterns, &operand.text)))
        });
        let by_absence = when.without.as_deref().map(|names| plainly(!self.has(names)));
        let by_count = when.count.map(|count| plainly(count == self.operands.len() + rest.count()));
        [by_flag, by_operand, by_stranger, by_absence, by_count]
            .into_iter()
            .flatten()
            .min()
            .unwrap_or(Holds::Yes)
    }

    /// Whether no listed flag could make this entry more than a read, so that an unknown word does no harm.
    pub fn ignores_flags(&self) -> bool {
        self.level.entry.is_some_and(|entry| {
            let is_read = |reason: Option<Reason>| reason.is_none_or(|reason| reason.risk() == Risk::Read);
            let is_inert = |role: &Role| matches!(role, Role::Text | Role::List);
            let only_reads = entry.does.is_some() && is_read(entry.does) && !self.level.has_subcommands;
            only_reads
                && entry.flags.list.iter().all(|flag| is_read(flag.adds) && flag.values.iter().all(is_inert))
                && entry
                    .when
                    .iter()
                    .all(|when| is_read(when.does) && is_read(when.adds) && when.operands.is_none())
        })
    }
}
