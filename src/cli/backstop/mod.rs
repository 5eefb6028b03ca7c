//! The last line of defence: a process that stalls, crashes or runs out of memory still denies.
//!
//! Most agent hosts run the command when its hook dies, so guard must not simply die. All that
//! [`deny_and_exit`] reaches runs in a signal handler: it takes no lock, allocates nothing and
//! calls only async-signal-safe functions.

#![allow(unsafe_code, reason = "the only module that may")]

mod entry;
mod handover;

use std::ffi::c_int;
use std::io::Write;
use std::mem::zeroed;
use std::ptr::null_mut;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU8, Ordering::SeqCst};
use std::time::Duration;

use libc::{
    SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGQUIT, SIGSEGV, SIGSYS, SIGTERM,
    SIGTRAP, SIGUSR1, SIGUSR2, SIGXCPU, STDERR_FILENO, STDOUT_FILENO,
};

use super::audit::Log;
use crate::agents::Reply;
use crate::limits::{self, Limit};
use crate::verdict::Denial;
pub(super) use handover::replace_input;

/// The library gets the first chance to stop, because it can say more.
const ALARM: Duration = limits::DEADLINE.saturating_add(Duration::from_millis(250));
const MEMORY_BYTES: libc::rlim_t = Limit::Memory.most() as libc::rlim_t;
const SIGNAL_STACK_BYTES: usize = 64 << 10;
/// With text on stderr, this status blocks the command in every agent host.
const BLOCKING_STATUS: u8 = 2;

const FAULTS: [c_int; 9] = [
    SIGALRM, SIGXCPU, SIGABRT, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS,
];
const REQUESTS_TO_STOP: [c_int; 6] = [SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2];

/// Marks the gaps in a template. A reply holds no other.
const GAP: char = '@';
const PLAIN_TEMPLATE: &str = "guard: denied by error: @cause@\ninstead: @instead@\n";
const SIMPLIFY: &str = "split the command into shorter, simpler ones";

static TEMPLATE: OnceLock<Reply> = OnceLock::new();
static LOG_ENTRY: OnceLock<(Log, Vec<u8>)> = OnceLock::new();
static FULLER_LINE: OnceLock<Vec<u8>> = OnceLock::new();
static STDERR: AtomicI32 = AtomicI32::new(STDERR_FILENO);
static PLAIN_STATUS: AtomicU8 = AtomicU8::new(BLOCKING_STATUS);
/// How start-up found the process. Where Rust's own comes first, that cannot be known.
static IGNORED_SIGPIPE: AtomicBool = AtomicBool::new(false);
static CLOSED_STREAMS: [AtomicBool; 3] = [const { AtomicBool::new(false) }; 3];
static AWAITING_INPUT: AtomicBool = AtomicBool::new(false);
static DECIDED: AtomicBool = AtomicBool::new(false);

/// Does the part of Rust's start-up that guard relies on.
pub(super) fn prepare_process() {
    // SAFETY: the only pointer is to a C string.
    unsafe {
        let before = libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        IGNORED_SIGPIPE.store(before == libc::SIG_IGN, SeqCst);
        // A file that guard opens must not take the place of a closed stream.
        for (stream, was_closed) in (0..).zip(&CLOSED_STREAMS) {
            if libc::fcntl(stream, libc::F_GETFD) < 0 {
                libc::open(c"/dev/null".as_ptr(), libc::O_RDWR);
                was_closed.store(true, SeqCst);
            }
        }
    }
}

/// Starts the deadline, caps memory and turns every fault into a denial on stderr.
pub(super) fn arm() {
    std::panic::set_hook(Box::new(on_panic));
    let signal_stack = Box::leak(Box::<[u8]>::new_uninit_slice(SIGNAL_STACK_BYTES));
    // SAFETY: the stack is leaked and only the kernel and the handler use it. The other pointers
    // are to locals of plain C types, for which all zeroes is a valid value.
    unsafe {
        let mut stack: libc::stack_t = zeroed();
        stack.ss_sp = signal_stack.as_mut_ptr().cast();
        stack.ss_size = SIGNAL_STACK_BYTES;
        libc::sigaltstack(&stack, null_mut());
        catch(&FAULTS);
        // A file size limit must fail the write, not end the process.
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);

        let mut memory: libc::rlimit = zeroed();
        if libc::getrlimit(libc::RLIMIT_AS, &mut memory) == 0 && memory.rlim_cur > MEMORY_BYTES {
            memory.rlim_cur = MEMORY_BYTES;
            libc::setrlimit(libc::RLIMIT_AS, &memory);
        }
    }
    set_alarm(ALARM);
}

/// [`arm`] for the hook, which has only two exit statuses and owes its stderr to the agent.
pub(super) fn arm_hook() {
    arm();
    catch(&REQUESTS_TO_STOP);
    // Rust, the C library and tree-sitter each print a line of their own before they abort.
    // Moving stderr out of their reach keeps the denial at two lines.
    // SAFETY: nothing owns descriptor 2, and std treats it as a sink while it is closed.
    unsafe {
        let moved = libc::fcntl(STDERR_FILENO, libc::F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        if moved >= 0 {
            STDERR.store(moved, SeqCst);
            libc::close(STDERR_FILENO);
        }
    }
}

/// [`arm`] for a process that denies with `status`, or else becomes another program.
/// A request to stop does to it what it would do to that program.
pub(super) fn arm_stand_in(status: u8) -> handover::Inherited {
    let inherited = handover::Inherited::note();
    PLAIN_STATUS.store(status, SeqCst);
    arm();
    inherited
}

/// Gives the backstop's denials the shape of `reply`, which is called once, now.
pub(super) fn reply_as(reply: impl FnOnce(&Denial) -> Reply) {
    TEMPLATE.get_or_init(|| reply(&Denial::error("@cause@", "@instead@")));
}

/// Has `line` appended to `log` if the backstop denies, and lends the log back.
pub(super) fn log_as(log: Log, line: Vec<u8>) -> &'static Log {
    &LOG_ENTRY.get_or_init(|| (log, line)).0
}

/// Replaces that line, once.
pub(super) fn log_instead(line: Vec<u8>) {
    FULLER_LINE.get_or_init(|| line);
}

/// Runs `read`, during which a missed deadline is the input's fault.
pub(super) fn awaiting_input<T>(read: impl FnOnce() -> T) -> T {
    AWAITING_INPUT.store(true, SeqCst);
    let input = read();
    AWAITING_INPUT.store(false, SeqCst);
    input
}

/// Leaves stdout and the log to the caller: from here on a fault denies on stderr only.
pub(super) fn decided() {
    DECIDED.store(true, SeqCst);
}

/// Stops the deadline, for output that a person may take time to read.
pub(super) fn lift_deadline() {
    set_alarm(Duration::ZERO);
}

/// Prints the hook's reply and exits. A reply that cannot arrive becomes `denial` on stderr.
pub(super) fn deliver(reply: &Reply, denial: Option<&Denial>, warning: &str) -> ! {
    let stderr = STDERR.load(SeqCst);
    let arrived = reply.stdout.is_empty()
        || ((denial.is_none() || !stdout_is_discarded())
            && write_all(STDOUT_FILENO, reply.stdout.as_bytes()));
    let (text, status) = match denial {
        _ if arrived => (reply.stderr.clone(), reply.status),
        Some(denial) => (format!("{}\n", denial.message), BLOCKING_STATUS),
        None => deny_and_exit(
            "the hook's reply cannot be written",
            "ask the user to check how the agent starts guard",
        ),
    };
    write_all(stderr, (text + warning).as_bytes());
    exit(status)
}

fn catch(signals: &[c_int]) {
    // SAFETY: both are valid C structs, and the handler is async-signal-safe.
    unsafe {
        let mut action: libc::sigaction = zeroed();
        action.sa_sigaction = on_signal as extern "C" fn(c_int) as libc::sighandler_t;
        action.sa_flags = libc::SA_ONSTACK;
        libc::sigfillset(&mut action.sa_mask);
        // A signal that the parent blocked is still blocked here.
        let mut caught: libc::sigset_t = zeroed();
        libc::sigemptyset(&mut caught);
        for &signal in signals {
            libc::sigaction(signal, &action, null_mut());
            libc::sigaddset(&mut caught, signal);
        }
        libc::sigprocmask(libc::SIG_UNBLOCK, &caught, null_mut());
    }
}

fn set_alarm(after: Duration) {
    // SAFETY: `timer` is a valid C struct that outlives the call.
    unsafe {
        let mut timer: libc::itimerval = zeroed();
        timer.it_value.tv_sec = after.as_secs() as _;
        timer.it_value.tv_usec = after.subsec_micros() as _;
        libc::setitimer(libc::ITIMER_REAL, &timer, null_mut());
    }
}

extern "C" fn on_signal(signal: c_int) {
    match signal {
        SIGALRM if AWAITING_INPUT.load(SeqCst) => deny_and_exit(
            "standard input was still open at the time limit of 2 seconds",
            "send the whole input to guard at once, then close it",
        ),
        SIGALRM | SIGXCPU => deny_and_exit("guard went past the time limit of 2 seconds", SIMPLIFY),
        SIGABRT => deny_and_exit("guard went past its memory limit, or aborted", SIMPLIFY),
        _ if REQUESTS_TO_STOP.contains(&signal) => deny_and_exit(
            "guard was stopped before it reached a verdict",
            "run the command again",
        ),
        _ => deny_and_exit("guard crashed, or ran out of stack", SIMPLIFY),
    }
}

/// Names the place but not the panic's message, which may quote the command.
fn on_panic(panic: &std::panic::PanicHookInfo<'_>) {
    let mut cause = String::from("guard hit a bug");
    if let Some(place) = panic.location() {
        let file = place.file().rsplit("src/").next().unwrap_or_default();
        cause = format!("{cause} at {file}:{}", place.line());
    }
    deny_and_exit(&cause, "write the command another way, and report the bug");
}

/// Neither text may need escaping in JSON.
fn deny_and_exit(cause: &str, instead: &str) -> ! {
    let print = |descriptor, template| {
        let mut buffer = [0; 1024];
        let text = fill(&mut buffer, template, cause, instead);
        text.is_empty() || (has_room(descriptor) && write_all(descriptor, text))
    };
    let undecided = !DECIDED.swap(true, SeqCst);
    let (stderr, status) = match TEMPLATE.get() {
        Some(reply)
            if undecided
                && (reply.status != 0 || !stdout_is_discarded())
                && print(STDOUT_FILENO, &reply.stdout) =>
        {
            (reply.stderr.as_str(), reply.status)
        }
        _ => (PLAIN_TEMPLATE, PLAIN_STATUS.load(SeqCst)),
    };
    print(STDERR.load(SeqCst), stderr);
    if undecided && let Some((log, line)) = LOG_ENTRY.get() {
        let _ = log.append(FULLER_LINE.get().unwrap_or(line));
    }
    exit(status)
}

fn fill<'a>(buffer: &'a mut [u8], template: &str, cause: &str, instead: &str) -> &'a [u8] {
    let capacity = buffer.len();
    let mut free = &mut *buffer;
    for piece in template.split(GAP) {
        let text = match piece {
            "cause" => cause,
            "instead" => instead,
            _ => piece,
        };
        let _ = free.write(text.as_bytes());
    }
    let used = capacity - free.len();
    &buffer[..used]
}

/// Whether a short write would go through without blocking.
fn has_room(descriptor: c_int) -> bool {
    let mut wanted = libc::pollfd {
        fd: descriptor,
        events: libc::POLLOUT,
        revents: 0,
    };
    // SAFETY: `wanted` is one valid `pollfd`.
    unsafe { libc::poll(&mut wanted, 1, 0) == 1 && wanted.revents == libc::POLLOUT }
}

/// Start-up opens `/dev/null` in place of a closed stdout, so writes to it succeed.
fn stdout_is_discarded() -> bool {
    // SAFETY: both structs are valid, and the path is a C string.
    unsafe {
        let (mut stdout, mut null): (libc::stat, libc::stat) = (zeroed(), zeroed());
        libc::fstat(STDOUT_FILENO, &mut stdout) != 0
            || (stdout.st_mode & libc::S_IFMT == libc::S_IFCHR
                && libc::stat(c"/dev/null".as_ptr(), &mut null) == 0
                && stdout.st_rdev == null.st_rdev)
    }
}

fn write_all(descriptor: c_int, mut bytes: &[u8]) -> bool {
    while !bytes.is_empty() {
        // SAFETY: the pointer and length are those of a slice.
        let written = unsafe { libc::write(descriptor, bytes.as_ptr().cast(), bytes.len()) };
        match usize::try_from(written) {
            Ok(count @ 1..) => bytes = bytes.get(count..).unwrap_or_default(),
            _ => return false,
        }
    }
    true
}

fn exit(status: u8) -> ! {
    // SAFETY: `_exit` has no preconditions, and no output is left in a buffer.
    unsafe { libc::_exit(status.into()) }
}

#[cfg(test)]
mod tests;
