//! Starting programs and code, and carrying out the actions that they describe.

pub mod child;
pub mod code;
pub mod concealed;
mod handed;
mod modules;
mod possible;
pub mod process;
pub mod start_up;
pub mod surroundings;
mod tasks;
pub mod unknown_code;

pub use self::surroundings::Process;
