//! Programs that copy, move, link and pack files.

use crate::Reason;
use crate::analysis::Walk;
use crate::analysis::invocation::Invocation;
use crate::analysis::paths::{Place, Spot, is_stream};
use crate::analysis::word::{Word, base_name, is_glob};
use crate::catalogue::Reader;
use crate::wildcard::listed;

/// `host:path`, as scp, rsync and tar take it.
fn is_remote(word: &Word) -> bool {
    word.text.split('/').next().is_some_and(|start| start.contains(':'))
}

fn inside(folder: &Word, source: &Word) -> Word {
    folder.with(format!("{}/{}", folder.text.trim_end_matches('/'), base_name(&source.text)))
}

impl Walk<'_> {
    /// `cp`, `install`, `mv` and `ln`.
    pub(super) fn copy(&mut self, kind: Reader, call: &Invocation) {
        let here = Word::new(".");
        let (destination, sources) = match (call.values("-t").last(), call.operands.split_last()) {
            (Some(folder), _) => (folder, call.operands.as_slice()),
            (None, Some((_, []))) if kind == Reader::Link => (&here, call.operands.as_slice()),
            (None, Some(split)) => split,
            (None, None) => return,
        };
        let is_folder = call.has("-t")
            || sources.len() > 1
            || destination.text.ends_with('/')
            || self.real_path(destination).is_some_and(|path| self.is_folder(&path));
        let matched: Vec<Word> = sources.iter().flat_map(|source| self.matched(source)).collect();
        for source in &matched {
            let replaces =
                call.has("-T") || kind == Reader::Link && call.has("-n") && !destination.text.ends_with('/');
            let target =
                if is_folder && !replaces { inside(destination, source) } else { destination.clone() };
            let spares =
                if kind == Reader::Link { !call.has("-f --force") } else { call.has("-n --no-clobber") };
            if !spares {
                self.guard_replaced(source, &target);
            }
            if kind != Reader::Link {
                self.changes.saved.extend(self.real_path(source));
            }
            match kind {
                Reader::Link => self.link(source, &target, call.has("-s")),
                Reader::Move => self.move_to(source, &target),
                _ => self.copy_to(source, &target, call.has("-r -R -a")),
            }
        }
        if sources.is_empty() {
            self.write(destination);
        }
    }

    /// The paths that a pattern matches, or else the word itself.
    fn matched(&mut self, word: &Word) -> Vec<Word> {
        let spots = word.text.contains(is_glob).then(|| self.spots(word)).flatten().unwrap_or_default();
        let matches: Vec<Word> = spots.iter().skip(1).map(|spot| Word::path(&spot.written)).collect();
        if matches.is_empty() { vec![word.clone()] } else { matches }
    }

    fn copy_to(&mut self, source: &Word, target: &Word, recursive: bool) {
        let content = self.content(source);
        if recursive {
            self.guard_merged(source, target);
            self.read_tree(source);
            self.write_tree(target);
        } else {
            self.read(source);
        }
        self.write_content(target, Some(&content));
        // What a folder holds arrives under names of its own.
        let folder = self.real_path(source).filter(|_| recursive);
        for name in folder.and_then(|folder| self.facts.names(&folder)).unwrap_or_default() {
            if name.starts_with('.')
                && self.real_path(target).is_some_and(|path| self.place(&path) != Place::Temp)
            {
                self.write_content(&inside(target, &Word::literal(&name)), None);
            }
        }
    }

    fn move_to(&mut self, source: &Word, target: &Word) {
        let content = self.content(source);
        self.change_entry(source, true);
        if is_stream(target) {
            self.delete(source);
        }
        self.change_entry(target, false);
        self.write_content(target, Some(&content));
        let (Some(sources), Some(to)) = (self.spots(source), self.real_path(target)) else { return };
        for from in sources.into_iter().map(|spot| self.resolve_entry(&spot.written)).collect::<Vec<_>>() {
            // Temp folders are emptied without asking, so nothing must lose its only copy to one.
            let leaves = self.place(&from) != Place::Temp && self.place(&to) == Place::Temp;
            let may_be_folder = self.is_folder(&from) || !self.exists(&from) && from.extension().is_none();
            let is_outside = self.place(&from) != Place::Project;
            if leaves && (may_be_folder || is_outside) || self.root_of(&from) == Some(&from) {
                self.delete(&Word::path(&from));
            }
            self.changes.moves.push((to.clone(), from));
        }
    }

    /// Changes a path itself, even if it is a link. `with_contents` if what is below it changes too.
    fn change_entry(&mut self, word: &Word, with_contents: bool) {
        let Some(spots) = self.spots(word) else { return self.write_unknown(word) };
        for spot in spots.into_iter().filter(|_| !is_stream(word)) {
            let entry = Spot { real: self.resolve_entry(&spot.written), ..spot };
            let holds_sayso = with_contents && self.holds_sayso(&entry.real);
            self.note_path(
                if holds_sayso { Reason::TouchesSayso } else { self.write_reason(&entry) },
                &entry.real,
            );
        }
    }

    fn link(&mut self, source: &Word, target: &Word, symbolic: bool) {
        self.change_entry(target, false);
        let Some(link) = self.absolute(target).map(|path| self.resolve_entry(&path)) else { return };
        let from_link = link.parent().filter(|_| symbolic && !source.text.starts_with(['/', '~']));
        let source = from_link
            .map_or(source.clone(), |folder| source.with(format!("{}/{}", folder.display(), source.text)));
        // Nothing on the disk will show that a hard link is the same file.
        if !symbolic {
            self.write_content(&source, None);
        }
        match self.real_path(&source) {
            Some(real) => {
                self.note_path(self.read_reason(&Spot::resolved(&real)), &real);
                self.changes.links.insert(link, real);
            }
            None => self.note_on(Reason::UnknownUntilRun, &source.text),
        }
    }

    /// `chmod`, `chown` and their like: a mode or an owner, then paths.
    pub(super) fn chmod(&mut self, call: &Invocation) {
        let mode_is_flag =
            call.flags.iter().any(|given| given.flag.is_named("-x")) || call.has("--reference");
        let (mode, paths) = call.operands.split_at(usize::from(!mode_is_flag).min(call.operands.len()));
        let sets_id =
            |mode: &Word| mode.text.contains('s') || mode.text.len() == 4 && listed("2* 4* 6*", &mode.text);
        if call.path[0] == "chmod"
            && mode.iter().any(|mode| sets_id(mode) || call.has("-R") && listed("*777 000", &mode.text))
        {
            self.note(Reason::ChangeSystem);
        }
        for path in paths {
            self.write_content(path, None);
            self.change_entry(path, call.has("-R"));
            if let Some(folder) = self.real_path(path).filter(|folder| self.holds_sayso(folder)) {
                self.note_path(Reason::GovernsAgent, &folder);
            }
        }
    }

    pub(super) fn dd(&mut self, call: &Invocation) {
        for word in &call.operands {
            match word.text.split_once('=') {
                Some(("if", file)) => self.read(&word.with(file)),
                Some(("of", file)) => {
                    self.guard_replaced(&Word::default(), &word.with(file));
                    self.write(&word.with(file));
                }
                Some((key, _)) if listed("bs ibs obs count skip seek conv status iflag oflag", key) => {}
                _ => self.note_on(Reason::UnknownFlag, &word.text),
            }
        }
    }

    /// `rsync` and `scp`.
    pub(super) fn rsync(&mut self, call: &Invocation) {
        let Some((destination, sources)) = call.operands.split_last() else { return };
        let is_dry = call.has("--dry-run");
        if is_remote(destination) {
            self.note_on(
                if is_dry || sources.is_empty() { Reason::FetchUrl } else { Reason::SendData },
                &destination.text,
            );
        }
        for source in sources {
            // A trailing slash copies what is in a folder, not the folder.
            let into_folder = destination.text.ends_with('/')
                || self.real_path(destination).is_some_and(|path| self.is_folder(&path));
            let target = if into_folder && !source.text.ends_with('/') {
                inside(destination, source)
            } else {
                destination.clone()
            };
            if call.has("--del*") && !is_dry && !is_remote(destination) {
                self.delete(&target);
            }
            if is_remote(source) {
                self.note_on(Reason::FetchUrl, &source.text);
                self.suspect(&source.with(source.text.split_once(':').map_or("", |(_, path)| path)));
                self.write_content(&target, Some(&Word::download()));
            } else if is_dry || is_remote(destination) {
                self.list(source);
            } else {
                self.guard_replaced(source, &target);
                self.copy_to(source, &target, true);
            }
            if call.has("--remove-source-files") && !is_dry {
                self.delete(source);
            }
        }
    }

    /// `unzip`, which replaces nothing unasked without `-o`, and `jar xf`.
    pub(super) fn unzip(&mut self, call: &Invocation) {
        let replaces = call.path[0] == "jar" || call.has("-o") && !call.has("-l -t -v -p -Z");
        if let Some(archive) = call.operands.first().filter(|_| replaces) {
            let folder = call.values("-d").last().cloned().unwrap_or_else(|| Word::new("."));
            self.guard_unpacked(&folder, &self.content(archive));
        }
    }

    pub(super) fn tar(&mut self, call: &Invocation) {
        // The old form has no dash before its first flags.
        if let Some((first, rest)) =
            call.arguments().split_first().filter(|(first, _)| !first.text.starts_with('-'))
        {
            let mut words = vec![Word::new("tar")];
            let mut rest = rest.iter().cloned();
            for letter in first.text.chars() {
                words.push(Word::new(format!("-{letter}")));
                words.extend("fCTXb".contains(letter).then(|| rest.next()).flatten());
            }
            words.extend(rest);
            return self.run_within(&words);
        }
        let archive = call.values("-f").last().cloned().unwrap_or_else(|| Word::new("/dev/stdout"));
        let archive = if archive.text == "-" { Word::new("/dev/stdout") } else { archive };
        if is_remote(&archive) {
            self.note_on(Reason::SendData, &archive.text);
        }
        let here = Word::new(".");
        let folders: Vec<&Word> = call.values("-C").collect();
        if folders.len() > 1 {
            self.note_on(Reason::UnknownFlag, "-C");
        }
        let folder = folders.last().copied().unwrap_or(&here);
        if call.has("-c -r -u") {
            self.write(&archive);
            self.cwd = self.real_path(folder);
            for member in &call.operands {
                self.read_tree(member);
                if call.has("--remove-files") {
                    self.delete(member);
                }
            }
            return;
        }
        self.read(&archive);
        if call.has("-x") {
            call.operands.iter().for_each(|member| self.suspect(member));
        }
        if call.has("-x") && !call.has("-O") {
            let content = self.content(&archive).or(&self.input);
            if !call.has("-k") {
                self.guard_unpacked(folder, &content);
            }
            self.write_tree(folder);
            if content.origin.downloaded {
                self.changes.downloads.extend(self.real_path(folder));
            }
        }
    }
}
