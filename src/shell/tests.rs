//! The values that the model arrives at.
