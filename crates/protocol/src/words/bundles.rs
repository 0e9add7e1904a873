//! The embedded Fluent files. Each is parsed when one of its messages is first said.

use std::sync::OnceLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};

use super::Language;

include!(concat!(env!("OUT_DIR"), "/locales.rs"));

type Bundle = FluentBundle<FluentResource>;

static BUNDLES: [[OnceLock<Box<Bundle>>; PARTS]; LANGUAGES.len()] =
    [const { [const { OnceLock::new() }; PARTS] }; LANGUAGES.len()];

pub(super) fn tags() -> impl Iterator<Item = &'static str> {
    LANGUAGES.into_iter()
}

pub(super) fn format(language: Language, id: &str, values: &[(&str, &str)]) -> Option<String> {
    let row = tags().position(|tag| tag == language.tag())?;
    let (_, part) = PART_OF[PART_OF.binary_search_by_key(&id, |(id, _)| id).ok()?];
    let bundle = BUNDLES[row][part].get_or_init(|| Box::new(parse(LANGUAGES[row], SOURCES[row][part])));
    let arguments: FluentArgs = values.iter().map(|&(name, text)| (name, value(text))).collect();
    // A value that the caller left out shows as `{$name}`, which is better than no message.
    let pattern = bundle.get_message(id)?.value()?;
    Some(bundle.format_pattern(pattern, Some(&arguments), &mut Vec::new()).into_owned())
}

fn parse(tag: &str, source: &str) -> Bundle {
    let mut bundle = Bundle::new_concurrent(vec![tag.parse().unwrap_or_default()]);
    bundle.set_use_isolating(false);
    bundle.add_resource_overriding(FluentResource::try_new(source.into()).unwrap_or_else(|(rest, _)| rest));
    bundle
}

/// A number only if it prints as it was given: `007` and `+1` stay text.
fn value(text: &str) -> FluentValue<'_> {
    match text.parse::<u32>() {
        Ok(number) if number.to_string() == text => number.into(),
        _ => text.into(),
    }
}
