//! On a shared desk: whose a request is, who must approve it, and why this member cannot.

use sayso_desk::Error;
use sayso_desk::team::views::Barred;
use sayso_desk::views::{Request, State};
use sayso_engine::policy::Terms;

use super::{Line, PLAIN};
use crate::terminal::{CAUTION, DIM};

pub fn lines(request @ Request { ask, origin, approved_by, .. }: &Request) -> Vec<Line> {
    let mut lines = Vec::from_iter(origin.as_ref().map(|origin| {
        Line::new(DIM, &format!("From {}, of {}, in the space {}", origin.name, origin.owner, ask.card.space))
    }));
    if request.standing.state != State::Pending {
        return lines;
    }
    let owner = origin.as_ref().map_or("", |origin| &origin.owner);
    lines.extend(ask.card.terms.iter().map(|terms| Line::new(PLAIN, &progress(terms, approved_by, owner))));
    lines.extend(obstacle(request, true).map(|why| Line::new(CAUTION, &why)));
    lines
}

/// Such as `1 of 2 approvals (ana), from ana, bo, cy`.
fn progress(terms: &Terms, approved_by: &[String], owner: &str) -> String {
    let given =
        Vec::from_iter(approved_by.iter().map(String::as_str).filter(|voter| terms.admits(voter, owner)));
    let who = if given.is_empty() { String::new() } else { format!(" ({})", given.join(", ")) };
    let from = if terms.by.is_empty() { String::new() } else { format!(", from {}", terms.by.join(", ")) };
    format!("{} of {} approvals{who}{from}", given.len(), terms.needed())
}

/// Why this terminal cannot approve the request, or cannot deny it.
pub fn obstacle(request: &Request, approving: bool) -> Option<String> {
    match request.barred {
        Some(barred) if approving || barred == Barred::Role => Some(Error::Barred(barred).to_string()),
        _ => (approving && request.needs_passkey)
            .then(|| "Approving this takes a passkey, so do it in the app.".into()),
    }
}
