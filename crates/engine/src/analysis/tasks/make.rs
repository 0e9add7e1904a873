//! Makefiles: rules, prerequisites, includes, variables and macros. Both sides of a conditional count.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use super::{Recipe, TaskFile, UNKNOWN};
use crate::Reason;
use crate::analysis::invocation::Invocation;
use crate::analysis::shell::assignment;
use crate::analysis::word::{NAME, Word};
use crate::analysis::{BUDGET, Walk};
use crate::wildcard::{listed, matches};

const BUILT_IN: [(&str, &str); 6] =
    [("MAKE", "make"), ("CC", "cc"), ("CXX", "c++"), ("AR", "ar"), ("RM", "rm -f"), ("CURDIR", "${PWD}")];
const LINE_PREFIXES: [char; 5] = ['@', '-', '+', ' ', '\t'];
const MAX_WRITTEN_BYTES: usize = 64 * 1024;
const MAX_EXPANSIONS: usize = 500;
const MAX_DEPTH: usize = 16;

#[derive(Default)]
struct Rule {
    targets: String,
    prerequisites: String,
    lines: Vec<String>,
}

/// What a variable that is set twice is taken to hold.
#[derive(Clone, Copy, Default)]
enum Choice {
    #[default]
    Unknown,
    First,
    Last,
}

#[derive(Default)]
struct Makefile {
    choice: Choice,
    has_choices: bool,
    variables: HashMap<String, String>,
    rules: Vec<Rule>,
    /// Lines that run a command as soon as the file is read.
    eager: Vec<String>,
    /// The work done on it so far, in the units of a call's budget.
    spent: Cell<usize>,
}

impl Makefile {
    /// One for each way to take its variables.
    fn readings(text: &str, overrides: &[(String, String)]) -> Vec<Self> {
        let doubtful = Self::parse(text, overrides, Choice::Unknown);
        let choices = if doubtful.has_choices { &[Choice::First, Choice::Last][..] } else { &[] };
        [doubtful]
            .into_iter()
            .chain(choices.iter().map(|choice| Self::parse(text, overrides, *choice)))
            .collect()
    }

    /// False once it has taken more work than any call may cause.
    fn spend(&self, cost: usize) -> bool {
        self.spent.set(self.spent.get() + cost);
        self.spent.get() < BUDGET
    }

    fn parse(text: &str, overrides: &[(String, String)], choice: Choice) -> Self {
        let mut file = Self { choice, spent: Cell::new(text.len() / 8), ..Self::default() };
        let mut defining: Option<(String, String)> = None;
        for line in text.replace("\\\n", " ").lines() {
            let statement = line.split('#').next().unwrap_or_default().trim();
            let sign = statement.find(['=', ':']).map(|sign| statement.split_at(sign));
            if let Some((name, body)) = defining.take_if(|_| statement == "endef") {
                file.set(&name, body.trim_end().to_owned());
            } else if let Some((_, body)) = &mut defining {
                body.extend([line.trim_start_matches(LINE_PREFIXES), "\n"]);
            } else if let Some(name) = statement.strip_prefix("define ") {
                defining = Some((name.trim_end_matches([' ', ':', '=']).to_owned(), String::new()));
            } else if let (Some(command), Some(rule)) = (line.strip_prefix('\t'), file.rules.last_mut()) {
                rule.lines.push(command.to_owned());
            } else if let Some((name, value)) =
                sign.and_then(|(name, rest)| Some((name, rest.trim_start_matches(':').strip_prefix('=')?)))
            {
                let value =
                    if name.ends_with('!') { format!("$(shell {value})") } else { value.trim().to_owned() };
                file.eager.extend(value.contains("$(shell").then(|| value.clone()));
                file.set(name, value);
            } else if let Some((targets, rest)) = sign {
                let (prerequisites, command) = rest
                    .trim_start_matches(':')
                    .split_once(';')
                    .unwrap_or((rest.trim_start_matches(':'), ""));
                let prerequisites = if prerequisites.contains('=') { "" } else { prerequisites };
                file.rules.push(Rule {
                    targets: targets.to_owned(),
                    prerequisites: prerequisites.to_owned(),
                    lines: vec![command.to_owned()],
                });
            } else if statement.contains("$(shell") {
                file.eager.push(statement.to_owned());
            }
        }
        file.variables.extend(overrides.iter().cloned());
        for index in 0..file.rules.len() {
            file.rules[index].targets = file.expanded(&file.rules[index].targets, "");
        }
        file
    }

    /// `left` is what stands before the `=`.
    fn set(&mut self, left: &str, value: String) {
        let name = left.trim_end_matches(['+', '?', '!']).split_whitespace().last().unwrap_or_default();
        match self.variables.get_mut(name) {
            Some(old) if left.ends_with('+') => *old = format!("{old} {value}"),
            Some(old) if *old != value => {
                self.has_choices = true;
                match self.choice {
                    Choice::Unknown => *old = UNKNOWN.into(),
                    Choice::First => {}
                    Choice::Last => *old = value,
                }
            }
            _ => drop(self.variables.insert(name.to_owned(), value)),
        }
    }

    /// As shell text. `$(shell ...)` becomes a substitution.
    fn expand(&self, text: &str, target: &str, depth: usize, budget: &mut usize) -> String {
        if !self.spend(1 + text.len() / 2) {
            return UNKNOWN.into();
        }
        let mut expanded = String::new();
        let mut rest = text;
        while let Some((before, after)) = rest.split_once('$') {
            expanded.push_str(before);
            let (reference, tail) = split_reference(after);
            rest = tail;
            *budget = budget.saturating_sub(1 + expanded.len() / 1000);
            let mut deeper = |text: &str| self.expand(text, target, depth + 1, budget);
            expanded.push_str(&match (reference, self.variables.get(reference)) {
                ("$", _) => "$".to_owned(),
                _ if depth == MAX_DEPTH => UNKNOWN.into(),
                (_, Some(value)) => deeper(value),
                _ if reference.starts_with("call ") => {
                    self.macro_body(reference).map_or(UNKNOWN.into(), |body| deeper(&body))
                }
                ("@", _) => target.to_owned(),
                ("<" | "^" | "*" | "?" | "@D" | "@F", _) => NAME.into(),
                _ => match (
                    reference.strip_prefix("shell "),
                    BUILT_IN.iter().find(|(name, _)| *name == reference),
                ) {
                    (Some(command), _) => format!("$({})", deeper(command)),
                    (_, Some((_, value))) => (*value).to_owned(),
                    _ if reference.ends_with("FLAGS")
                        || reference.ends_with("LIBS")
                        || reference.ends_with("ARGS") =>
                    {
                        String::new()
                    }
                    _ if reference.contains("$(shell") => {
                        format!("{UNKNOWN}$(: {})", deeper(reference).replace(',', " "))
                    }
                    _ => UNKNOWN.into(),
                },
            });
            if *budget == 0 {
                return format!("{expanded}{UNKNOWN}");
            }
        }
        expanded + rest
    }

    /// The text of `$(call name,first,second)`.
    fn macro_body(&self, reference: &str) -> Option<String> {
        let mut words = reference.strip_prefix("call ")?.split(',');
        let mut body = self.variables.get(words.next()?.trim())?.clone();
        for number in 1..=9 {
            self.spend(body.len() / 16).then_some(())?;
            let argument = words.next().unwrap_or_default();
            for spelling in [format!("$({number})"), format!("${number}")] {
                (body.len() + body.matches(&spelling).count() * argument.len() <= MAX_WRITTEN_BYTES)
                    .then_some(())?;
                body = body.replace(&spelling, argument);
            }
        }
        Some(body)
    }

    fn expanded(&self, text: &str, target: &str) -> String {
        self.expand(text, target, 0, &mut { MAX_EXPANSIONS })
    }

    fn default_target(&self) -> Option<String> {
        let first = || {
            self.rules
                .iter()
                .map(|rule| &rule.targets)
                .find(|targets| !targets.starts_with('.') && !targets.contains('%'))
        };
        let targets = self.variables.get(".DEFAULT_GOAL").or_else(first)?;
        self.expanded(targets, "").split_whitespace().next().map(str::to_owned)
    }

    fn rules_for<'m>(&'m self, target: &'m str) -> impl Iterator<Item = &'m Rule> {
        let cost = move |rule: &Rule| (1 + rule.targets.len() / 16) * (1 + target.len() / 64);
        self.rules.iter().take_while(move |rule| self.spend(cost(rule))).filter(move |rule| {
            rule.targets.split_whitespace().any(|own| {
                own == target || own.len() > 1 && own.contains('%') && matches(&own.replace('%', "*"), target)
            })
        })
    }

    fn recipe(&self, target: &str) -> Option<Recipe> {
        let mut recipe = None::<Recipe>;
        for rule in self.rules_for(target) {
            let recipe = recipe.get_or_insert_default();
            let lines = rule.lines.iter().map(|line| self.expanded(line, target));
            let lines = lines.map(|line| line.trim_start_matches(LINE_PREFIXES).to_owned());
            recipe.commands.extend(lines.filter(|line| !line.is_empty()));
            let prerequisites = self.expanded(&rule.prerequisites, target);
            // One with no rule is a source file, or comes from an included file.
            let is_task = |name: &&str| {
                self.rules_for(name).next().is_some()
                    || name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) && *name != "Makefile"
            };
            recipe
                .needs
                .extend(prerequisites.split_whitespace().take(200).filter(is_task).map(str::to_owned));
        }
        if self.rules.iter().any(|rule| rule.targets.trim() == ".ONESHELL") {
            recipe.iter_mut().for_each(|recipe| recipe.commands = vec![recipe.commands.join("\n")]);
        }
        recipe
    }
}

/// What CMake or Automake wrote has thousands of steps, so its targets go by their names.
pub fn is_generated(text: &str) -> bool {
    text.len() > MAX_WRITTEN_BYTES
        || text.lines().take(3).any(|line| line.starts_with('#') && line.contains("generated"))
}

/// Leaves out those that a variable names, and the lists of headers that a compiler wrote.
fn includes(line: &str) -> Vec<&str> {
    let names = ["include ", "-include ", "sinclude "].iter().find_map(|start| line.strip_prefix(start));
    names.unwrap_or_default().split_whitespace().filter(|name| !listed("*$* *.d", name)).collect()
}

/// What follows a `$`, as the reference and the text after it.
fn split_reference(text: &str) -> (&str, &str) {
    let Some(inside) = text.strip_prefix(['(', '{']) else {
        return text.split_at(text.chars().next().map_or(0, char::len_utf8));
    };
    let mut depth = 0;
    let end = inside.find(|letter| {
        depth += i32::from(matches!(letter, '(' | '{')) - i32::from(matches!(letter, ')' | '}'));
        depth < 0
    });
    end.map_or((inside, ""), |end| (&inside[..end], &inside[end + 1..]))
}

impl Walk<'_> {
    pub(in crate::analysis) fn make(&mut self, call: &Invocation) {
        let mut overrides = Vec::new();
        let mut targets = Vec::new();
        for word in &call.operands {
            match assignment(word) {
                Some((name, value)) => {
                    // A makefile's own variable for a test runner's options.
                    let is_plain = value
                        .text
                        .chars()
                        .all(|letter| letter.is_alphanumeric() || " -_=.,:".contains(letter));
                    if !(is_plain && listed("*ARGS TEST*FLAGS TEST*OPTS", name)) {
                        self.judge_exported(name, &value);
                    }
                    overrides.push((name.to_owned(), value.text));
                }
                // The value of a `-j` that stands apart.
                None if call.has("-j -l")
                    && word.text.chars().all(|letter| letter.is_ascii_digit() || letter == NAME) => {}
                None => targets.push(word.clone()),
            }
        }
        let file = match call.values("-f").last() {
            Some(name) => self.task_file(&[&name.text], false),
            None => self.task_file(&["GNUmakefile", "Makefile", "makefile"], false),
        };
        let mut file =
            file.filter(|file| !file.is_untouched || !file.texts.iter().any(|text| is_generated(text)));
        file.iter_mut().for_each(|file| self.add_includes(file, includes, true));
        let texts = file.iter().flat_map(|file| &file.texts);
        let defaults = texts.clone().flat_map(|text| text.lines()).filter_map(|line| line.split_once("?="));
        let exported = defaults.filter_map(|(name, _)| {
            let name = name.split_whitespace().last()?;
            Some((name.to_owned(), self.shell.exported_value_of(name)?.text))
        });
        // The environment beats a default, and the command line beats both.
        let overrides = Vec::from_iter(exported.chain(overrides));
        let parsed: Vec<(&String, Makefile)> = texts
            .flat_map(|text| {
                Makefile::readings(text, &overrides).into_iter().map(move |makefile| (text, makefile))
            })
            .collect();
        self.does(Reason::Build);
        if let Some(file) = &file {
            self.run_eager_lines(file, &parsed);
        }
        if !call.has("-n -q") {
            self.make_targets(file.as_ref(), &parsed, targets);
        }
        self.spend(parsed.iter().map(|(_, makefile)| makefile.spent.get()).sum());
    }

    fn make_targets(
        &mut self,
        file: Option<&TaskFile>,
        parsed: &[(&String, Makefile)],
        mut targets: Vec<Word>,
    ) {
        let is_default = targets.is_empty();
        if is_default {
            targets
                .extend(parsed.iter().filter_map(|(_, makefile)| makefile.default_target()).map(Word::new));
            targets.dedup();
        }
        let find = |text: &str, target: &str| {
            let readings = parsed.iter().filter(|(own, _)| std::ptr::eq(own.as_str(), text));
            readings.filter_map(|(_, makefile)| makefile.recipe(target)).reduce(|mut all, other| {
                let known: HashSet<&String> = all.commands.iter().collect();
                let more: Vec<String> =
                    other.commands.into_iter().filter(|line| !known.contains(line)).collect();
                all.commands.extend(more);
                all.needs.extend(other.needs);
                all
            })
        };
        for target in &targets {
            // The default target builds the project, whatever it is called.
            self.run_named(
                if is_default { "build" } else { "" },
                file.is_some_and(|file| file.is_untouched),
                &format!("make {} {:?}", target.text, self.cwd),
                |walk| {
                    walk.run_target(file, target, &[], &find);
                },
            );
        }
    }

    fn run_eager_lines(&mut self, file: &TaskFile, parsed: &[(&String, Makefile)]) {
        self.run_named("build", file.is_untouched, &file.path.to_string_lossy(), |walk| {
            for (_, makefile) in
                parsed.iter().filter(|(_, makefile)| matches!(makefile.choice, Choice::Unknown))
            {
                for line in &makefile.eager {
                    for (start, _) in line.match_indices("$(shell") {
                        let command = split_reference(&line[start + 1..]).0.trim_start_matches("shell");
                        walk.run_child_shell(&Word::new(makefile.expanded(command, "")), &[]);
                    }
                }
            }
        });
    }
}
