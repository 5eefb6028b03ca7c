//! Programs and inline code, through the whole judge.
