//! What runs before guard's own `main`.

/// Defines the C `main` of a `#![no_main]` binary. Rust's own start-up reads `/proc/self/maps`
/// to report stack overflows, which the backstop does already. glibc hands std the arguments.
#[doc(hidden)]
#[macro_export]
macro_rules! define_c_main {
    () => {
        // SAFETY: with `#![no_main]`, nothing else defines this symbol.
        #[unsafe(no_mangle)]
        extern "C" fn main() -> std::ffi::c_int {
            $crate::cli::main_without_runtime()
        }
    };
}

/// Defines the entry point that `build.rs` names for x86-64 Linux. Relocation writes to each page of
/// data, and one `madvise` gets them all sooner than a fault for each. No Rust can run this early.
#[doc(hidden)]
#[macro_export]
macro_rules! define_entry_point {
    () => {
        // SAFETY: the advice changes no content, so it may fail, as before Linux 5.14. `_start` finds
        // the stack and `rdx` as they were, and the ABI promises it nothing else.
        std::arch::global_asm!(
            ".globl guard_entry",
            "guard_entry:",
            "mov r8, rdx",
            "lea rdi, [rip + __init_array_start]",
            "and rdi, -{page}",
            "lea rsi, [rip + _edata]",
            "sub rsi, rdi",
            "mov edx, {populate_write}",
            "mov eax, {madvise}",
            "syscall",
            "mov rdx, r8",
            "jmp _start",
            page = const 4096,
            populate_write = const 23,
            madvise = const 28,
        );
    };
}
