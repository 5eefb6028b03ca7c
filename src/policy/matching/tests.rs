//! Matching, from entries and effects.
