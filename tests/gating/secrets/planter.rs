//! Makes secrets, and finds them again.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::access::everything;

/// Every secret starts so, and goes on with its number.
const MARK: &str = "ZQ7XV9";

/// Made at run time, so that no scanner takes this project's files for a leak.
#[derive(Default)]
pub struct Planter {
    /// For each secret, what stood before it.
    planted: RefCell<Vec<String>>,
    leaks: RefCell<BTreeSet<String>>,
}

impl Planter {
    /// Puts a new secret in place of each `§`.
    pub fn plant(&self, shape: &str) -> String {
        let (shape, mut planted) = (shape.replace('¶', "KEY"), self.planted.borrow_mut());
        let mut pieces = shape.split('§');
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let secret = format!("{MARK}{:04}K3WM8R", planted.len());
            planted.push(text[text.floor_char_boundary(text.len().saturating_sub(50))..].to_owned());
            text = text + &secret + piece;
        }
        text
    }

    /// In any letter case.
    pub fn search(&self, place: &str, bytes: &[u8]) {
        let starts = bytes.iter().enumerate().filter(|(_, byte)| matches!(byte, b'Z' | b'z'));
        for rest in starts.filter_map(|(at, _)| bytes.get(at..at + MARK.len() + 4)) {
            let (mark, number) = rest.split_at(MARK.len());
            if mark.eq_ignore_ascii_case(MARK.as_bytes()) {
                let number = String::from_utf8_lossy(number).parse().unwrap_or(usize::MAX);
                self.leaks
                    .borrow_mut()
                    .insert(format!("{place}: after {:?}", self.planted.borrow().get(number)));
            }
        }
    }

    pub fn search_files(&self, folder: &Path) {
        assert!(folder.exists(), "{}", folder.display());
        for file in everything(folder).iter().filter(|file| file.is_file()) {
            self.search(&file.file_name().unwrap().to_string_lossy(), &fs::read(file).unwrap_or_default());
        }
    }

    #[track_caller]
    pub fn found_none(self) {
        assert!(self.leaks.borrow().is_empty(), "{}", Vec::from_iter(self.leaks.take()).join("\n"));
        // The search does find what is there.
        self.search("a check", self.plant("§").to_lowercase().as_bytes());
        assert_eq!(self.leaks.take().len(), 1);
    }
}
