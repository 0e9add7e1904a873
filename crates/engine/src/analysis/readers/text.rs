//! Programs whose output can be known, so that later commands can be judged by it.

use crate::analysis::Walk;
use crate::analysis::invocation::Invocation;
use crate::analysis::word::{ANY, DEEP, NAME, STAR, Word, base_name, is_glob, past_dashes};
use crate::wildcard::listed;

const MAX_PRINTED: usize = 1 << 20;

pub fn echo(arguments: &[Word]) -> Word {
    let is_option = |word: &&Word| {
        word.text
            .strip_prefix('-')
            .is_some_and(|letters| !letters.is_empty() && letters.chars().all(|l| "neE".contains(l)))
    };
    let (options, words) = arguments.split_at(arguments.iter().take_while(is_option).count());
    let mut printed = Word::join(words, ' ');
    printed.text.extend(options.iter().all(|option| !option.text.contains('n')).then_some('\n'));
    // Shells disagree on whether `echo` reads escapes, and on a lone dash.
    if printed.text.contains('\\') || printed.text.starts_with("- ") {
        printed.text = format!("{ANY}\n{}", printed.text.replace("\\n", "\n"));
    }
    printed
}

pub fn printf(arguments: &[Word]) -> Word {
    let arguments = past_dashes(arguments);
    let Some((format, mut values)) = arguments.split_first() else { return Word::default() };
    let unknown = || Word::join(arguments, ' ').with(ANY);
    let mut printed = format.with("");
    loop {
        let (before, mut letters) = (values.len(), format.text.chars());
        while let Some(letter) = letters.next() {
            match (letter, matches!(letter, '%' | '\\').then(|| letters.next()).flatten()) {
                ('%', Some('s' | 'd')) => printed.push(values.split_off_first().unwrap_or(&Word::default())),
                ('%', Some('%')) | ('\\', Some('\\')) => printed.text.push(letter),
                ('\\', Some('n')) => printed.text.push('\n'),
                ('\\', Some('t')) => printed.text.push('\t'),
                ('%' | '\\', _) => return unknown(),
                _ => printed.text.push(letter),
            }
        }
        if printed.text.len() > MAX_PRINTED {
            return unknown();
        } else if values.is_empty() || values.len() == before {
            return printed;
        }
    }
}

pub fn basename(call: &Invocation) -> Option<Word> {
    let path = call.operands.first().filter(|_| call.flags.is_empty())?;
    let name = base_name(&path.text);
    let name = call.operands.get(1).and_then(|suffix| name.strip_suffix(&suffix.text)).unwrap_or(name);
    Some(path.with(name.replace(is_glob, &NAME.to_string())))
}

pub fn dirname(call: &Invocation) -> Option<Word> {
    let [path] = call.operands.as_slice() else { return None };
    let folder = match path.text.trim_end_matches('/').rsplit_once('/') {
        _ if path.is_open() => return None,
        Some(("", _)) => "/",
        Some((folder, _)) => folder,
        None if path.text.starts_with('/') => "/",
        None => ".",
    };
    Some(path.with(folder))
}

impl Walk<'_> {
    /// Known for one folder, and for patterns that match only files.
    pub(super) fn ls(&self, call: &Invocation) -> Option<Word> {
        // A missing path that is named like a folder stands for one.
        let is_folder = |word: &Word| {
            word.known()
                .and(self.real_path(word))
                .is_some_and(|path| self.is_folder(&path) || !self.exists(&path) && !word.text.contains('.'))
        };
        let only_orders = call.flags.iter().all(|given| listed("-1 -t -r -S -d", &given.name));
        let is_files = |word: &Word| {
            word.text.contains(is_glob)
                && (call.has("-d")
                    || listed("*?.*", &base_name(&word.text).replace(is_glob, "?"))
                        && !word.text.ends_with(is_glob))
        };
        match call.operands.as_slice() {
            [] | [_] if only_orders && !call.has("-d") && call.operands.iter().all(is_folder) => {
                Some(Word::new(format!("./{STAR}")))
            }
            [_, ..] if only_orders && call.operands.iter().all(is_files) => {
                Some(Word::join(&call.operands, '\n'))
            }
            _ => None,
        }
    }

    /// Known for the line numbers that `grep -n` puts first.
    pub(super) fn cut(&self, call: &Invocation) -> Option<Word> {
        let is_given = |flag, value| call.values(flag).map(|word| word.text.as_str()).eq([value]);
        let takes_number =
            call.operands.is_empty() && call.flags.len() == 2 && is_given("-d", ":") && is_given("-f", "1");
        (takes_number && self.input.text == format!("{NAME}:{ANY}")).then(|| self.input.with(NAME))
    }

    pub(super) fn cat(&self, call: &Invocation) -> Option<Word> {
        match call.operands.as_slice() {
            _ if !call.flags.is_empty() => None,
            [] => Some(self.input.clone()),
            [file] if !file.origin.downloaded && !self.input.origin.downloaded => Some(self.content(file)),
            _ => None,
        }
    }

    pub(super) fn tee(&mut self, call: &Invocation) -> Word {
        let content = if call.has("-a") { self.input.with(ANY) } else { self.input.clone() };
        for file in &call.operands {
            if let Some(path) = self.real_path(file).filter(|_| !call.has("-a")) {
                self.guard_database(file);
                self.guard_content(&path, &content);
            }
            self.write_content(file, Some(&content));
        }
        self.input.clone()
    }

    pub(super) fn realpath(&self, call: &Invocation) -> Option<Word> {
        let [path] = call.operands.as_slice() else { return None };
        let resolves = if call.path[0] == "readlink" { call.has("-f -e -m") } else { call.flags.is_empty() };
        self.real_path(path).filter(|_| resolves && !path.text.contains(DEEP)).map(|real| Word::path(&real))
    }

    pub(super) fn mktemp(&mut self, call: &Invocation) -> Word {
        let temp = self.shell.value_of("TMPDIR").or_else(|| self.temp_folder().map(Word::path));
        let template = call.operands.first();
        let folder = match call.values("-p --tmpdir").last() {
            Some(folder) => Some(folder.clone()),
            None if template.is_none() || call.has("-t --tmpdir") => Some(temp.unwrap_or_else(Word::unknown)),
            None => None,
        };
        // The number tells this file from the others that the call makes.
        let unique = format!("{NAME}{}", self.found.parts.len());
        let name = template.map_or("tmp.XXX", |template| &template.text);
        let name = match name.rsplit_once("XXX") {
            Some((start, end)) => format!("{}{unique}{end}", start.trim_end_matches('X')),
            None => format!("{name}.{unique}"),
        };
        let suffix = call.values("--suffix").last().map_or("", |suffix| &suffix.text);
        let path =
            Word::new(folder.map_or(String::new(), |folder| format!("{}/", folder.text)) + &name + suffix);
        self.write_content(&path, None);
        if call.has("-d") {
            self.changes.folders.extend(self.real_path(&path));
        }
        path
    }

    pub(super) fn mkdir(&mut self, call: &Invocation) {
        for word in &call.operands {
            self.write_content(word, None);
            // A path that holds a file stays one, and `cd` to it fails.
            let is_new =
                |folder: &std::path::PathBuf| self.facts.kind(folder).is_none() && !self.changes.made(folder);
            let has_parent = |folder: &std::path::PathBuf| {
                call.has("-p") || folder.parent().is_some_and(|parent| self.is_folder(parent))
            };
            let made = self.real_path(word).filter(is_new).filter(has_parent);
            self.changes.folders.extend(made);
        }
    }
}
