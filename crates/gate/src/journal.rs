//! The journal: files of JSON lines that hold each verdict until the desk has it in the record.
//!
//! Every run starts a new segment, so a line torn by a crash is never followed by a good one.

use std::collections::{HashMap, VecDeque};
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use sayso_protocol::journal::{Entry, Fact};
use sayso_protocol::{clock, ids};
use tokio::sync::Notify;

use crate::{files, lock};

const SEGMENT_BYTES: u64 = 1 << 20;
const BATCH_ENTRIES: usize = 500;
/// Some 20,000 verdicts.
const MAX_UNWRITTEN_BYTES: usize = 8 << 20;

pub struct Journal {
    folder: PathBuf,
    run: String,
    started: clock::Millis,
    writer: Mutex<Writer>,
    /// The gate has something new to send up.
    pub grown: Notify,
    /// A person is waiting to see what is new.
    pub wanted: Notify,
}

#[derive(Default)]
struct Writer {
    seq: i64,
    /// The `seq` up to which the desk has everything, also of earlier runs.
    recorded: Option<i64>,
    segment: Option<(PathBuf, File)>,
    segments_begun: u64,
    /// The lines of notes that wait for room on the disk.
    unwritten: VecDeque<Vec<u8>>,
    unwritten_bytes: usize,
}

/// How far each segment has reached the record.
#[derive(Default)]
pub struct Cursor(HashMap<PathBuf, u64>);

pub struct Batch {
    pub entries: Vec<Entry>,
    segment: PathBuf,
    end: u64,
}

impl Cursor {
    pub fn pass(&mut self, batch: Batch) {
        self.0.insert(batch.segment, batch.end);
    }
}

impl Journal {
    pub fn open(folder: PathBuf) -> io::Result<Self> {
        files::create_private_folder(&folder)?;
        let (grown, wanted) = (Notify::new(), Notify::new());
        Ok(Self {
            folder,
            run: ids::new_id()?,
            started: clock::now(),
            writer: Mutex::default(),
            grown,
            wanted,
        })
    }

    /// Once this returns, the entry survives the end of the process. It is not synced.
    pub fn append(&self, call: &str, fact: Fact) -> io::Result<()> {
        self.enter(call, fact, false)
    }

    /// Appends a fact that holds nothing back. If it cannot be written, it waits in memory until it can.
    pub fn note(&self, call: &str, fact: Fact, person_waits: bool) {
        if let Err(error) = self.enter(call, fact, true) {
            tracing::error!("cannot write the journal: {error}");
        }
        if person_waits {
            self.wanted.notify_one();
        }
    }

    fn enter(&self, call: &str, fact: Fact, may_wait: bool) -> io::Result<()> {
        let mut writer = lock(&self.writer);
        writer.seq += 1;
        let entry =
            Entry { run: self.run.clone(), seq: writer.seq, at: clock::now(), call: call.to_owned(), fact };
        let mut line = serde_json::to_vec(&entry)?;
        line.push(b'\n');
        let written = self.catch_up(&mut writer).and_then(|()| self.write(&mut writer, &line));
        if written.is_err() && may_wait && writer.unwritten_bytes < MAX_UNWRITTEN_BYTES {
            writer.unwritten_bytes += line.len();
            writer.unwritten.push_back(line);
        }
        drop(writer);
        written.inspect(|()| self.grown.notify_one())
    }

    fn catch_up(&self, writer: &mut Writer) -> io::Result<()> {
        while let Some(line) = writer.unwritten.front().cloned() {
            self.write(writer, &line)?;
            writer.unwritten.pop_front();
            writer.unwritten_bytes -= line.len();
        }
        Ok(())
    }

    fn write(&self, writer: &mut Writer, line: &[u8]) -> io::Result<()> {
        // Taken out, so that a failed write ends the segment.
        let (path, mut file) = match writer.segment.take().filter(|(_, file)| has_room(file)) {
            Some(segment) => segment,
            None => {
                writer.segments_begun += 1;
                self.new_segment(writer.segments_begun)?
            }
        };
        if let Err(error) = file.write_all(line) {
            // On a full disk, every read that passes would leave another empty file.
            if file.metadata().is_ok_and(|file| file.len() == 0) {
                fs::remove_file(path).ok();
            }
            return Err(error);
        }
        writer.segment = Some((path, file));
        Ok(())
    }

    fn new_segment(&self, number: u64) -> io::Result<(PathBuf, File)> {
        files::create_private_folder(&self.folder)?;
        let path = self.folder.join(format!("{:014}-{}-{number:012}.jsonl", self.started, self.run));
        let file = OpenOptions::new().append(true).create_new(true).mode(0o600).open(&path)?;
        Ok((path, file))
    }

    /// Whether the desk has yet to confirm some entry.
    pub fn is_ahead(&self) -> bool {
        let writer = lock(&self.writer);
        writer.recorded != Some(writer.seq)
    }

    /// The oldest entries past `cursor`. Segments that are finished and recorded are removed.
    pub fn next_batch(&self, cursor: &mut Cursor) -> io::Result<Option<Batch>> {
        let mut writer = lock(&self.writer);
        // While this fails, what was written is still sent, which makes room.
        let written = self.catch_up(&mut writer).ok().map(|()| writer.seq);
        drop(writer);
        let listing: io::Result<Vec<PathBuf>> =
            fs::read_dir(&self.folder)?.map(|file| Ok(file?.path())).collect();
        let mut segments = listing?;
        segments.retain(|path| path.extension().is_some_and(|extension| extension == "jsonl"));
        segments.sort();
        for segment in segments {
            // Asked before reading: a segment that is no longer open cannot grow.
            let is_open = lock(&self.writer).segment.as_ref().is_some_and(|(open, _)| *open == segment);
            let start = cursor.0.get(&segment).copied().unwrap_or(0);
            let (entries, end) = read_entries(&segment, start)?;
            if end > start {
                return Ok(Some(Batch { entries, segment, end }));
            }
            // An earlier run's segments sort after the open one if the clock was set back.
            if !is_open {
                fs::remove_file(&segment)?;
                cursor.0.remove(&segment);
            }
        }
        lock(&self.writer).recorded = written;
        Ok(None)
    }
}

/// A segment that was deleted from under us has no room either.
fn has_room(segment: &File) -> bool {
    segment.metadata().is_ok_and(|file| file.len() < SEGMENT_BYTES && file.nlink() > 0)
}

/// Whole lines from `start` on, and where they end.
fn read_entries(segment: &Path, start: u64) -> io::Result<(Vec<Entry>, u64)> {
    let mut file = BufReader::new(File::open(segment)?);
    file.seek(SeekFrom::Start(start))?;
    let (mut entries, mut end, mut line) = (Vec::new(), start, Vec::new());
    while entries.len() < BATCH_ENTRIES && file.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
        end += line.len() as u64;
        match serde_json::from_slice(&line) {
            Ok(entry) => entries.push(entry),
            Err(error) => tracing::warn!("skipped a damaged line of {}: {error}", segment.display()),
        }
        line.clear();
    }
    Ok((entries, end))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drain(journal: &Journal, cursor: &mut Cursor) -> Vec<String> {
        let mut calls = Vec::new();
        while let Some(batch) = journal.next_batch(cursor).unwrap() {
            calls.extend(batch.entries.iter().map(|entry| entry.call.clone()));
            cursor.pass(batch);
        }
        calls
    }

    #[test]
    fn a_torn_tail_loses_no_whole_entry() {
        let folder = tempfile::tempdir().unwrap();
        let crashed = Journal::open(folder.path().into()).unwrap();
        crashed.append("before", Fact::Delivered).unwrap();
        lock(&crashed.writer).segment.as_mut().unwrap().1.write_all(b"{\"run\":\"x").unwrap();

        let journal =
            Journal { started: crashed.started + 1, ..Journal::open(folder.path().into()).unwrap() };
        journal.append("after", Fact::Delivered).unwrap();
        assert_eq!(drain(&journal, &mut Cursor::default()), ["before", "after"]);
    }

    #[test]
    fn a_note_waits_until_it_can_be_written_and_a_refused_entry_does_not() {
        let parent = tempfile::tempdir().unwrap();
        let folder = parent.path().join("journal");
        let journal = Journal::open(folder.clone()).unwrap();
        fs::remove_dir(&folder).and_then(|()| fs::write(&folder, "in the way")).unwrap();
        journal.note("first", Fact::Delivered, false);
        journal.append("refused", Fact::Delivered).unwrap_err();
        journal.note("second", Fact::Delivered, false);
        fs::remove_file(&folder).unwrap();
        assert_eq!(drain(&journal, &mut Cursor::default()), ["first", "second"]);
    }

    #[test]
    fn a_clock_that_was_set_back_hides_no_entry() {
        let folder = tempfile::tempdir().unwrap();
        let earlier = Journal::open(folder.path().into()).unwrap();
        earlier.append("before", Fact::Delivered).unwrap();
        let journal =
            Journal { started: earlier.started - 1, ..Journal::open(folder.path().into()).unwrap() };
        journal.append("after", Fact::Delivered).unwrap();
        assert_eq!(drain(&journal, &mut Cursor::default()), ["after", "before"]);
    }

    #[test]
    fn entries_come_once_and_in_order_and_recorded_segments_go() {
        let folder = tempfile::tempdir().unwrap();
        let journal = Journal::open(folder.path().into()).unwrap();
        let calls: Vec<String> = (0..3000).map(|number| format!("{number:01000}")).collect();
        let (mut cursor, mut seen) = (Cursor::default(), Vec::new());
        for some in calls.chunks(1300) {
            some.iter().for_each(|call| journal.append(call, Fact::Delivered).unwrap());
            seen.extend(drain(&journal, &mut cursor));
        }
        assert_eq!(seen, calls);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
