//! The lines of one file, plain or compressed.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::rc::Rc;

use flate2::read::MultiGzDecoder;

use crate::limits;

/// No hook would have taken a longer command, so a longer line is skipped without being held.
pub(in crate::cli) const LONGEST_LINE: usize = limits::PAYLOAD_BYTES;
const BLOCK_BYTES: usize = 64 << 10;
const GZIP_MARK: [u8; 2] = [0x1F, 0x8B];
const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

pub(in crate::cli) struct Lines {
    reader: BufReader<Box<dyn Read>>,
    /// Where other lines end in LF, a lone CR is part of a command, as in `sed 's/^M//'`.
    ends_at_cr: bool,
    /// The number of the last line that was read.
    pub number: u64,
    file_bytes: Rc<Cell<u64>>,
}

impl Lines {
    /// Opens `file`, or standard input for `-`.
    pub(in crate::cli) fn open(file: &str) -> io::Result<Self> {
        let source: Box<dyn Read> = match file {
            "-" => Box::new(io::stdin().lock()),
            _ => Box::new(File::open(file)?),
        };
        let file_bytes = Rc::default();
        let (mut start, mut reader) = peek(Counted(source, Rc::clone(&file_bytes)))?;
        if start.starts_with(&GZIP_MARK) {
            (start, reader) = peek(MultiGzDecoder::new(reader))?;
        }
        if let [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] = start[..] {
            return Err(io::Error::other("it is saved as UTF-16; save it as UTF-8"));
        }
        let pairs = memchr::memmem::find_iter(&start, b"\r\n").count();
        let count = |byte| memchr::memchr_iter(byte, &start).count();
        Ok(Self {
            ends_at_cr: count(b'\r') - pairs > count(b'\n'),
            reader: BufReader::with_capacity(BLOCK_BYTES, reader),
            number: 0,
            file_bytes,
        })
    }

    /// Puts the next line into `line`, without its ending and cut off soon after it is too long.
    /// Was there one?
    pub(in crate::cli) fn read(&mut self, line: &mut Vec<u8>) -> io::Result<bool> {
        line.clear();
        let other_ending = if self.ends_at_cr { b'\r' } else { b'\n' };
        let ending = loop {
            let block = self.reader.fill_buf()?;
            let end = memchr::memchr2(b'\n', other_ending, block);
            let (length, ending) = (end.unwrap_or(block.len()), end.map(|end| block[end]));
            if line.len() <= LONGEST_LINE + BYTE_ORDER_MARK.len() + 1 {
                line.extend_from_slice(&block[..length]);
            }
            self.reader.consume(length + usize::from(end.is_some()));
            if end.is_some() || length == 0 {
                break ending;
            }
        };
        match ending {
            None if line.is_empty() => return Ok(false),
            Some(b'\r') if self.reader.fill_buf()?.starts_with(b"\n") => self.reader.consume(1),
            _ => drop(line.pop_if(|last| *last == b'\r')),
        }
        // Files that were joined keep their marks.
        if line.starts_with(BYTE_ORDER_MARK) {
            line.drain(..BYTE_ORDER_MARK.len());
        }
        self.number += 1;
        Ok(true)
    }

    /// How much more of the file has been read since the last call.
    pub(in crate::cli) fn take_progress(&self) -> u64 {
        self.file_bytes.take()
    }
}

/// The first block of `source`, and all of it.
fn peek(mut source: impl Read + 'static) -> io::Result<(Vec<u8>, Box<dyn Read>)> {
    let mut start = Vec::new();
    (source.by_ref().take(BLOCK_BYTES as u64)).read_to_end(&mut start)?;
    // A terminal must not be asked again after its end.
    let rest = source.take(if start.len() < BLOCK_BYTES {
        0
    } else {
        u64::MAX
    });
    Ok((start.clone(), Box::new(Cursor::new(start).chain(rest))))
}

struct Counted(Box<dyn Read>, Rc<Cell<u64>>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.0.read(buffer)?;
        self.1.set(self.1.get() + bytes as u64);
        Ok(bytes)
    }
}
