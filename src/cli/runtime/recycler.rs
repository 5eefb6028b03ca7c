//! The binary's allocator: the system's, with freed small blocks kept for reuse.
//!
//! Judging makes and drops many short strings, and glibc's own cache holds only seven of a size.
//! A whole other allocator would be set up at every start, which this one is not.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::{copy_nonoverlapping, null_mut};

/// Small blocks come in multiples of this size, and are aligned to it.
const STEP: usize = 16;
const SIZES: usize = 32;
/// The most blocks of one size that are kept, which bounds the waste at about 4 MB.
const MOST_KEPT: usize = 512;

/// A stack of free blocks, each of which holds the address of the next.
type Kept = Cell<(*mut u8, usize)>;

thread_local! {
    static KEPT: [Kept; SIZES] = const { [const { Cell::new((null_mut(), 0)) }; SIZES] };
}

/// A global allocator that keeps freed small blocks for reuse.
pub struct Recycler;

/// The stack for `layout` if it is small, and the layout of that stack's blocks.
#[inline]
fn small(layout: Layout) -> Option<(usize, Layout)> {
    let stack = layout.size().wrapping_sub(1) / STEP;
    (stack < SIZES && layout.align() <= STEP).then_some(())?;
    Some((
        stack,
        Layout::from_size_align((stack + 1) * STEP, STEP).ok()?,
    ))
}

// SAFETY: every block comes from `System`, and a small one always with its stack's layout, which is
// at least as large and as aligned as any that maps to it. A block is on one thread's stack only
// while it is free, and it has room for an address.
unsafe impl GlobalAlloc for Recycler {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some((stack, rounded)) = small(layout) else {
            return unsafe { System.alloc(layout) };
        };
        KEPT.with(|kept| match kept[stack].get() {
            (_, 0) => unsafe { System.alloc(rounded) },
            (block, count) => {
                kept[stack].set((unsafe { block.cast::<*mut u8>().read() }, count - 1));
                block
            }
        })
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let Some((stack, rounded)) = small(layout) else {
            return unsafe { System.dealloc(block, layout) };
        };
        KEPT.with(|kept| match kept[stack].get() {
            (_, MOST_KEPT) => unsafe { System.dealloc(block, rounded) },
            (next, count) => {
                unsafe { block.cast::<*mut u8>().write(next) };
                kept[stack].set((block, count + 1));
            }
        });
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, old: Layout, size: usize) -> *mut u8 {
        let Ok(new) = Layout::from_size_align(size, old.align()) else {
            return null_mut();
        };
        match (small(old), small(new)) {
            (None, None) => unsafe { System.realloc(block, old, size) },
            (before, after) if before == after => block,
            _ => unsafe {
                let moved = self.alloc(new);
                if !moved.is_null() {
                    copy_nonoverlapping(block, moved, old.size().min(size));
                    self.dealloc(block, old);
                }
                moved
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_are_aligned_keep_their_bytes_and_never_overlap() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut live: Vec<(*mut u8, Layout, u8)> = Vec::new();
        // SAFETY: each block is used within its layout, and freed once.
        unsafe {
            let holds = |block, size, mark| {
                std::slice::from_raw_parts::<u8>(block, size) == vec![mark; size]
            };
            for round in 0..60_000 {
                // Enough blocks of one size are freed at the end to fill its stack.
                let size = if random.bool() {
                    24
                } else {
                    random.usize(1..600)
                };
                let (block, align) = match random.u8(..4) {
                    choice @ (0 | 1) if round % 2 == 0 && !live.is_empty() => {
                        let (block, old, mark) = live.swap_remove(random.usize(..live.len()));
                        assert!(holds(block, old.size(), mark));
                        if choice == 0 {
                            Recycler.dealloc(block, old);
                            continue;
                        }
                        let moved = Recycler.realloc(block, old, size);
                        assert!(holds(moved, old.size().min(size), mark));
                        (moved, old.align())
                    }
                    _ => {
                        let align = 1 << random.u8(..7);
                        (
                            Recycler.alloc(Layout::from_size_align(size, align).unwrap()),
                            align,
                        )
                    }
                };
                assert_eq!(block.addr() % align, 0);
                let mark = random.u8(..);
                block.write_bytes(mark, size);
                live.push((block, Layout::from_size_align(size, align).unwrap(), mark));
            }
            for (block, layout, mark) in live {
                assert!(holds(block, layout.size(), mark));
                Recycler.dealloc(block, layout);
            }
        }
        assert_eq!(KEPT.with(|kept| kept[1].get().1), MOST_KEPT);
    }
}
