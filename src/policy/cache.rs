//! Remembering what was costly to make, in bounded memory.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

const CAPACITY: usize = 1024;

/// A map that starts afresh when it is full. A B-tree needs no random seed from the kernel.
#[derive(Debug)]
pub(super) struct Cache<T>(Mutex<BTreeMap<String, T>>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Cache<T> {
    pub fn get_or_make(&self, key: &str, make: impl FnOnce() -> T) -> T {
        if let Some(known) = self.map().get(key) {
            return known.clone();
        }
        let made = make();
        let mut map = self.map();
        if map.len() >= CAPACITY {
            map.clear();
        }
        map.insert(key.to_owned(), made.clone());
        made
    }

    fn map(&self) -> MutexGuard<'_, BTreeMap<String, T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
