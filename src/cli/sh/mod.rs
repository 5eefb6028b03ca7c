//! `guard sh`, which stands in for bash where a harness has no hooks.

mod arguments;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Seek, Write};
use std::path::Path;

use rustix::fs::{FileType, fstat};

use super::gate::{Gate, Given};
use super::{backstop, input, own_directory};
use crate::agents;
use crate::limits::COMMAND_BYTES;
use crate::model::path;
use crate::model::request::Request;
use crate::verdict::Denial;
use arguments::{Arguments, Source};

/// A shell's status for a command that it found but could not run.
const REFUSED: u8 = 126;
/// Not the one on `PATH`, which may well be a script that starts `guard sh`.
const BASH: &str = "/bin/bash";

/// clap describes these options in the help, the manual and completions. [`Self::parse`] reads them.
#[derive(clap::Args, Debug, Default)]
pub(super) struct Options {
    #[command(flatten)]
    gate: Gate,
    /// The bash to become, instead of /bin/bash
    #[arg(long, value_name = "FILE")]
    bash: Option<String>,
    /// Bash's own arguments, such as `-c COMMAND` or a script; without either, the input is judged
    #[arg(value_name = "ARGS", allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

impl Options {
    /// guard's options come first. Bash has none of those names.
    fn parse(args: impl Iterator<Item = OsString>) -> Result<Self, String> {
        let (mut options, mut args) = (Self::default(), args.peekable());
        let is_own = |arg: &OsString| {
            let name = arg.to_str().and_then(|arg| arg.split('=').next());
            matches!(name, Some("--policy" | "--expect-digest" | "--bash"))
        };
        while let Some(arg) = args.next_if(is_own) {
            let arg = arg.to_string_lossy();
            let mut option = Given::new(&arg, &mut args);
            match option.name {
                "--bash" => (option.value()).and_then(|it| option.set(&mut options.bash, it))?,
                _ => options.gate.take(option)?,
            }
        }
        options.arguments = args.collect();
        Ok(options)
    }
}

/// Runs with the arguments that follow `guard sh`.
pub(super) fn main(args: impl Iterator<Item = OsString>) -> ! {
    let inherited = backstop::arm_stand_in(REFUSED);
    let options = Options::parse(args).unwrap_or_else(|mistake| refuse(&misuse(&mistake), ""));
    if let Some(request) = request_of(&options.arguments).transpose() {
        let outcome = options.gate.decide(&request, None, None);
        if let Some(denial) = &outcome.denial {
            refuse(denial, &outcome.warning);
        }
        backstop::decided();
        let _ = io::stderr().write_all(outcome.warning.as_bytes());
    }
    let bash = options.bash.as_deref().unwrap_or(BASH);
    let error = inherited.hand_to(bash, [vec!["bash".into()], options.arguments].concat());
    let instead = "ask the operator to name the shell with `guard sh --bash FILE`";
    let denial = Denial::error(&format!("{bash} cannot be started: {error}"), instead);
    refuse(&denial, "")
}

fn refuse(denial: &Denial, warning: &str) -> ! {
    backstop::decided();
    let mut reply = agents::reply(None, Some(denial));
    reply.status = REFUSED;
    backstop::deliver(&reply, Some(denial), warning)
}

fn misuse(mistake: &str) -> Denial {
    Denial::error(
        &format!("`guard sh` {mistake}"),
        "give it `-c COMMAND`, a script, or commands on its input",
    )
}

/// What bash would run with these arguments, if anything.
fn request_of(arguments: &[OsString]) -> Result<Option<Request>, Denial> {
    let words = Vec::from_iter(arguments.iter().map(|it| it.to_string_lossy().into_owned()));
    let arguments = Arguments::parse(&words).map_err(|mistake| misuse(&mistake))?;
    let call = match arguments.source {
        Source::Nothing => return Ok(None),
        Source::Text(text) => arguments.running_text(text),
        Source::Script(name) => arguments.running_script(&script_file(name)?),
        Source::Input if io::stdin().is_terminal() => return Err(misuse(arguments::INTERACTIVE)),
        Source::Input => arguments.running_text(&String::from_utf8_lossy(&input_kept()?)),
    };
    let mut request = Request::new(call, own_directory());
    request.has_input = arguments.source != Source::Input && may_have_input();
    Ok(Some(request))
}

/// Whether standard input is something other than a terminal or `/dev/null`.
fn may_have_input() -> bool {
    let kind = fstat(io::stdin()).map(|input| FileType::from_raw_mode(input.st_mode));
    kind != Ok(FileType::CharacterDevice)
}

/// The file that bash would read. One that is not in the directory is looked for on `PATH`.
fn script_file(name: &str) -> Result<String, Denial> {
    let is_sought = !name.contains('/') && !Path::new(name).exists();
    let search_path = std::env::var_os("PATH").filter(|_| is_sought);
    let file = (search_path.iter().flat_map(std::env::split_paths))
        .map(|folder| folder.join(name))
        .find(|file| file.is_file())
        .unwrap_or_else(|| name.into());
    // What is read from a pipe is gone, and an open file may have no name.
    let whole = path::absolute(&own_directory(), &file.to_string_lossy());
    let is_stream = ["/dev/fd", "/dev/stdin", "/proc"]
        .iter()
        .any(|it| Path::new(&whole).starts_with(it));
    if is_stream || (file.exists() && !file.is_file() && !file.is_dir()) {
        return Err(misuse("cannot read a script from a pipe or a device"));
    }
    Ok(file.to_string_lossy().into_owned())
}

/// Reads standard input, and puts a file with just those bytes in its place.
fn input_kept() -> Result<Vec<u8>, Denial> {
    let bytes = input::read_stdin(COMMAND_BYTES + 1)?;
    // Not `unparsed`: a policy that observes would hand bash a script that is cut short.
    if bytes.len() > COMMAND_BYTES {
        let cause = "the input goes past the size limit of a command";
        return Err(Denial::error(cause, "split it into shorter scripts"));
    }
    let keep = || {
        let mut copy = tempfile::tempfile()?;
        copy.write_all(&bytes)?;
        copy.rewind()?;
        backstop::replace_input(&copy)
    };
    keep().map_err(|error| {
        Denial::error(
            &format!("the input cannot be kept for bash: {error}"),
            "use `-c COMMAND`, or ask the operator for a temporary folder that can be written",
        )
    })?;
    Ok(bytes)
}
