//! Clients whose effect depends on the shape of a request.

use crate::Reason;
use crate::analysis::Walk;
use crate::analysis::invocation::Invocation;
use crate::analysis::word::{Word, base_name};
use crate::languages::Language;
use crate::wildcard::listed;

/// Where a POST or PATCH only opens, edits or comments on an issue or a pull request.
const DISCUSSIONS: &str = "*/issues */issues/* */pulls */comments */comments/* */replies */reviews \
    */reactions */requested_reviewers */notes */discussions";
/// What holds them, directly below a repository.
const DISCUSSED: &str = "issues pulls comments commits merge_requests";
/// The parts of `docker inspect` that hold no environment.
const PLAIN_FIELDS: &str = ".State* .NetworkSettings* .Mounts .Name .Id .ID .Image .Created .Size \
    .Architecture .Os .Repo* .RestartCount .HostConfig* .Config.Image .Config.Labels* .Config.User \
    .Config.Cmd .Config.Entrypoint .Config.ExposedPorts .Config.WorkingDir .Config.Healthcheck* .IPAddress \
    .Source .Destination .Output .Type .RW .Mode .Status .ExitCode .Gateway .Aliases .Config.Hostname \
    .Config.Volumes .Platform .Driver .LogPath";

/// A repository or a branch may itself be called `issues`, so the word has to be in its place.
fn is_discussion(endpoint: &Word) -> bool {
    let text = &endpoint.text;
    let steps: Vec<&str> = text.split('/').collect();
    let Some(top) = steps.iter().position(|step| listed("repos projects", step)) else { return false };
    let is_at = |depth: usize| steps.get(top + depth).is_some_and(|step| listed(DISCUSSED, step));
    let is_placed = match steps[top] {
        // One variable may hold both the owner and the name.
        "repos" => is_at(3) || (is_at(2) && endpoint.known().is_none()),
        _ => is_at(2),
    };
    let climbs = steps.contains(&"..") || text.to_lowercase().contains("%2e");
    is_placed && listed(DISCUSSIONS, text) && !climbs && !text.contains(['?', '#'])
}

impl Walk<'_> {
    /// `gh api` and `glab api`.
    pub(super) fn gh_api(&mut self, call: &Invocation) -> Word {
        let Some(endpoint) = call.operands.first() else { return Word::unknown() };
        if endpoint.text.contains("://") && !endpoint.text.starts_with("https://api.github.com/") {
            self.fetch(endpoint);
        }
        for field in call.values("-F") {
            if let Some((_, file)) = field.text.split_once("=@").filter(|(key, _)| !key.contains('=')) {
                self.read(&field.with(file));
            }
        }
        let methods = call.values("-X").map(|method| method.text.to_uppercase());
        let implied = if call.has("-f -F --input") { "POST" } else { "GET" };
        let method = methods.last().unwrap_or_else(|| implied.to_owned());
        let is_overridden =
            call.values("-H").any(|header| header.is_open() || header.text.to_lowercase().contains("method"));
        // An approval can set off a merge.
        let approves = call.values("-f -F").any(|field| field.text.eq_ignore_ascii_case("event=approve"));
        match method.as_str() {
            _ if is_overridden => self.note_on(Reason::ChangeRemote, &endpoint.text),
            "GET" | "POST" if listed("graphql /graphql", &endpoint.text) => self.graphql(call),
            "GET" | "HEAD" => self.note(Reason::ReadRemote),
            "POST" | "PATCH" if is_discussion(endpoint) && !approves => {
                self.note_on(Reason::PostRemote, &endpoint.text);
            }
            _ => self.note_on(Reason::ChangeRemote, &endpoint.text),
        }
        Word::download()
    }

    fn graphql(&mut self, call: &Invocation) {
        self.note(Reason::ReadRemote);
        let mut is_hidden = call.has("--input");
        for field in call.values("-f -F") {
            match field.text.split_once('=') {
                Some(("query", query)) if !query.starts_with('@') => {
                    self.run_inline(Language::GraphQl, &field.with(query), &[]);
                }
                Some((key, _)) if key != "query" && field.with(key).known().is_some() => {}
                _ => is_hidden = true,
            }
        }
        if is_hidden {
            self.note_on(Reason::ChangeRemote, "graphql");
        }
    }

    pub(super) fn docker_inspect(&mut self, call: &Invocation) {
        let is_plain = |format: &Word| {
            let words = format.text.split(|c: char| c.is_whitespace() || "{}()|:=,".contains(c));
            // A named variable holds only what a field gave it. A bare `$` is everything.
            let mut fields = words.filter(|word| word.starts_with('.') || listed("$ $.*", word)).peekable();
            !format.is_open() && fields.peek().is_some() && fields.all(|field| listed(PLAIN_FIELDS, field))
        };
        if !call.has("-f") || !call.values("-f").all(is_plain) {
            self.note(Reason::ReadSecret);
        }
    }

    /// A secret may be listed, but any fuller output shows its data.
    pub(super) fn kubectl_get(&mut self, call: &Invocation) {
        let may_be_secret = |kinds: &Word| {
            let text = kinds.text.to_lowercase();
            let mut names = text.split(',').filter_map(|kind| kind.split(['/', '.']).next());
            names.any(|name| listed("secret secrets", name) || kinds.with(name).known().is_none())
        };
        // After the first operand, only `kind/name` can name another kind, and then all have that form.
        let has_kinds = call.operands.first().is_some_and(|first| first.text.contains('/'));
        let others = call.operands.iter().skip(1).filter(|operand| has_kinds || operand.text.contains('/'));
        let names_secret = call.operands.first().into_iter().chain(others).any(may_be_secret);
        if call.subcommand() == "describe" {
            // Only a service account's token is shown in full.
            let names_token = call.operands.iter().any(|operand| operand.text.contains("token"));
            let names_all = matches!(&call.operands[..], [kind] if listed("secret secrets", &kind.text));
            if names_secret && names_token || names_all {
                self.note(Reason::ReadSecret);
            }
            return;
        }
        for template in call.values("-o").filter(|form| listed("*-file*", &form.text)) {
            self.note_on(Reason::UnknownFlag, &template.text);
        }
        let shows_data = call.has("--template")
            || call.open_word.is_some()
            || call.values("-o").any(|form| !listed("name wide", &form.text));
        let is_raw_secret = |path: &Word| path.is_open() || listed("*secret* *proxy* *%*", &path.text);
        if shows_data && (names_secret || call.has("-f")) || call.values("--raw").any(is_raw_secret) {
            self.note(Reason::ReadSecret);
        }
    }

    /// Any value may name a file to take it from, and a list may be empty, so that a flag follows.
    pub(super) fn aws_values(&mut self, call: &Invocation) {
        for word in call.operands.iter().chain(call.values("*")) {
            if let Some((_, path)) = word.text.split_once("file://").or(word.text.split_once("fileb://")) {
                let home = format!("{}/", self.around.home.display());
                self.read(&word.with(path.replacen("~/", &home, usize::from(path.starts_with('~')))));
            } else if word.text.starts_with("--") {
                self.note_on(Reason::UnknownFlag, &word.text);
            }
        }
    }

    /// `aws s3 cp`: down to the screen is a read, down to the disk a download, and up is sending data.
    pub(super) fn bucket_copy(&mut self, call: &Invocation) -> Word {
        match &call.operands[..] {
            [from, to] if from.text.starts_with("s3://") && !to.text.contains(':') && !to.is_open() => {
                self.note(Reason::ReadRemote);
                self.suspect(&from.with(base_name(&from.text)));
                if to.text == "-" {
                    return Word::download();
                }
                self.note_on(Reason::FetchUrl, &from.text);
                self.write_tree(to);
            }
            _ => self.note(Reason::SendData),
        }
        Word::download()
    }

    /// A name that is looked up reaches whoever serves it.
    pub(super) fn lookup(&mut self, call: &Invocation) {
        call.operands.iter().for_each(|name| self.look_up(name));
        for name in call.operands.iter().filter(|name| name.origin.local && name.is_open()) {
            self.note_on(Reason::SendData, &name.text);
        }
    }
}
