//! Remembering what was costly to make, in bounded memory.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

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

    pub fn clear(&self) {
        self.map().clear();
    }

    fn map(&self) -> MutexGuard<'_, BTreeMap<String, T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What a guard can keep and still be shared between threads.
pub(super) trait Kept: Any + Debug + Send + Sync + RefUnwindSafe + UnwindSafe {}

impl<T: Any + Debug + Send + Sync + RefUnwindSafe + UnwindSafe> Kept for T {}

/// One value of each type, made on first use: an entry of `except` is a pattern to each matcher.
#[derive(Debug, Default)]
pub(super) struct Forms(OnceLock<Box<(Box<dyn Kept>, Forms)>>);

impl Forms {
    pub fn get_or_make<T: Kept>(&self, make: impl Fn() -> T) -> &T {
        let first = || Box::new((Box::new(make()) as Box<dyn Kept>, Self::default()));
        let (form, others) = &**self.0.get_or_init(first);
        let form: &dyn Any = &**form;
        (form.downcast_ref()).unwrap_or_else(|| others.get_or_make(make))
    }
}
