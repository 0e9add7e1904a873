//! Which of a command's words say what it does, so that a rule for them is no rule for anything at all.

use std::path::Path;

use crate::analysis::{Operand, command_path, name_words};
use crate::wildcard::listed;
use crate::{Catalogue, Part};

/// A rule of more words than this would hardly match again.
const MAX_WORDS: usize = 8;
const MAX_WORD_BYTES: usize = 200;

/// They run whatever they are given.
const INTERPRETERS: &str = "sh bash zsh dash ksh csh tcsh ash fish nu xonsh elvish pwsh powershell* cmd cmd.exe \
    python python2* python3* pypy* ipython* py perl perl5* raku ruby irb jruby node nodejs deno bun tsx ts-node \
    zx qjs php php7* php8* lua lua5* luajit tclsh* wish expect osascript r rscript julia groovy scala jshell \
    java kotlin kotlinc elixir iex erl escript ghci runghc runhaskell guile racket sbcl clojure clj bb ocaml \
    swift dotnet-script octave matlab gdb lldb awk gawk mawk sed ed ex vi vim nvim emacs emacsclient busybox \
    rbash bash-* zsh-* ksh9* mksh oksh pdksh yash osh ysh posh hush rc toybox *python *python2* *python3* *ruby \
    *-node ts-node-* *-repl *shell pry psysh tcc cling hy janet fennel raco csi gosh swipl gforth nawk gsed";
/// They run another command, here or elsewhere.
const WRAPPERS: &str = "env sudo doas su pkexec runuser xargs parallel find fd watch entr watchexec nohup nice \
    ionice time timeout setsid stdbuf chroot unshare nsenter flock strace ltrace script eval exec command \
    builtin source . ssh mosh npx pnpx bunx uvx pipx tmux screen at batch wsl fakeroot faketime firejail \
    bwrap proot sandbox-exec proxychains* torsocks tsocks chronic unbuffer rlwrap gosu su-exec tini dumb-init";
/// They send any request to any host.
const CLIENTS: &str = "http https httpie xh xhs curlie grpcurl websocat wscat";
/// A subcommand, tool or flag of such a name takes code or a request, and not just data.
const TAKES_ANYTHING: &str = "exec* eval* shell sh bash cmd command commands script code terminal repl console \
    ssh x dlx do call invoke spawn api request rpc graphql query sql javascript js python applescript \
    powershell proxy wrap sudo *shell shell_* tinker runscript";
/// A tool whose name begins so only looks, whatever it looks at.
const LOOKS: &str = "get list search read describe find view show resolve";
/// These follow a noun, as in `tracker issue list`. Some are also the names of programs.
const VERBS: &str = "list ls show get view status info describe search find create add new update edit set \
    close open start stop restart remove rm clear init check test build install sync diff log logs print \
    export import format help version wait link login logout run";
const SCRIPT_ENDINGS: &str = "sh bash zsh fish ps1 py js mjs cjs ts mts tsx rb pl php lua r jl exs tcl \
    groovy kts scala swift java clj scpt applescript";

/// A command's first words.
pub struct Start<'a> {
    pub words: Vec<&'a str>,
    /// They name a script or a task, which depends on the folder that they are said in.
    pub is_relative: bool,
}

/// The words that name a script, a task or a module. `named` is the effect's target.
pub fn own_code<'a>(part: &'a Part, named: Option<&str>) -> Option<Start<'a>> {
    let words = plain_start(&part.words);
    let program = *words.first()?;
    let end = if program.contains('/') && !runs_anything(program) && !is_catalogued(part) {
        // What is not a script may be a built program, which has subcommands.
        if is_script(program) { 1 } else { unknown_length(&words, part)? }
    } else {
        let is_code = |word: &&str| Some(*word) == named || (is_script(word) && runs_anything(program));
        let end = words.iter().skip(1).position(is_code)? + 2;
        let reads_code = |word: &&str| matches!(*word, "-" | "-c" | "-e" | "-i" | "-s" | "--eval");
        if runs_anything(words[end - 1]) || words[..end].iter().any(reads_code) {
            return None;
        }
        end
    };
    let name = if program.contains('/') && !runs_anything(program) { program } else { words[end - 1] };
    Some(Start { is_relative: !name.starts_with('/'), words: words[..end].to_vec() })
}

/// A program that Sayso does not know, with its subcommand if it has one.
pub fn unknown_program(part: &Part) -> Option<Start<'_>> {
    let mut words = plain_start(&part.words);
    if runs_anything(words.first()?) {
        return own_code(part, None);
    }
    if listed(CLIENTS, words[0]) {
        return None;
    }
    words.truncate(unknown_length(&words, part)?);
    let is_relative = words.iter().any(|word| is_script(word) && !word.starts_with('/'));
    Some(Start { words, is_relative })
}

/// A known program with its known subcommands.
pub fn known_command(part: &Part) -> Option<Start<'_>> {
    let mut words = plain_start(&part.plain_words);
    let (length, operand) = command_path(&Catalogue::built_in(), &words)?;
    let next = words.get(length).copied().filter(|word| !word.starts_with('-'));
    words.truncate(length);
    let last = *words.last()?;
    let is_open = runs_anything(last) || (length > 1 && matches!(last, "run" | "exec" | "x" | "dlx"));
    match operand {
        Operand::Task if next.is_some() => own_code(part, next),
        // As in `npm test`, whose subcommand is the task.
        Operand::Task => (length > 1 && !is_open).then_some(Start { words, is_relative: true }),
        Operand::Data if is_open => own_code(part, next),
        Operand::Data => Some(Start { words, is_relative: false }),
        Operand::Code => None,
    }
}

/// A known program with a subcommand that is not known. `named` is how the analysis spelled them.
pub fn unknown_subcommand<'a>(part: &'a Part, named: &str) -> Option<Start<'a>> {
    let mut words = plain_start(&part.words);
    let last = named.split(' ').skip(1).last().filter(|last| is_name(last))?;
    let at = words.iter().skip(1).position(|word| *word == last)? + 1;
    words.truncate(subcommand_end(&words, at)?);
    (!runs_anything(words[0])).then_some(Start { words, is_relative: false })
}

/// All the words, for a command whose every word matters.
pub fn whole(part: &Part) -> Option<Start<'_>> {
    let words = plain_start(&part.words);
    // A process's number means nothing another day.
    let is_fleeting = |word: &&str| word.trim_start_matches('%').parse::<u32>().is_ok();
    let is_lasting = words.len() == part.words.len() && !words.iter().any(is_fleeting);
    let is_relative = words.iter().any(|word| word.starts_with('.'));
    (is_lasting && words.len() > 1).then_some(Start { words, is_relative })
}

/// A pattern for an unknown flag with any value, unless its name says that the value is run.
pub fn flag(given: &str) -> Option<String> {
    let (name, ending) = given.split_once('=').map_or((given, ""), |(name, _)| (name, "=*"));
    (is_plain(name) && !takes_code(name)).then(|| format!("{name}{ending}"))
}

/// Whether a tool's name says that it does whatever it is told, or sends whatever file it is given.
pub fn is_open_ended_tool(name: &str) -> bool {
    let words = name_words(name);
    !words.first().is_some_and(|first| listed(LOOKS, first))
        && words.iter().any(|word| listed(TAKES_ANYTHING, word) || listed("run stdin process upload", word))
}

pub fn is_script(word: &str) -> bool {
    let ending = Path::new(word).extension().and_then(|ending| ending.to_str());
    !word.starts_with('-') && ending.is_some_and(|ending| listed(SCRIPT_ENDINGS, &ending.to_lowercase()))
}

/// How many of an unknown program's words name what it does.
fn unknown_length(words: &[&str], part: &Part) -> Option<usize> {
    for (at, word) in words.iter().enumerate().skip(1) {
        let before = words[at - 1];
        let may_be_value = before.starts_with('-') && !before.contains('=');
        match *word {
            "--help" | "--version" => return Some(at + 1),
            "-" | "--" => return None,
            flag if flag.starts_with('-') && takes_code(flag) => return None,
            flag if flag.starts_with('-') => {}
            program if runs_anything(program) && !is_verb(program) && program != "." => return None,
            // It may be an interpreter.
            script if is_script(script) => return Some(at + 1),
            name if is_name(name) && (!may_be_value || is_verb(name) || is_program(name)) => {
                return subcommand_end(words, at);
            }
            _ if may_be_value => {}
            // The program's name alone would stand for any request, to any host.
            request if request.contains("://") || request.bytes().all(|byte| byte.is_ascii_uppercase()) => {
                return None;
            }
            _ => return Some(1),
        }
    }
    // A first operand that could not be read may be code.
    (words.len() == part.words.len()).then_some(1)
}

/// Where the subcommand that begins at `at` ends.
fn subcommand_end(words: &[&str], at: usize) -> Option<usize> {
    let is_command = |word: &str| listed(TAKES_ANYTHING, word) || (is_program(word) && !is_verb(word));
    let next = words.get(at + 1).copied();
    match words[at] {
        word if is_command(word) => None,
        "run" => next.filter(|next| (is_name(next) || is_script(next)) && !is_command(next)).map(|_| at + 2),
        word if is_verb(word) => Some(at + 1),
        _ if next.is_some_and(|next| is_name(next) || is_command(next)) => subcommand_end(words, at + 1),
        _ => Some(at + 1),
    }
}

fn takes_code(flag: &str) -> bool {
    matches!(flag, "-c" | "-e" | "-x") || name_words(flag).iter().any(|word| listed(TAKES_ANYTHING, word))
}

fn runs_anything(program: &str) -> bool {
    let name = program.rsplit('/').next().unwrap_or(program).to_lowercase();
    listed(INTERPRETERS, &name) || listed(WRAPPERS, &name)
}

fn is_program(word: &str) -> bool {
    runs_anything(word) || Catalogue::built_in().program(word).is_some()
}

/// A launcher such as `./gradlew` is read as the program of its name.
fn is_catalogued(part: &Part) -> bool {
    part.plain_words.first() != part.words.first()
}

fn is_verb(word: &str) -> bool {
    listed(VERBS, word)
}

/// Shaped like a subcommand, and not like a file, a number or an id.
fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_lowercase())
        && word.chars().all(|letter| letter.is_ascii_lowercase() || "-_:".contains(letter))
}

/// Needs no quotes, and has no meaning in a glob.
pub fn is_plain(word: &str) -> bool {
    (1..=MAX_WORD_BYTES).contains(&word.len())
        && word.chars().all(|letter| letter.is_alphanumeric() || "-_./:@+=,%^".contains(letter))
}

/// The words up to the first that is unknown or not plain.
fn plain_start(words: &[Option<String>]) -> Vec<&str> {
    words.iter().take(MAX_WORDS).map_while(|word| word.as_deref().filter(|word| is_plain(word))).collect()
}
