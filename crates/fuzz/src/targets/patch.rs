//! Codex's patches.

use sayso_engine::{Action, Outcome};
use serde_json::json;

use crate::scene::{Scene, call};
use crate::seeds::{self, Seeds};

const HEADERS: [&str; 3] = ["*** Add File: ", "*** Update File: ", "*** Delete File: "];

pub fn seeds() -> Seeds {
    seeds::samples("patch")
}

pub fn check(input: &[u8]) {
    let Ok(text) = str::from_utf8(input) else { return };
    let action = Action::patch(text);
    let Action::Patch { files, readable, .. } = &action else { panic!("not a patch") };
    let named =
        text.lines().filter_map(|line| HEADERS.iter().find_map(|start| line.trim().strip_prefix(start)));
    if *readable {
        assert!(named.eq(files.iter().map(|file| &file.path)), "a file was missed");
    }
    // A file that has just what the patch looks for, or else its own lines.
    for file in files {
        let found =
            file.body.lines().filter_map(|line| line.strip_prefix([' ', '-']).or(line.strip_prefix("@@ ")));
        for before in [Vec::from_iter(found), Vec::from_iter(file.body.lines())] {
            let added = file.body.lines().filter(|line| !line.starts_with([' ', '-'])).count();
            let most = before.len() + if *readable { added } else { file.body.lines().count() };
            assert!(file.applied(&before).is_none_or(|after| after.len() <= most));
        }
    }
    let verdict = Scene::default().verdict(&call("apply_patch", action.clone(), json!({ "command": text })));
    assert!(*readable || verdict.outcome != Outcome::Allow);
}
