//! `grep`, `ripgrep` and their like.

use crate::Reason;
use crate::analysis::Walk;
use crate::analysis::invocation::Invocation;
use crate::analysis::search::Search;
use crate::analysis::word::{ANY, NAME, Word};

/// A basic regular expression in the extended spelling, or none where the two engines may disagree.
fn extended(pattern: &str, is_basic: bool) -> Option<String> {
    let mut spelled = String::new();
    let mut letters = pattern.chars();
    while let Some(letter) = letters.next() {
        match (letter, (letter == '\\').then(|| letters.next()).flatten()) {
            ('\\', Some(operator @ ('|' | '(' | ')' | '+' | '?' | '{' | '}'))) if is_basic => {
                spelled.push(operator)
            }
            ('\\', Some(next)) if next.is_alphanumeric() && !"bswSWB".contains(next) => return None,
            ('\\', next) => spelled.extend(['\\'].into_iter().chain(next)),
            ('|' | '(' | ')' | '+' | '?' | '{' | '}', _) if is_basic => spelled.extend(['\\', letter]),
            _ => spelled.push(letter),
        }
    }
    // In a bracket, grep takes a backslash and `&&` literally.
    let in_brackets = || pattern.split('[').skip(1).filter_map(|rest| rest.split(']').next());
    let has_odd_anchor = is_basic && (pattern.contains("${") || pattern.contains("$("));
    (!has_odd_anchor && !in_brackets().any(|class| class.contains(['\\', '&', '~']))).then_some(spelled)
}

/// The patterns and the paths.
fn patterns_and_paths<'i>(call: &'i Invocation) -> (Vec<&'i Word>, &'i [Word]) {
    match call.operands.split_first() {
        Some((pattern, paths)) if !call.has("-e -f --files") => (vec![pattern], paths),
        _ => (call.values("-e").collect(), &call.operands),
    }
}

fn spelled(
    call: &Invocation,
    patterns: &[&Word],
    spell: impl Fn(&str) -> Option<String>,
) -> Option<Vec<String>> {
    let lines: Option<Vec<String>> =
        patterns.iter().map(|word| (!word.is_open()).then(|| word.shown())).collect();
    let lines = lines.filter(|lines| {
        !call.has("-f -v --passthru -z -U") && !lines.iter().any(|line| line.contains('…'))
    })?;
    let lines = lines.iter().flat_map(|line| line.split('\n'));
    lines
        .map(
            |line| {
                if call.has("-F") || call.path[0] == "fgrep" {
                    Some(regex::escape(line))
                } else {
                    spell(line)
                }
            },
        )
        .collect()
}

impl Walk<'_> {
    pub(super) fn grep(&mut self, call: &Invocation) -> Option<Word> {
        let (patterns, paths) = patterns_and_paths(call);
        let is_basic = !call.has("-E -P") && call.path[0] != "egrep";
        let globs = call.given("--include --exclude").flat_map(|given| {
            given
                .values
                .iter()
                .map(|glob| format!("{}{}", if given.name == "--exclude" { "!" } else { "" }, glob.shown()))
        });
        let search = Search {
            patterns: spelled(call, &patterns, |pattern| extended(pattern, is_basic)),
            globs: globs
                .chain(call.values("--exclude-dir").map(|folder| format!("!{}/**", folder.shown())))
                .collect(),
            prints_lines: !call.has("-l -L -c -q"),
            recursive: call.has("-r -R -d"),
            ..Search::default()
        };
        self.search_paths(call, &search, paths, search.recursive)
    }

    pub(super) fn ripgrep(&mut self, call: &Invocation) -> Option<Word> {
        let (patterns, paths) = patterns_and_paths(call);
        // ag and ack take a word that is no number for the pattern, which moves the paths up.
        if let Some(word) = call.values("-A -B -C").find(|word| word.text.parse::<u32>().is_err())
            && call.path[0] != "rg"
        {
            self.note_on(Reason::UnknownFlag, &word.text);
        }
        // How many times ripgrep takes `-u` to search the same files.
        let unrestricted = match call.path[0].as_str() {
            "ack" => 2,
            "ag" if call.has("-u") => 2,
            "ag" => usize::from(call.has("-U -a")),
            _ => call.given("-u").count(),
        };
        let search = Search {
            patterns: spelled(call, &patterns, |pattern| Some(pattern.to_owned())),
            globs: if call.has("--iglob") {
                Vec::new()
            } else {
                call.values("-g").map(Word::shown).collect()
            },
            prints_lines: !call.has("-l --files-without-match -c --count-matches -q --files"),
            recursive: true,
            honours_ignores: unrestricted == 0 && !call.has("--no-ignore* --iglob"),
            skips_hidden: unrestricted < 2 && !call.has("--hidden --iglob -t"),
        };
        self.search_paths(call, &search, paths, self.input == Word::terminal())
    }

    /// The files that git tracks are taken to be those that it does not ignore.
    pub(super) fn git_grep(&mut self, call: &Invocation) {
        let (patterns, operands) = patterns_and_paths(call);
        let is_basic = !call.has("-E -P");
        let search = Search {
            patterns: spelled(call, &patterns, |pattern| extended(pattern, is_basic))
                .filter(|_| !call.has("--not")),
            prints_lines: !call.has("-l -L -c -q"),
            recursive: true,
            honours_ignores: !call.has("--no-index --no-exclude-standard"),
            ..Search::default()
        };
        // The other operands are revisions and patterns, which may reach any file.
        let is_path = |word: &Word| self.real_path(word).is_some_and(|path| self.exists(&path));
        let paths = if operands.iter().all(is_path) { operands } else { &[] };
        self.search_paths(call, &search, paths, true);
    }

    /// `searches_here` if it searches the current folder, not its input, when it has no paths.
    fn search_paths(
        &mut self,
        call: &Invocation,
        search: &Search,
        paths: &[Word],
        searches_here: bool,
    ) -> Option<Word> {
        let here = [Word::new(".")];
        let paths = if paths.is_empty() && (searches_here || call.has("--files")) { &here } else { paths };
        paths.iter().for_each(|path| self.search(search, path));
        let has_only = |names| call.given(names).count() == call.flags.len();
        match paths {
            [] if has_only("-v -E -F -i -e -w -x") => Some(self.input.some_lines()),
            [_] if call.has("-n")
                && call.path[0] != "rg"
                && has_only("-n -E -F -i -e -w -x -m")
                && paths[0].known().is_some() =>
            {
                Some(Word::new(format!("{NAME}:{ANY}")))
            }
            [path] if call.has("-l -L --files") && (!search.recursive || path.known().is_none()) => {
                Some(path.clone())
            }
            [_, ..] if call.has("-l -L --files") => {
                let name = match search.globs.as_slice() {
                    [only] if !only.contains(['!', '{', '/']) => only,
                    _ => "*",
                };
                let is_file = |path: &Word| {
                    self.real_path(path).is_some_and(|path| self.exists(&path) && !self.is_folder(&path))
                };
                let found = paths.iter().map(|path| {
                    if is_file(path) { path.clone() } else { Word::files_below(&path.text, name) }
                });
                Some(Word::join(&found.collect::<Vec<_>>(), '\n'))
            }
            _ => None,
        }
    }
}
