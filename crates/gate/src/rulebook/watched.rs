//! Notices that a file has changed, for the price of one `stat`.

use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use rustix::fs::{Mode, OFlags};
use sayso_engine::policy::is_blank;

/// Longer than the coarsest timestamps of a file system, and than an editor takes to save.
const SETTLING_SECONDS: i64 = 2;
pub const USER_KIBIBYTES: u64 = 4096;

/// What a file holds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Content {
    Missing,
    Blank,
    Text(String),
    /// With a message for a person.
    Unreadable(String),
}

/// Who can write a file decides how far it is trusted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Author {
    User,
    Agent,
}

pub struct Watched {
    path: PathBuf,
    author: Author,
    /// Absent while another change could leave the same stamp.
    stamp: Option<Stamp>,
    content: Option<Content>,
}

#[derive(PartialEq, Eq)]
struct Stamp {
    file: (u64, u64),
    size: u64,
    changed: (i64, i64),
}

impl Watched {
    pub fn new(path: PathBuf, author: Author) -> Self {
        Self { path, author, stamp: None, content: None }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The content, if it is not what this returned last time.
    pub fn changed(&mut self) -> Option<Content> {
        let metadata = match self.author {
            Author::User => fs::metadata(&self.path),
            Author::Agent => fs::symlink_metadata(&self.path),
        };
        let content = match metadata {
            Ok(metadata) if self.stamp == Some(Stamp::of(&metadata)) => return None,
            Ok(metadata) => {
                let is_settled = !is_fresh(&metadata);
                let content = read(&self.path, self.author);
                let was_read = matches!(content, Content::Text(_) | Content::Blank);
                self.stamp = (is_settled && was_read).then(|| Stamp::of(&metadata));
                content
            }
            Err(error) => {
                self.stamp = None;
                failed(&self.path, &error)
            }
        };
        (self.content.as_ref() != Some(&content)).then(|| self.content.insert(content).clone())
    }

    /// As `changed` last saw it.
    pub fn content(&self) -> Option<&Content> {
        self.content.as_ref()
    }

    /// Whether the file was emptied or removed so lately that an editor may be saving it.
    pub fn may_be_saving(&self) -> bool {
        let nearest = self.path.ancestors().find_map(|path| fs::metadata(path).ok());
        nearest.is_some_and(|metadata| is_fresh(&metadata))
    }
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        // Unlike the time of modification, this one cannot be set back.
        let changed = (metadata.ctime(), metadata.ctime_nsec());
        Self { file: (metadata.dev(), metadata.ino()), size: metadata.size(), changed }
    }
}

fn is_fresh(metadata: &Metadata) -> bool {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
    metadata.ctime().saturating_add(SETTLING_SECONDS) >= now.cast_signed()
}

pub fn read(path: &Path, author: Author) -> Content {
    match read_text(path, author) {
        Ok(text) if is_blank(&text) => Content::Blank,
        Ok(text) => Content::Text(text),
        Err(error) => failed(path, &error),
    }
}

fn read_text(path: &Path, author: Author) -> io::Result<String> {
    // Opening a FIFO would block, and an error's quote from a linked file could be a secret.
    let (flags, kibibytes) = match author {
        Author::User => (OFlags::NONBLOCK, USER_KIBIBYTES),
        Author::Agent => (OFlags::NONBLOCK | OFlags::NOFOLLOW, 64),
    };
    let not_plain = || io::Error::other("this must be a plain file");
    let file = match rustix::fs::open(path, flags | OFlags::RDONLY | OFlags::CLOEXEC, Mode::empty()) {
        Err(rustix::io::Errno::LOOP) => return Err(not_plain()),
        opened => File::from(opened?),
    };
    if !file.metadata()?.is_file() {
        return Err(not_plain());
    }
    let mut bytes = Vec::new();
    if file.take(kibibytes * 1024 + 1).read_to_end(&mut bytes)? as u64 > kibibytes * 1024 {
        return Err(io::Error::other(format!("this is larger than {kibibytes} KiB")));
    }
    String::from_utf8(bytes).map_err(|_| io::Error::other("this is not UTF-8; save it as that"))
}

fn failed(path: &Path, error: &io::Error) -> Content {
    match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Content::Missing,
        _ => Content::Unreadable(format!("{}: {error}", path.display())),
    }
}
