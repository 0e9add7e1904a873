//! One file of any known format, as a stream of what happened.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::listed::Listed;
use super::{Damaged, Past, Reader};
use crate::AGENTS;

/// A longer line counts as damaged. Lines with pictures in them reach a few megabytes.
pub const MAX_LINE_BYTES: u64 = 32 << 20;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub struct Transcript {
    path: PathBuf,
    file: BufReader<File>,
    line: Vec<u8>,
    /// Chosen at the first row that some format knows for its own.
    reader: Option<Box<dyn Reader>>,
    /// Last first.
    happened: Vec<Past>,
    /// It is a plain list of calls, which may hold many sessions.
    pub is_list: bool,
    pub damaged_lines: u64,
    pub bytes_read: u64,
}

impl Transcript {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self {
            path: path.to_owned(),
            file: BufReader::with_capacity(64 << 10, File::open(path)?),
            line: Vec::new(),
            reader: None,
            happened: Vec::new(),
            is_list: false,
            damaged_lines: 0,
            bytes_read: 0,
        })
    }

    /// Whether any line so far was of a known format.
    pub fn is_recognised(&self) -> bool {
        self.reader.is_some()
    }

    /// `None` at the end of the file.
    pub fn read(&mut self) -> io::Result<Option<Past>> {
        let mut has_more = true;
        while self.happened.is_empty() && has_more {
            has_more = self.read_line()?;
            self.happened.reverse();
        }
        Ok(self.happened.pop())
    }

    fn read_line(&mut self) -> io::Result<bool> {
        self.line.clear();
        let length = (&mut self.file).take(MAX_LINE_BYTES).read_until(b'\n', &mut self.line)? as u64;
        self.bytes_read += length;
        if length == 0 {
            self.reader.iter_mut().for_each(|reader| reader.finish(&mut self.happened));
        } else if length == MAX_LINE_BYTES && !self.line.ends_with(b"\n") {
            self.bytes_read += self.file.skip_until(b'\n')? as u64;
            self.damaged_lines += 1;
        } else {
            self.damaged_lines += u64::from(self.take_line().is_err());
        }
        Ok(length > 0)
    }

    fn take_line(&mut self) -> Result<(), Damaged> {
        let line = self.line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&self.line).trim_ascii();
        if line.is_empty() {
            return Ok(());
        }
        sayso_engine::weight::check(line).map_err(|_| Damaged)?;
        if self.reader.is_none() {
            let row: Value = serde_json::from_slice(line).ok().filter(Value::is_object).ok_or(Damaged)?;
            let mut histories = AGENTS.iter().filter_map(|agent| agent.history());
            self.is_list = Listed::recognises(&row);
            self.reader = match self.is_list {
                true => Some(Box::new(Listed::default())),
                false => histories
                    .find(|history| history.recognises(&row))
                    .map(|history| history.reader(&self.path)),
            };
        }
        self.reader.as_mut().map_or(Ok(()), |reader| reader.read(line, &mut self.happened))
    }
}
