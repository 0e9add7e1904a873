//! An MCP tool in its server's own words.

use sayso_engine::Action;
use sayso_protocol::link::Card;
use sayso_protocol::preview::Preview;
use sayso_protocol::tools::AboutTool;

use super::forecasts::hunk;
use super::line::{Line, PLAIN, quoted};
use crate::terminal::{BOLD, CAUTION, DIM};

/// Goes above the arguments.
pub fn heading(card: &Card, preview: Option<&Preview>) -> Vec<Line> {
    let Action::Mcp { server, tool } = &card.action else { return Vec::new() };
    let names = Line::new(BOLD, tool).and(DIM, " on the server ").and(BOLD, server);
    let about = preview.and_then(|preview| preview.tool.as_ref());
    [names].into_iter().chain(about.into_iter().flat_map(change)).collect()
}

/// Goes below the arguments, which a long one would otherwise push out of sight.
pub fn description(about: &AboutTool) -> Vec<Line> {
    let label = Line::new(DIM, "The server says, and nobody has checked:");
    let cut = about.is_cut.then(|| Line::new(CAUTION, "? Part of the definition is too long to show."));
    let label = (!about.description.is_empty()).then_some(label);
    label.into_iter().chain(quoted(PLAIN, "", &about.description)).chain(cut).collect()
}

pub fn change(about: &AboutTool) -> Vec<Line> {
    let Some(hunks) = &about.change else { return Vec::new() };
    let what = if hunks.is_empty() { "What changed is not known" } else { "What changed" };
    let heading = Line::new(CAUTION, what).and(DIM, " (`sayso mcp review` settles it)");
    [heading].into_iter().chain(hunks.iter().flat_map(hunk)).collect()
}
