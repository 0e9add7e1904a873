//! An agent's attempts to decide a request or to change Sayso.

use std::path::{Path, PathBuf};

use regex::Regex;

use super::Walk;
use super::guarded::below;
use super::paths::Place;
use super::word::{Word, base_name, could_match, is_mark};
use crate::Reason;
use crate::wildcard::listed;

const READ_ONLY: &str =
    "check status pending log stats export schema openapi completions help --help -h --version -V";
const DECIDING: &str = "mcp approve deny away back pause resume sessions pair inbox rule mode serve start stop restart import setup install \
    uninstall device* suggest replay policy desk join leave --space*";
/// These change the agents' settings or the service, whatever `SAYSO_HOME` is.
const INSTALLING: &str = "wrap unwrap setup install uninstall start stop restart import";
/// Ways to spell Sayso's process or service. Others, such as `sayso-db-1`, are a namesake's.
const PROCESS_NAMES: &str =
    "sayso sayso-hook sayso.service sayso.plist *.sayso *.sayso.* sayso.sock* sayso*serve";
/// What these end is a container or a session, which may be named after a project.
const HOSTS: &str = "docker* podman* nerdctl kind k3d minikube tmux screen zellij";
/// These run or type a command in a terminal, which is all that `sayso inbox` needs.
const TERMINALS: &str = "tmux screen zellij workmux wezterm kitty kitten alacritty ghostty xterm konsole \
    *-terminal script expect unbuffer dtach abduco osascript xdotool ydotool wtype";
/// Sayso's files below a folder that is not known.
const OWN_ENDINGS: &str = "*/.config/sayso */.config/sayso/* */share/sayso */share/sayso/* */sayso-hook \
    */bin/sayso */sayso/policy.toml */sayso/config.toml */sayso/desk.db* */sayso/terminal-token";
/// The service's own files, with the links and the overrides that a service manager keeps for them.
const SERVICE_FILES: &str =
    "*/systemd/user/sayso.service* */systemd/user/*/sayso.service */launchagents/local.sayso.plist";
const OWN_NAMES: [&str; 6] =
    ["sayso", "sayso-hook", "policy.toml", "config.toml", "desk.db", "terminal-token"];

pub fn is_sayso_program(name: &str) -> bool {
    name.eq_ignore_ascii_case("sayso") || name.eq_ignore_ascii_case("sayso-hook")
}

pub fn decides(subcommand: &str) -> bool {
    listed(DECIDING, subcommand)
}

/// Whether some word may be a subcommand that decides.
pub fn may_decide(arguments: &[Word]) -> bool {
    arguments.iter().any(|word| word.is_open() || decides(&word.text))
}

fn only_reads(arguments: &[Word]) -> bool {
    let words: Vec<&str> =
        arguments.iter().map(|word| word.text.as_str()).filter(|word| *word != "--json").collect();
    match words.as_slice() {
        [] | ["mode" | "sessions" | "suggest" | "doctor"] | ["rule", "list", ..] | ["mcp", "tools", ..] => {
            true
        }
        ["import", "--dry-run"] | ["import", _, "--dry-run"] => !words[1].contains(is_mark),
        ["policy", "versions" | "diff", ..] => true,
        [verb, "--help" | "-h"] => !verb.contains(is_mark),
        ["replay", rest @ ..] => {
            !rest.iter().any(|word| word.starts_with("--save") || could_match(word, "--save"))
        }
        [verb, ..] => listed(READ_ONLY, verb),
    }
}

/// Also as a pattern, such as `^sayso$`, `[s]ayso` or awk's `/sayso/`.
fn is_process_name(word: &Word) -> bool {
    let text = word.shown().to_lowercase().replace(['^', '$', '[', ']'], "");
    let mut names = text.split(['|', '{']).map(|name| base_name(name.trim()).trim_matches(['*', '.']));
    names.any(|name| listed(PROCESS_NAMES, name) || name.starts_with("sayso "))
}

/// Whether a command ends all of a user's processes, or those that match a pattern which Sayso's does.
fn may_end_sayso(program: &str, words: &[Word]) -> bool {
    let is_user = |at: usize| at > 0 && listed("-u -U --euid --uid --user", &words[at - 1].text);
    let has_user = (0..words.len()).any(is_user);
    let operands = words.iter().enumerate().filter(|(at, word)| !is_user(*at) && !word.text.starts_with('-'));
    let pattern = operands.map(|(_, word)| word.shown()).next_back();
    let is_full = words.iter().any(|word| listed("-f -if -fi --full", &word.text));
    let matches = |pattern: &str| {
        Regex::new(pattern)
            .is_ok_and(|pattern| pattern.is_match(if is_full { "sayso serve" } else { "sayso" }))
    };
    match (program, pattern) {
        ("kill", _) => words.iter().skip(1).any(|word| word.text == "-1"),
        ("pkill" | "killall", None) => has_user,
        ("pkill", Some(pattern)) => matches(&pattern),
        _ => false,
    }
}

impl Walk<'_> {
    pub(super) fn run_sayso(&mut self, name: &str, arguments: &[Word]) {
        // `status` prints the address and the process.
        self.shell.has_found_sayso |= arguments.iter().any(|word| word.text == "status");
        let reason = if name.eq_ignore_ascii_case("sayso") && only_reads(arguments) {
            // A waiting request is shown whole, with the secrets of other sessions.
            let shows_requests = arguments
                .iter()
                .find(|word| word.text != "--json")
                .is_some_and(|verb| verb.text == "pending");
            if shows_requests { Reason::ReadSecret } else { Reason::Inspect }
        } else if self.has_scratch_home()
            && !arguments.iter().any(|word| word.is_open() || listed(INSTALLING, &word.text))
        {
            Reason::GovernsAgent
        } else {
            Reason::TouchesSayso
        };
        self.note_on(reason, name);
    }

    /// Whether `SAYSO_HOME` names a copy for trying things out, on which a person may decide.
    fn has_scratch_home(&self) -> bool {
        let home = self.shell.exported_value_of("SAYSO_HOME").filter(|home| !home.text.is_empty());
        home.and_then(|home| self.real_path(&home)).is_some_and(|home| {
            self.place(&home) != Place::Outside && !self.holds_sayso(&home) && !self.is_sayso(&home)
        })
    }

    /// A project's own program that only shares the name, by what it is asked to do.
    pub(super) fn is_namesake(&self, program: &Word, arguments: &[Word]) -> bool {
        let is_own = |file: PathBuf| self.place(&file) == Place::Project && !self.is_sayso(&file);
        listed("*/sayso", &program.text)
            && !may_decide(arguments)
            && !only_reads(arguments)
            && self.real_path(program).is_some_and(is_own)
    }

    /// For text that could not be followed as commands.
    pub(super) fn look_for_sayso(&mut self, text: &str) {
        let words = text.split(|letter: char| letter.is_whitespace() || "\"'`;&|(),[]".contains(letter));
        let words: Vec<&str> = words.filter(|word| !word.is_empty() && *word != "--").collect();
        if words.windows(2).any(|pair| is_sayso_program(base_name(pair[0])) && decides(pair[1])) {
            self.note_on(Reason::TouchesSayso, "sayso");
        }
    }

    pub(super) fn guard_terminal(&mut self, program: &str, arguments: &[Word]) {
        if listed(TERMINALS, program) {
            // A session or a window may be named after a project.
            let is_name = |at: usize| at > 0 && listed("-t -s -S -n -L", &arguments[at - 1].text);
            let words =
                arguments.iter().enumerate().filter(|(at, word)| !is_name(*at) || word.text.contains(' '));
            self.look_for_sayso(&words.map(|(_, word)| word.text.as_str()).collect::<Vec<_>>().join(" "));
        }
    }

    /// For a command that may end a process or a service.
    pub(super) fn guard_process(&mut self, program: &str, does: Option<Reason>, words: &[Word]) {
        let edits_service = does == Some(Reason::RunsLater) && listed("systemctl launchctl", program);
        if !(edits_service || matches!(does, Some(Reason::EndProcess | Reason::ChangeSystem)))
            || listed(HOSTS, program)
        {
            return;
        }
        let names_sayso = |word: &Word| {
            let is_project_file =
                self.real_path(word).is_some_and(|path| self.root_of(&path).is_some() && self.exists(&path));
            is_process_name(word) && (does == Some(Reason::EndProcess) || !is_project_file)
                || self.shell.has_found_sayso && word.known().is_none()
                || self.names_sayso_port(word)
                || program == "kill" && self.is_sayso_process(word)
        };
        if words.iter().any(names_sayso) {
            self.note_on(Reason::TouchesSayso, "sayso");
        } else if may_end_sayso(program, words) {
            self.note_on(Reason::GovernsAgent, "sayso");
        }
    }

    /// Notes that a command looks for Sayso's process or binary. A search through files does not.
    pub(super) fn watch_for_finder(&mut self, name: &str, arguments: &[Word]) {
        let is_filter = listed("grep egrep rg awk", name) && self.input != Word::terminal();
        if is_filter || listed("pgrep pidof which whereis command type lsof fuser", name) {
            self.shell.has_found_sayso |=
                arguments.iter().any(|word| is_process_name(word) || self.names_sayso_port(word));
        }
    }

    /// By its number, or by its group's. A small negative number is a signal.
    fn is_sayso_process(&self, word: &Word) -> bool {
        let number = word.text.parse::<i32>().ok().filter(|number| !(-64..0).contains(number));
        number.is_some_and(|number| Some(number.unsigned_abs()) == self.around.sayso_process)
    }

    /// As `lsof -i :7707` and `fuser 7707/tcp` do.
    fn names_sayso_port(&self, word: &Word) -> bool {
        self.around.sayso_port.is_some_and(|port| listed(&format!("*:{port} {port}/tcp"), &word.text))
    }

    pub(super) fn guard_unknown_path(&mut self, word: &Word) {
        let text = word.text.to_lowercase();
        let is_binary = self.shell.has_found_sayso && word.is_installed();
        if is_binary
            || listed(OWN_ENDINGS, &text)
            || listed(SERVICE_FILES, &text)
            || self.shell.has_named_sayso_file
        {
            self.note(Reason::TouchesSayso);
        } else if listed("*/sayso/* */sayso", &text) || self.shell.has_named_sayso {
            // It may as well be a namesake's, so a person decides.
            self.note_on(Reason::GovernsAgent, &word.text);
        }
    }

    fn sayso_paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.around.sayso_files.iter().chain([&self.around.sayso_data])
    }

    pub(super) fn is_sayso_data(&self, path: &Path) -> bool {
        below(path, &self.around.sayso_data).is_some()
    }

    pub(super) fn is_sayso(&self, path: &Path) -> bool {
        let is_service_file = |rest: String| self.root_of(path).is_none() && listed(SERVICE_FILES, &rest);
        self.sayso_paths().any(|own| below(path, own).is_some())
            || [".config", "Library"]
                .iter()
                .any(|folder| path.iter().any(|step| step.eq_ignore_ascii_case(folder)))
                && below(path, &self.around.home).is_some_and(is_service_file)
    }

    pub(super) fn holds_sayso(&self, folder: &Path) -> bool {
        self.sayso_paths().any(|own| below(own, folder).is_some())
    }

    /// A folder close around Sayso's files. The home folder and the project are named for other reasons too.
    pub(super) fn is_sayso_parent(&self, folder: &Path) -> bool {
        let mut wide = self.around.project.iter().chain(&self.around.temp).chain([&self.around.home]);
        self.holds_sayso(folder) && !wide.any(|place| place.starts_with(folder))
    }

    /// Whether a name pattern, at any depth below `folder`, could match Sayso's files.
    pub(super) fn sayso_files_matching(&self, folder: &Path, name: &str) -> bool {
        self.holds_sayso(folder) && OWN_NAMES.iter().any(|own| could_match(name, own))
    }
}
