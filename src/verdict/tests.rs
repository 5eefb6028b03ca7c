//! Verdicts, from policies and effects.
