//! Bounded reading of standard input.

use std::io::{self, Read};
use std::time::Duration;

use super::backstop;
use crate::verdict::Denial;

/// As large as std's own buffer, so that reads go straight to ours.
const FIRST_READ_BYTES: usize = 8 << 10;
/// How much is read and dropped past the limit. A writer whose pipe breaks may miss the reply.
const DRAINED_BYTES: u64 = 64 << 20;

/// Standard input up to its end, or its first `limit` bytes.
pub(super) fn read_stdin(limit: usize) -> Result<Vec<u8>, Denial> {
    backstop::awaiting_input(|| read_bounded(io::stdin().lock(), limit)).map_err(|error| {
        Denial::error(
            &format!("standard input cannot be read: {error}"),
            "give guard its input through a pipe or a file",
        )
    })
}

fn read_bounded(source: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(FIRST_READ_BYTES);
    let mut source = source.take(limit as u64);
    while let Err(error) = source.read_to_end(&mut bytes) {
        if error.kind() != io::ErrorKind::WouldBlock {
            return Err(error);
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    if bytes.len() == limit {
        source.set_limit(DRAINED_BYTES);
        drain(source);
    }
    Ok(bytes)
}

/// Apart, because its buffer on the stack would cost every start two pages.
#[inline(never)]
fn drain(mut source: impl Read) {
    let _ = io::copy(&mut source, &mut io::sink());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endless_input_is_cut_at_the_limit() {
        assert_eq!(read_bounded(io::repeat(b'x'), 5).unwrap(), b"xxxxx");
    }

    #[test]
    fn the_rest_of_a_long_input_is_drained() {
        let mut source = io::repeat(b'x').take(1 << 20);
        read_bounded(&mut source, 5).unwrap();
        assert_eq!(source.limit(), 0);
    }

    #[test]
    fn input_that_is_not_ready_is_waited_for_and_any_other_error_is_given() {
        struct FailsOnce(Option<io::ErrorKind>);
        impl Read for FailsOnce {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                self.0.take().map_or(Ok(0), |kind| Err(kind.into()))
            }
        }
        let after = |kind| read_bounded(FailsOnce(Some(kind)).chain(&b"ls"[..]), 5).ok();
        assert_eq!(after(io::ErrorKind::WouldBlock), Some(b"ls".to_vec()));
        assert_eq!(after(io::ErrorKind::IsADirectory), None);
    }
}
