//! A map whose copies share what they have in common.
//!
//! Every branch copies the shell's state and every join compares two copies, so both must cost
//! only as much as what changed.

use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::FxBuildHasher;

pub type Key = Rc<str>;

const FAN_OUT: usize = 16;
const LEAF_SIZE: usize = 8;
const LEVELS: u32 = 16;

#[derive(Clone)]
enum Node<V> {
    Leaf(Vec<(Key, V)>),
    Branch(Box<[Option<Rc<Node<V>>>; FAN_OUT]>),
}

type Link<V> = Option<Rc<Node<V>>>;

/// A hash trie with copy-on-write nodes.
#[derive(Clone)]
pub struct Map<V>(Link<V>);

impl<V> Default for Map<V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<V: Clone + PartialEq> PartialEq for Map<V> {
    fn eq(&self, other: &Self) -> bool {
        self.changed_keys(other).is_empty()
    }
}

fn hash(key: &str) -> u64 {
    FxBuildHasher.hash_one(key)
}

fn slot(hash: u64, level: u32) -> usize {
    (hash >> (4 * level)) as usize % FAN_OUT
}

impl<V: Clone + PartialEq> Map<V> {
    pub fn get(&self, key: &str) -> Option<&V> {
        let (mut node, mut level) = (self.0.as_deref()?, 0);
        let hash = hash(key);
        loop {
            match node {
                Node::Leaf(entries) => {
                    return Some(&entries.iter().find(|(name, _)| **name == *key)?.1);
                }
                Node::Branch(children) => node = children[slot(hash, level)].as_deref()?,
            }
            level += 1;
        }
    }

    pub fn insert(&mut self, key: &str, value: V) {
        let entries = Self::leaf(&mut self.0, hash(key), 0);
        match entries.iter_mut().find(|(name, _)| **name == *key) {
            Some(entry) => entry.1 = value,
            None => entries.push((key.into(), value)),
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<V> {
        self.get(key)?;
        let entries = Self::leaf(&mut self.0, hash(key), 0);
        let position = entries.iter().position(|(name, _)| **name == *key)?;
        Some(entries.swap_remove(position).1)
    }

    /// The leaf for `hash`, unshared and with room for one more entry.
    fn leaf(link: &mut Link<V>, hash: u64, level: u32) -> &mut Vec<(Key, V)> {
        let node = Rc::make_mut(link.get_or_insert_with(|| Rc::new(Node::Leaf(Vec::new()))));
        if let Node::Leaf(entries) = node
            && entries.len() >= LEAF_SIZE
            && level < LEVELS
        {
            let mut children: Box<[Link<V>; FAN_OUT]> = Box::default();
            for entry in entries.drain(..) {
                let hash = self::hash(&entry.0);
                Self::leaf(&mut children[slot(hash, level)], hash, level + 1).push(entry);
            }
            *node = Node::Branch(children);
        }
        match node {
            Node::Leaf(entries) => entries,
            Node::Branch(children) => Self::leaf(&mut children[slot(hash, level)], hash, level + 1),
        }
    }

    /// All keys, in order.
    pub fn keys(&self) -> Vec<Key> {
        self.changed_keys(&Self::default())
    }

    /// The keys that only one map has or whose values differ, in order.
    pub fn changed_keys(&self, other: &Self) -> Vec<Key> {
        let mut keys = Vec::new();
        Self::unshared_keys(&self.0, &other.0, &mut keys);
        keys.sort_unstable();
        keys.dedup();
        keys.retain(|key| self.get(key) != other.get(key));
        keys
    }

    fn unshared_keys(left: &Link<V>, right: &Link<V>, keys: &mut Vec<Key>) {
        match (left.as_deref(), right.as_deref()) {
            (Some(left), Some(right)) if std::ptr::eq(left, right) => {}
            (Some(Node::Branch(left)), Some(Node::Branch(right))) => {
                for (left, right) in left.iter().zip(right.iter()) {
                    Self::unshared_keys(left, right, keys);
                }
            }
            (left, right) => {
                for node in left.into_iter().chain(right) {
                    match node {
                        Node::Leaf(entries) => {
                            keys.extend(entries.iter().map(|entry| entry.0.clone()))
                        }
                        Node::Branch(children) => {
                            children
                                .iter()
                                .for_each(|child| Self::unshared_keys(child, &None, keys));
                        }
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_changes_alone_and_the_difference_is_found() {
        let mut map = Map::default();
        (0..500).for_each(|number| map.insert(&number.to_string(), number));
        let mut copy = map.clone();
        copy.insert("7", 0);
        copy.insert("8", 8);
        copy.insert("new", 1);
        assert_eq!(copy.remove("499"), Some(499));
        assert_eq!(
            (map.get("7"), map.get("499"), map.keys().len()),
            (Some(&7), Some(&499), 500)
        );
        assert_eq!(
            map.changed_keys(&copy),
            ["499".into(), "7".into(), "new".into()]
        );
    }
}
