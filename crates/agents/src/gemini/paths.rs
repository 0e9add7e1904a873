//! Gemini mends the paths that its model writes, after the hook has seen them.

use std::collections::VecDeque;
use std::fs;
use std::path::Path;

use percent_encoding::percent_decode_str;
use sayso_engine::folded;

/// Gemini itself gives up after 50, but skips what git ignores.
const MAX_FOLDERS: usize = 300;

/// Each file that Gemini may take `path` for: it drops a leading `@`, decodes `%2E` and folds `..`.
pub fn readings(path: &str, root: &Path) -> Vec<String> {
    let path = path.replace('\0', "");
    let unmarked = path.strip_prefix('@').map(|rest| rest.trim_start_matches(['/', '\\']));
    let fold = |path: &str| match path.split('/').any(|step| step == "..") {
        true => folded(root, path).to_string_lossy().into_owned(),
        false => path.to_owned(),
    };
    let mut readings = Vec::new();
    for written in [path.as_str()].into_iter().chain(unmarked).chain(path.strip_prefix("file://")).map(fold) {
        let decoded = fold(&percent_decode_str(&written).decode_utf8_lossy());
        for reading in [written, decoded] {
            if !readings.contains(&reading) {
                readings.push(reading);
            }
        }
    }
    readings
}

/// Whether `replace` might edit another file than `path`. If that is missing, it searches for the name.
pub fn may_be_found_elsewhere(path: &str, root: &Path) -> bool {
    let is_there = |reading: &String| root.join(reading).exists();
    let Some(name) = Path::new(path.trim_start_matches('@')).file_name() else { return false };
    if path.starts_with('/') || readings(path, root).iter().any(is_there) {
        return false;
    }
    let mut folders = VecDeque::from([root.to_owned()]);
    for _ in 0..MAX_FOLDERS {
        let Some(folder) = folders.pop_front() else { return false };
        if folder.join(name).exists() {
            return true;
        }
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let below = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        folders.extend(below.filter(|entry| entry.file_name() != ".git").map(|entry| entry.path()));
    }
    true
}
