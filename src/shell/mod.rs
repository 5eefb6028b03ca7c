//! The shell model.
