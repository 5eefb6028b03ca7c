//! Comparisons with real bash.
