//! The README and the pages under `docs/`.

use std::fs;
use std::path::Path;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Page {
    /// From the repository's root.
    pub name: String,
    pub text: String,
}

impl Page {
    pub fn all() -> Vec<Self> {
        let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap();
        let docs = docs.map(|file| format!("docs/{}", file.unwrap().file_name().display()));
        let names =
            docs.filter(|name| name.ends_with(".md")).chain(["README.md", "CHANGELOG.md"].map(Into::into));
        names.map(|name| Self::read(&name)).collect()
    }

    pub fn read(name: &str) -> Self {
        Self { name: name.into(), text: fs::read_to_string(Path::new(ROOT).join(name)).unwrap() }
    }

    /// The lines of all its `sh` blocks.
    pub fn shell_lines(&self) -> Vec<String> {
        let blocks = self.text.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix("sh\n"));
        blocks.collect::<String>().replace("\\\n", "").lines().map(Into::into).collect()
    }
}
