//! Each file of a patch, as a line diff against the disk.

use sayso_engine::{Change, PatchedFile, folded};

use super::diff::{Target, is_crlf};
use super::{Finding, Scene, stake};

pub fn patch(scene: &Scene, files: &[PatchedFile]) -> Vec<Finding> {
    let place = |path| folded(&scene.call.cwd, path);
    let mut named: Vec<_> = files.iter().flat_map(PatchedFile::paths).map(place).collect();
    named.sort_unstable();
    // A second change to one file starts from the first, and not from the disk.
    let has_repeats = named.windows(2).any(|pair| pair[0] == pair[1]);
    let found = |file| (!has_repeats && !scene.is_late()).then(|| one_file(scene, file))?;
    files.iter().map(|file| found(file).unwrap_or_default()).collect()
}

fn one_file(scene: &Scene, file: &PatchedFile) -> Option<Finding> {
    let read = |path| Target::read(scene, folded(&scene.call.cwd, path).to_str()?);
    let target = read(&file.path)?;
    let before = target.text.as_deref().or((file.change == Change::Add).then_some(""))?;
    // A diff of the file that moves would hide the loss of one in its way.
    if let Some(destination) = &file.moved_to {
        read(destination)?.text.is_none().then_some(())?;
    }
    let ending = if file.change == Change::Update && is_crlf(before) { "\r\n" } else { "\n" };
    let lines: Vec<&str> = before.split_terminator(ending).collect();
    let after: String = file.applied(&lines)?.into_iter().flat_map(|line| [line, ending]).collect();
    // An update says itself what it removes, so changes elsewhere in the file leave it the same.
    let lost = (file.change != Change::Update).then_some(before);
    target.becomes(&after, stake((&target.path, lost)))
}
