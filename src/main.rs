//! The `guard` binary.

#![cfg_attr(all(target_os = "linux", target_env = "gnu", not(test)), no_main)]

#[cfg(all(target_os = "linux", target_env = "gnu", not(test)))]
guard::define_c_main!();

#[cfg(has_entry_point)]
guard::define_entry_point!();

#[cfg(not(all(target_os = "linux", target_env = "gnu", not(test))))]
fn main() -> std::process::ExitCode {
    guard::cli::main()
}
