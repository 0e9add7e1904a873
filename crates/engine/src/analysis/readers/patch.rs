//! The files that a patch changes: a unified diff, or Codex's `apply_patch`.

use crate::analysis::invocation::Invocation;
use crate::analysis::paths::is_stream;
use crate::analysis::word::Word;
use crate::analysis::{PATH_COST, Walk};
use crate::{Change, PatchedFile, Reason, folded};

const CHANGED: [&str; 5] = ["*** Add File: ", "*** Update File: ", "*** Move to: ", "rename to ", "copy to "];

impl Walk<'_> {
    pub(in crate::analysis) fn patch_files(&mut self, files: &[PatchedFile], readable: bool) {
        if !readable {
            self.note(Reason::Unreadable);
        }
        for file in files.iter().filter(|file| file.change == Change::Add || file.moved_to.is_some()) {
            let path = self.patched(Word::literal(&file.path));
            match &file.moved_to {
                Some(target) if self.spend(PATH_COST) => {
                    self.guard_replaced(&path, &self.patched(Word::literal(target)))
                }
                _ => self.guard_database(&path),
            }
        }
        // What is moved is not lost, but either name may be guarded.
        for (change, path) in files.iter().flat_map(|file| file.paths().map(|path| (file.change, path))) {
            if !self.spend(PATH_COST) {
                return;
            }
            let path = self.patched(Word::literal(path));
            if change == Change::Delete { self.delete(&path) } else { self.write(&path) }
        }
    }

    /// The file that Codex takes a patch's path for.
    fn patched(&self, path: Word) -> Word {
        let text = path.text.replace(['\t', '\r'], "");
        match self.cwd.as_deref().filter(|_| !path.is_open() && text.split('/').any(|step| step == "..")) {
            Some(cwd) => path.with(folded(cwd, &text).to_string_lossy().as_ref()),
            None => path.with(&text),
        }
    }

    pub(super) fn patch(&mut self, call: &Invocation) {
        if call.has("--dry-run --check --stat --numstat") {
            return;
        }
        // With no file to apply again, as in `git diff | git apply -R`, the changes are gone.
        let is_piped = !call.has("-i") && self.input_file.is_none() && self.input != Word::terminal();
        if call.has("-R --reverse")
            && !call.has("--cached")
            && (is_piped || call.values("-i").chain(&call.operands).any(is_stream))
        {
            self.note(Reason::LoseWork);
        }
        if self.input.origin.committed && !call.has("--cached") {
            self.note(Reason::LoseWork);
        }
        let is_codex = call.path[0] == "apply_patch";
        let files = call.values("-i").chain(call.operands.iter().skip(usize::from(call.path[0] == "patch")));
        let mut patches: Vec<Word> = files.cloned().collect();
        if !is_codex {
            let paths: Vec<_> = patches.iter().filter_map(|file| self.real_path(file)).collect();
            patches = paths.iter().flat_map(|file| self.versions(file)).collect();
        }
        if patches.is_empty() {
            patches = match self.input_file.clone() {
                Some(file) => self.versions(&file),
                None => vec![self.input.clone()],
            };
        }
        if is_codex && (patches.is_empty() || patches.iter().any(Word::is_open)) {
            self.note(Reason::UnknownPath);
        }
        let strip: u8 = call.values("-p").last().and_then(|count| count.text.parse().ok()).unwrap_or(1);
        for patch in &patches {
            let mut previous = "";
            for line in patch.text.lines().map(|line| if is_codex { line.trim() } else { line }) {
                if let Some(path) = line.strip_prefix("*** Delete File: ") {
                    self.delete(&self.patched(Word::new(path)));
                } else if let Some(path) = CHANGED.iter().find_map(|start| line.strip_prefix(start)) {
                    self.write(&if is_codex { self.patched(Word::new(path)) } else { Word::new(path) });
                } else if let Some(both) = previous.strip_prefix("--- ").zip(line.strip_prefix("+++ ")) {
                    for side in
                        <[&str; 2]>::from(both).into_iter().filter(|side| !side.starts_with("/dev/null"))
                    {
                        let path = side.split('\t').next().unwrap_or_default().trim_matches('"');
                        self.write(&Word::new(
                            path.splitn(usize::from(strip) + 1, '/').last().unwrap_or_default(),
                        ));
                    }
                }
                previous = line;
            }
        }
    }
}
