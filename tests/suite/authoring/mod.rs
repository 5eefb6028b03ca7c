//! Policies and the commands for rule authors.
