//! Pins the places that a session is judged against.

use std::path::{Path, PathBuf};

use sayso_engine::Surroundings;
use sayso_protocol::paths::Paths;

use crate::disk::resolve;

const TEMP_FOLDERS: [&str; 2] = ["/tmp", "/var/tmp"];

/// The surroundings of a session that began in `folder`. `temp` is the agent's `TMPDIR`.
pub fn pin(paths: &Paths, folder: &Path, temp: Option<&Path>) -> Surroundings {
    let home = resolve(&paths.home);
    // A TMPDIR that holds the home folder would make everything temporary.
    let own_temp = temp.filter(|temp| temp.is_absolute()).map(resolve).filter(|temp| !home.starts_with(temp));
    let temp: Vec<PathBuf> =
        TEMP_FOLDERS.iter().map(|temp| resolve(Path::new(temp))).chain(own_temp).collect();
    // macOS reports the link by which the program was started, and the hook is beside the program itself.
    let binaries = std::env::current_exe()
        .map(|binary| resolve(&binary))
        .into_iter()
        .flat_map(|binary| ["sayso", "sayso-hook"].map(|name| binary.with_file_name(name)));
    // The user's files may be links into a dotfiles repository.
    let config = [paths.config.clone(), paths.settings(), paths.policy(), paths.catalogue()];
    Surroundings {
        project: project_of(&resolve(folder), &home, &temp),
        agent_folders: Vec::new(),
        sayso_files: binaries.chain(config).map(|path| resolve(&path)).collect(),
        sayso_data: resolve(&paths.data),
        sayso_port: None,
        sayso_process: None,
        home,
        temp,
    }
}

/// The repository that holds `folder`, else `folder` itself; never the home folder or one above it.
fn project_of(folder: &Path, home: &Path, temp: &[PathBuf]) -> Option<PathBuf> {
    let mut candidates = folder
        .ancestors()
        .take_while(|candidate| !home.starts_with(candidate) && !temp.iter().any(|temp| temp == candidate))
        .peekable();
    let nearest = *candidates.peek()?;
    Some(candidates.find(|candidate| candidate.join(".git").exists()).unwrap_or(nearest).to_owned())
}
