//! Variables and substitutions.

use super::children;
use super::words::{Quoting, Scan, c_string, plain};
use crate::Reason;
use crate::analysis::word::{ANY, INHERITED, NAME, Origin, SPLIT, Word, as_glob};
use crate::analysis::{Walk, secrets};
use crate::wildcard::{self, listed};

const PLAIN_VARIABLES: &str = "$ ? # RANDOM SECONDS LINENO UID EUID PPID BASHPID EPOCHSECONDS USER LOGNAME \
    HOSTNAME OSTYPE PIPESTATUS pipestatus";
const MAX_TRIMMED: usize = 1000;
/// How far past a name its closing brace is looked for.
const MAX_BRACED: usize = 500;

fn is_name_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// Bash expands braces first, so in `$A{B,}` and `{$A,}B` the variable can be any whose name starts so.
fn braces_finish_name(rest: &str) -> bool {
    let word = rest[..rest.floor_char_boundary(MAX_BRACED)].split([' ', '\t']).next().unwrap_or_default();
    let goes_on = |after: &str| after.starts_with(|next| is_name_letter(next) || matches!(next, '{' | '\\'));
    word.starts_with('{')
        || word.starts_with([',', '}']) && (word.len() == MAX_BRACED || word.split('}').skip(1).any(goes_on))
}

/// The length of the text up to the `)` that closes it, for where the parser does not say.
fn length_to_close(text: &str) -> Option<usize> {
    let (mut depth, mut quote) = (0, None);
    let mut letters = text.char_indices();
    while let Some((index, letter)) = letters.next() {
        match (letter, quote) {
            ('\\', None | Some('"')) => drop(letters.next()),
            (_, Some(open)) if letter == open => quote = None,
            ('\'' | '"', None) => quote = Some(letter),
            ('(', None) => depth += 1,
            (')', None) if depth == 0 => return Some(index),
            (')', None) => depth -= 1,
            _ => {}
        }
    }
    None
}

/// `${value#pattern}` and its three siblings.
fn trim(value: &str, operator: &str, pattern: &str) -> String {
    let mut cuts: Vec<usize> = (0..=value.len()).filter(|cut| value.is_char_boundary(*cut)).collect();
    if matches!(operator, "##" | "%") {
        cuts.reverse();
    }
    let kept = cuts.into_iter().map(|cut| value.split_at(cut)).find_map(|(head, tail)| {
        let (removed, kept) = if operator.starts_with('#') { (head, tail) } else { (tail, head) };
        wildcard::matches(pattern, removed).then_some(kept)
    });
    kept.unwrap_or(value).to_owned()
}

impl Walk<'_> {
    pub(super) fn variable(&self, name: &str) -> Word {
        let state = &self.shell.state;
        if let Some(value) = state.get(name) {
            return value.clone();
        }
        let local =
            |text: char| Word { text: text.into(), origin: Origin { local: true, ..Origin::default() } };
        match (name, state.folders.as_slice()) {
            ("HOME", _) => Word::path(&self.around.home),
            ("PWD", [Some(folder)]) => Word::path(folder),
            ("TMPDIR", _) => self.temp_folder().map_or(local(ANY), |temp| Word::path(&temp.join(""))),
            ("!", _) => local(NAME).with(super::LAST_JOB),
            ("BASH_SOURCE", _) => self.variable("0"),
            ("*", _) => self.variable("@").with(self.variable("@").text.replace(SPLIT, " ")),
            ("@" | "_" | "PWD" | "OLDPWD" | "REPLY" | "BASH_REMATCH", _) => local(ANY),
            _ if PLAIN_VARIABLES.split_ascii_whitespace().any(|plain| plain == name) => local(NAME),
            _ => match name.parse::<usize>() {
                Ok(position) => {
                    let all = self.variable("@");
                    let argument = position
                        .checked_sub(1)
                        .map(|index| all.text.split(SPLIT).nth(index).unwrap_or_default());
                    // An unknown word may be several, which moves those after it.
                    argument
                        .filter(|_| !all.text.contains(ANY))
                        .map_or(all.with(ANY), |argument| all.with(argument))
                }
                Err(_) => {
                    let origin = Origin {
                        local: true,
                        secret: secrets::is_secret_variable(name),
                        ..Origin::default()
                    };
                    Word { text: INHERITED.into(), origin }
                }
            },
        }
    }

    /// What follows a `$`.
    pub(super) fn dollar(&mut self, scan: &mut Scan, quoting: Quoting) -> Word {
        let is_unquoted = matches!(quoting, Quoting::Bare | Quoting::Value);
        while scan.skip("\\\n") {}
        let value = match scan.rest().chars().next() {
            Some('\'') if is_unquoted => {
                return Word::new(c_string(scan));
            }
            Some('"') if is_unquoted => return Word::default(),
            Some('(') => self.substitution(scan),
            Some('{') => return self.deeper(|walk| walk.braced(scan, quoting)),
            Some(letter) if letter.is_ascii_digit() || "@*#?$!-".contains(letter) => {
                scan.next();
                self.variable(&letter.to_string())
            }
            Some(letter) if is_name_letter(letter) => {
                let mut name = scan.take_while(is_name_letter).to_owned();
                while scan.skip("\\\n") {
                    name.push_str(scan.take_while(is_name_letter));
                }
                let (mut value, rest) = (self.variable(&name), scan.rest());
                value.origin.secret |= quoting == Quoting::Bare && braces_finish_name(rest);
                // zsh reads an index or a modifier here, as in `$file:h`.
                let is_modifier = |rest: &str| rest.starts_with(['h', 't', 'r', 'e', 'a', 'A']);
                let goes_on = rest.starts_with('[')
                    || rest
                        .strip_prefix(':')
                        .is_some_and(|rest| is_modifier(rest) && !rest[1..].starts_with(is_name_letter))
                    || quoting == Quoting::Bare && rest.starts_with(['{', ',', '}']);
                if goes_on { value.with(ANY) } else { value }
            }
            // Old arithmetic, and zsh's `$=name` and `$~name`.
            Some('[' | '=' | '~' | '^' | ',' | '}') if is_unquoted => Word::unknown(),
            _ => return Word::new("$"),
        };
        self.split(value, quoting)
    }

    /// An unquoted value is split into words, and patterns in it come alive.
    fn split(&self, value: Word, quoting: Quoting) -> Word {
        if quoting != Quoting::Bare {
            return value;
        }
        if self.shell.state.get("IFS").is_some_and(|separators| !separators.text.trim().is_empty()) {
            return value.with(ANY);
        }
        let text = value.text.replace([' ', '\t', '\n'], &SPLIT.to_string());
        let starts_open = text.starts_with(INHERITED);
        value.with(as_glob(&if starts_open { text.replacen(INHERITED, &ANY.to_string(), 1) } else { text }))
    }

    /// `${...}`, at its brace.
    fn braced(&mut self, scan: &mut Scan, quoting: Quoting) -> Word {
        scan.skip("{");
        let has_sign = !scan.rest().get(1..).is_some_and(|rest| rest.starts_with('}'));
        let (is_length, is_indirect) = (has_sign && scan.skip("#"), has_sign && scan.skip("!"));
        let mut name = scan.take_while(is_name_letter).to_owned();
        if name.is_empty() {
            name.extend(scan.next().filter(|letter| "@*#?$!-".contains(*letter)));
        }
        let mut value = self.variable(&name);
        let has_index = scan.rest().starts_with("[@]");
        if scan.skip("[") {
            let index = self.scan(scan, Quoting::Document, Some(']'));
            match self.shell.state.get(&format!("{name}[@]")) {
                Some(all) if index.text == "@" => value = all.clone(),
                None if listed("BASH_SOURCE PIPESTATUS pipestatus", &name) => {}
                _ => value = value.with(ANY),
            }
        }
        let operators =
            ["}", ":-", ":=", ":+", ":?", "-", "=", "+", "?", "##", "#", "%%", "%", "/", ":", "^", ","];
        let operator = operators.into_iter().find(|operator| scan.skip(operator));
        self.unreadable_unless(operator.is_some() && !name.is_empty());
        let is_default = matches!(operator, Some(":-" | "-" | ":=" | "="));
        let inner_quoting = match quoting {
            Quoting::Document => Quoting::Double,
            Quoting::Bare if !is_default => Quoting::Value,
            same => same,
        };
        let word =
            if operator == Some("}") { Word::default() } else { self.scan(scan, inner_quoting, Some('}')) };
        let text = word.with(plain(&word.text));
        self.remember_path(&text);
        let value = match operator.unwrap_or_default() {
            _ if is_length => Word::new(NAME),
            // With an index it lists an array's keys.
            _ if is_indirect && has_index => value.with(ANY),
            _ if is_indirect => Word { text: ANY.into(), origin: Origin { secret: true, ..value.origin } },
            "}" | ":?" | "?" => value,
            ":+" | "+" => text.or(&Word::default()),
            operator if is_default => {
                if operator.ends_with('=') && value.known().is_none_or(str::is_empty) {
                    self.assign(&name, value.or(&text), false);
                }
                match value.known() {
                    Some("") if operator.starts_with(':') => return word,
                    Some("") | None if value.is_open() || value.text.is_empty() => value.or(&text),
                    _ => value,
                }
            }
            operator @ ("#" | "##" | "%" | "%%")
                if !value.is_open() && value.text.len() < MAX_TRIMMED && is_simple_pattern(&word.text) =>
            {
                value.with(trim(&value.text, operator, &word.text))
            }
            _ => value.or(&text).with(ANY),
        };
        self.split(value, quoting)
    }

    /// `$(...)` or `$((...))`, at its parenthesis.
    fn substitution(&mut self, scan: &mut Scan) -> Word {
        let inside = &scan.rest()[1..];
        let is_arithmetic = inside
            .strip_prefix('(')
            .and_then(length_to_close)
            .filter(|length| inside[length + 2..].starts_with(')'));
        if let Some(length) = is_arithmetic {
            let range = scan.at + 2..scan.at + 2 + length;
            scan.at = range.end + 2;
            return self.deeper(|walk| {
                walk.arithmetic(scan.source, range, scan.nodes);
                Word::new(NAME)
            });
        }
        self.run_parenthesized(scan)
    }

    /// `<(...)` or `>(...)`, at its parenthesis.
    pub(super) fn process_substitution(&mut self, scan: &mut Scan, direction: char) -> Word {
        let input = std::mem::replace(&mut self.input, Word::unknown());
        let printed = self.run_parenthesized(scan);
        self.input = input;
        let path = printed.with(if direction == '<' { "/dev/fd/63" } else { "/dev/fd/62" });
        self.shell.substituted = printed;
        path
    }

    fn run_parenthesized(&mut self, scan: &mut Scan) -> Word {
        let (start, source) = (scan.at - 1, scan.source);
        let holder = scan.nodes.get(scan.nodes.partition_point(|node| node.end_byte() <= start));
        let parsed =
            holder.and_then(|node| node.named_descendant_for_byte_range(start, start + 2)).filter(|node| {
                let starts_here =
                    source.text.get(node.start_byte()..start).is_some_and(|gap| gap.trim().is_empty());
                node.kind().ends_with("_substitution")
                    && starts_here
                    && (start + 2..=scan.end).contains(&node.end_byte())
            });
        if let Some(node) = parsed {
            scan.at = node.end_byte();
            return self.capture(|walk| walk.deeper(|walk| walk.sequence(&children(node), source)));
        }
        let inside = &scan.rest()[1..];
        let length = length_to_close(inside);
        // A `)` in a comment or a `case` does not end it.
        self.unreadable_unless(length.is_some_and(|length| !inside[..length].contains(" #")));
        let text = &inside[..length.unwrap_or(inside.len())];
        scan.at = scan.end.min(scan.at + text.len() + 2);
        self.capture(|walk| walk.run_source(text, false))
    }

    /// What follows a backtick.
    pub(super) fn backticks(&mut self, scan: &mut Scan, quoting: Quoting) -> Word {
        let mut text = String::new();
        loop {
            match scan.next() {
                Some('`') => break,
                Some('\\') => match scan.next() {
                    Some(letter @ ('$' | '`' | '\\')) => text.push(letter),
                    Some('"') if quoting == Quoting::Double => text.push('"'),
                    letter => text.extend(['\\'].into_iter().chain(letter)),
                },
                Some(letter) => text.push(letter),
                None => break self.note(Reason::Unreadable),
            }
        }
        let printed = self.capture(|walk| walk.run_source(&text, false));
        self.split(printed, quoting)
    }

    /// Runs a substitution's commands, and returns their output.
    fn capture(&mut self, work: impl FnOnce(&mut Self) -> Word) -> Word {
        let saved = (self.span, self.cwd.clone());
        let mut printed = self.in_subshell(work);
        (self.span, self.cwd) = saved;
        printed.text.truncate(printed.text.trim_end_matches('\n').len());
        printed.origin.local = true;
        printed
    }
}

fn is_simple_pattern(pattern: &str) -> bool {
    !pattern.contains(|letter| crate::analysis::word::is_mark(letter) || "?[\\".contains(letter))
}
