//! Compares a file with what git has stored, by hashing it as git would with no filter.

use std::fs::File;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Instant;

use rustix::fs::{Mode, OFlags};
use sha1::{Digest, Sha1};
use sha2::Sha256;

const SHA1_DIGITS: usize = 40;

/// Whether `file` has exactly the bytes of the blob named `hash`. None if it cannot be read by `deadline`.
pub fn file_is(file: &Path, hash: &str, deadline: Instant) -> Option<bool> {
    // It may have become a link or a FIFO since it was looked at.
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(file, flags, Mode::empty()).ok()?);
    let size = file.metadata().ok().filter(|found| found.is_file())?.len();
    is_blob(file, size, hash, deadline)
}

/// Git stores a symbolic link as a blob of its target.
pub fn link_is(link: &Path, hash: &str, deadline: Instant) -> Option<bool> {
    let target = link.read_link().ok()?;
    let target = target.as_os_str().as_bytes();
    is_blob(target, target.len() as u64, hash, deadline)
}

fn is_blob(content: impl Read, size: u64, hash: &str, deadline: Instant) -> Option<bool> {
    let header = format!("blob {size}\0");
    let blob = header.as_bytes().chain(content);
    let found = match hash.len() {
        SHA1_DIGITS => digest::<Sha1>(blob, deadline),
        _ => digest::<Sha256>(blob, deadline),
    };
    Some(found? == hash)
}

fn digest<Hasher: Digest>(mut bytes: impl Read, deadline: Instant) -> Option<String> {
    let (mut hasher, mut piece) = (Hasher::new(), [0; 16 << 10]);
    while Instant::now() < deadline {
        match bytes.read(&mut piece).ok()? {
            0 => return Some(hex::encode(hasher.finalize())),
            length => hasher.update(&piece[..length]),
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::disk::git;

    #[test]
    fn agrees_with_git_in_both_formats() {
        let later = Instant::now() + Duration::from_secs(600);
        for (format, content) in [("sha1", ""), ("sha1", "a\r\n"), ("sha256", "b")] {
            let folder = tempfile::tempdir().unwrap();
            let (file, link) = (folder.path().join("file"), folder.path().join("link"));
            std::fs::write(&file, content.repeat(20_000)).unwrap();
            std::os::unix::fs::symlink("file", &link).unwrap();
            let git = |words: &[&str]| git::command(folder.path()).args(words).output().unwrap().stdout;
            git(&["init", "--object-format", format]);
            git(&["add", "."]);
            let [of_file, of_link] =
                [":file", ":link"].map(|name| String::from_utf8(git(&["rev-parse", name])).unwrap());

            assert_eq!(file_is(&file, of_file.trim(), later), Some(true));
            assert_eq!(file_is(&file, of_link.trim(), later), Some(false));
            assert_eq!(link_is(&link, of_link.trim(), later), Some(true));
            assert_eq!(file_is(&link, of_file.trim(), later), None);
            assert_eq!(file_is(&file, of_file.trim(), Instant::now()), None);
        }
    }
}
