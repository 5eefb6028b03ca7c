//! The commands that judge: `check`, `explain`, `hook` and `replay`.
