//! What a denial says: what happened and why, and what to do instead.

use super::disclosures;
use super::line::{prose, subject};
use crate::formats::secret_names::is_secret_name;
use crate::limits::Limit;
use crate::model::effect::UnknownSource::*;
use crate::model::effect::{
    Effect, EffectKind, Inference, Scope, Unknown, UnknownSource, VariableChange,
};
use crate::model::path;
use crate::model::text::Partial;
use crate::policy::{Condition, Hit, Key};

/// The two lines of a denial, without their labels.
type Lines = (String, String);

const REMOVES: &str = "removes, moves or replaces";
const LEAVE_IT: &str = "leave it as it is, or ask the user to make the change";

pub(super) fn of_match(effect: &Effect, hit: &Hit) -> Lines {
    let (deed, advice) = deed_of(effect, hit);
    let reason = prose(hit.rule.reason());
    (
        format!("{deed}{} ({reason})", route(effect)),
        prose(hit.rule.table.value(Key::Instead).unwrap_or(&advice)),
    )
}

/// For an effect that meets a rule, in a situation that is not known well enough.
pub(super) fn of_doubt(effect: &Effect, hit: &Hit, condition: Condition) -> Lines {
    let (doubt, instead) = match condition {
        Condition::Directory => (
            "in a directory that is not known",
            "write the directory out",
        ),
        Condition::Branch => (
            "on a branch that is not known",
            "write out the branch and its folder, or switch to it in a command of its own",
        ),
        Condition::LinkedWorktree => ("in a work tree that is not known", "write its folder out"),
        Condition::Context => (
            "in a context that is not known",
            "name the context, workspace, profile or project, or select it in a command of its own",
        ),
        Condition::Server => (
            "on a server that is not known",
            "write the server's host out",
        ),
        Condition::Exists => (
            "without knowing whether it exists",
            "write the path out, and make or change the file in a command of its own",
        ),
        Condition::Agent | Condition::User => {
            ("for someone who is not known", "ask the user to run it")
        }
    };
    let (deed, rule) = (deed_of(effect, hit).0, hit.rule.id);
    let what = format!("{deed}{} {doubt}, and could match {rule}", route(effect));
    (what, instead.to_owned())
}

/// What the effect does, and the advice for a rule that has none of its own.
fn deed_of(effect: &Effect, hit: &Hit) -> Lines {
    let what = subject_of(effect, hit);
    let (deed, advice) = match &effect.kind {
        EffectKind::Disclosure(disclosure) => {
            let deed = disclosures::deed(disclosure, &what, effect.possible.as_ref());
            return (deed, disclosures::advice(disclosure));
        }
        EffectKind::Module { .. } => (
            format!("runs the module {what}"),
            "use a public entry point; you may still read, test and lint the module",
        ),
        EffectKind::Script { .. } => (
            format!("runs the script {what}"),
            "do the work without running this file; you may still read it",
        ),
        // The value may be a secret, and the pattern says enough.
        EffectKind::Variable { .. } if effect.value.is_some() && hit.entry.contains('=') => (
            format!("gives {what} a value that matches `{}`", subject(hit.entry)),
            "run the command without this setting",
        ),
        EffectKind::Variable { change, .. } => (
            change_of(&what, *change),
            "run the command with this variable as it is",
        ),
        EffectKind::Host { .. } => (
            format!("contacts {what}"),
            "use another host, or ask the user for what you need from this one",
        ),
        EffectKind::Write { .. } if hit.matcher == Key::Deletes => (
            match hit.inside.as_deref().map(subject) {
                Some(file) => format!("removes or moves a folder that holds {file}"),
                None => format!("removes or moves {what}"),
            },
            "leave it where it is, or ask the user to remove it",
        ),
        EffectKind::Write { whole_tree, .. } => match hit.inside.as_deref().map(subject) {
            Some(file) => (format!("{REMOVES} a folder that holds {file}"), LEAVE_IT),
            None if *whole_tree => (format!("{REMOVES} {what}"), LEAVE_IT),
            None => (format!("changes {what}"), LEAVE_IT),
        },
        EffectKind::Fill { .. } => (format!("puts files into {what}"), LEAVE_IT),
        EffectKind::Read { .. } => (
            match hit.inside.as_deref().map(subject) {
                Some(file) => format!("reads a folder that holds {file}"),
                None => format!("reads {what}"),
            },
            "do the work without this file, or ask the user for what you need from it",
        ),
        EffectKind::Push { .. } => (
            format!("pushes to {what}"),
            "push to another branch, or ask the user to push",
        ),
        EffectKind::Sql { .. } => (
            format!("runs the statement `{what}`"),
            "do the work without this statement, or ask the user to run it",
        ),
        EffectKind::Tool { .. } => (
            format!("calls the tool {what}"),
            "do the work without this tool, or ask the user to use it",
        ),
        EffectKind::Run { .. } | EffectKind::Unknown(_) => (
            format!("runs `{what}`"),
            "do the work without this command, or ask the user to run it",
        ),
    };
    match &effect.possible {
        Some(inference) => (of_inference(effect, hit, &what, inference), advice.into()),
        None => (deed, advice.into()),
    }
}

fn of_inference(effect: &Effect, hit: &Hit, what: &str, inference: &Inference) -> String {
    let (thing, deed) = match effect.kind {
        EffectKind::Host { .. } => (what.to_owned(), "contact"),
        EffectKind::Module { .. } => (format!("the module {what}"), "run"),
        EffectKind::Script { .. } => (format!("the script {what}"), "run"),
        EffectKind::Run { .. } | EffectKind::Unknown(_) => (format!("`{what}`"), "run"),
        EffectKind::Read { .. } => (what.to_owned(), "read"),
        EffectKind::Push { .. } => (format!("the branch {what}"), "push to"),
        EffectKind::Sql { .. } => (format!("the statement `{what}`"), "run"),
        _ if hit.matcher == Key::Deletes => (what.to_owned(), "remove"),
        _ => (what.to_owned(), "change"),
    };
    let holder = inference
        .variable
        .as_ref()
        .map(|name| subject(&format!("${name}")));
    let holder = holder
        .filter(|holder| holder != what)
        .map(|holder| format!(" in {holder}"));
    let (holder, taker) = (holder.unwrap_or_default(), subject(&inference.taker));
    format!("hands {thing}{holder} to {taker}, which may {deed} it")
}

/// A variable's value may be a secret that was only taken for a host.
fn subject_of(effect: &Effect, hit: &Hit) -> String {
    match (&effect.kind, &effect.variable) {
        (EffectKind::Host { .. } | EffectKind::Module { .. }, Some(name)) => {
            subject(&format!("${name}"))
        }
        _ => subject(&hit.subject),
    }
}

fn change_of(name: &str, change: VariableChange) -> String {
    match change {
        VariableChange::Set => format!("sets {name}"),
        VariableChange::Unset => format!("unsets {name}"),
        VariableChange::Unexport => format!("stops exporting {name}"),
        VariableChange::Cleared => format!("drops {name} by clearing the environment"),
    }
}

/// The way to an effect that the command's own text does not show.
fn route(effect: &Effect) -> String {
    match (&effect.task, effect.scope, effect.via.last()) {
        (Some(task), ..) => format!(" through {}", subject(task)),
        (_, Scope::Script, Some(step)) => {
            let short: String = subject(step).chars().take(60).collect();
            format!(" through {short}")
        }
        _ => String::new(),
    }
}

/// For an effect whose subject is not known well enough to tell whether it meets a rule.
pub(super) fn of_maybe(effect: &Effect, hit: &Hit) -> Lines {
    let (deed, noun) = match &effect.kind {
        EffectKind::Module { .. } => ("runs a module", "the module's name"),
        EffectKind::Script { .. } => ("runs a script", "the path"),
        EffectKind::Variable { name, .. } if name.is_known() => {
            let (name, rule) = (subject(name), hit.rule.id);
            let what = format!(
                "gives {name} a value{} that is not wholly known",
                route(effect)
            );
            return (
                format!("{what} and could match {rule}"),
                "write the value out".to_owned(),
            );
        }
        EffectKind::Write { .. } if hit.matcher == Key::Deletes => ("removes a file", "the path"),
        EffectKind::Variable { .. } => ("changes a variable", "the variable's name"),
        EffectKind::Host { .. } => ("contacts a host", "the host"),
        EffectKind::Write { .. } | EffectKind::Fill { .. } => ("changes a file", "the path"),
        EffectKind::Read { .. } => ("reads a file", "the path"),
        EffectKind::Disclosure(_) => ("discloses a file", "the path"),
        EffectKind::Push { .. } => ("pushes to a branch", "the branch"),
        EffectKind::Sql { .. } => ("runs a statement", "the statement"),
        EffectKind::Tool { .. } => ("calls a tool", "the tool's name"),
        EffectKind::Run { .. } | EffectKind::Unknown(_) => ("has an argument", "the arguments"),
    };
    let rule = hit.rule.id;
    let known = subject_of(effect, hit);
    if let Some(Limit::Search | Limit::Searches) = hit.past {
        return (
            format!("{known} holds more than guard can search for {rule}"),
            "name the files, or smaller folders inside it".to_owned(),
        );
    }
    let state = match (&effect.source, known.trim_matches('…').is_empty()) {
        _ if hit.past.is_some() => "is past the limit on nesting",
        (Some(TooManyValues), _) => "is past the limit on possible values",
        (Some(Search), _) => "is past the limit on names in a search",
        (_, true) => "is not known",
        (_, false) => "is not wholly known",
    };
    let shown = match known.trim_matches('…') {
        "" => state.to_owned(),
        _ => format!("{state} ({known})"),
    };
    let what = format!("{deed}{} that {shown}", route(effect));
    let instead = find_out(effect.source.as_ref(), noun);
    (format!("{what} and could match {rule}"), instead)
}

/// Whether looking at it could print a secret.
fn may_be_secret(source: &UnknownSource) -> bool {
    let (Output(text) | Variable(text) | File(text)) = source else {
        return false;
    };
    let stores = [".env", ".netrc", ".npmrc", "id_"];
    let is_store = |name: &str| stores.iter().any(|start| name.starts_with(start));
    (text.split(' ').map(path::base_name)).any(|name| is_secret_name(name) || is_store(name))
}

/// How to learn an unknown value, so that it can be written out.
fn find_out(source: Option<&UnknownSource>, noun: &str) -> String {
    let first = match source {
        Some(secret) if may_be_secret(secret) => {
            let secret = origin(source);
            return format!("write {noun} out; do not print {secret}, which may hold a secret");
        }
        Some(Output(command)) => format!("run `{}` first", subject(command)),
        Some(Download(_)) => "save the download and read it first".to_owned(),
        Some(Variable(name)) => format!("look up ${} first", subject(name)),
        Some(File(path)) => format!("read {} first", subject(path)),
        Some(Input) => "look at the input first".to_owned(),
        Some(TooManyValues | Search) => {
            return format!("split the command into smaller ones, with {noun} written out in each");
        }
        None => "work out the value first".to_owned(),
    };
    format!("{first}, then write {noun} out")
}

/// For what cannot be followed at all.
pub(super) fn of_unknown(effect: &Effect) -> Lines {
    let source = effect.source.as_ref();
    let route = route(effect);
    let owned = |what: &str, instead: &str| (format!("{what}{route}"), instead.to_owned());
    match &effect.kind {
        EffectKind::Unknown(Unknown::Splice) => owned(
            &format!("splices {} into code", origin(source)),
            "pass the value as an argument, as in `sh -c 'wc \"$1\"' _ VALUE`, or write it out",
        ),
        EffectKind::Unknown(Unknown::Program) => owned(
            &format!("runs a program that is named by {}", origin(source)),
            &find_out(source, "the program's name"),
        ),
        EffectKind::Unknown(Unknown::Unreadable(form)) => owned(
            &format!("runs code that guard cannot read ({})", subject(form)),
            "do the same in plain Bash",
        ),
        EffectKind::Unknown(Unknown::Redirect) => owned(
            "follows HTTP redirects, which could lead to any host",
            "turn redirects off (no `curl -L`; `wget --max-redirect=0`), then request the new location",
        ),
        EffectKind::Unknown(Unknown::Invalid(cause)) if effect.scope == Scope::Command => (
            format!("the command is not valid Bash: {}", subject(cause)),
            "correct the syntax and run it again".to_owned(),
        ),
        EffectKind::Unknown(Unknown::Invalid(cause)) => owned(
            &format!("runs code that cannot be parsed ({})", subject(cause)),
            "correct the code, or ask the user to list its file under trusted_scripts",
        ),
        EffectKind::Unknown(Unknown::Limit(limit)) if effect.scope == Scope::Script => owned(
            &format!("runs code that goes past {limit}"),
            "run its steps one by one, or ask the user to list its file under trusted_scripts",
        ),
        EffectKind::Unknown(Unknown::Limit(limit)) => of_limit(*limit),
        _ => owned(
            &format!("runs {} as code", origin(source)),
            &see_code(source),
        ),
    }
}

fn origin(source: Option<&UnknownSource>) -> String {
    match source {
        Some(Output(command)) => format!("the output of `{}`", subject(command)),
        Some(Download(client)) => format!("a download by {}", subject(client)),
        Some(Variable(name)) => format!("the unknown value of ${}", subject(name)),
        Some(File(path)) => format!("the unknown content of {}", subject(path)),
        Some(Input) => "unknown input".to_owned(),
        Some(TooManyValues) => "one of too many possible values".to_owned(),
        Some(Search) => "one of too many files".to_owned(),
        None => "unknown text".to_owned(),
    }
}

fn see_code(source: Option<&UnknownSource>) -> String {
    match source {
        Some(Download(_)) => {
            "save the download to a file, read it, then run the file in a command of its own"
                .to_owned()
        }
        Some(output @ Output(command)) if !may_be_secret(output) => format!(
            "run `{}` first and read its output, then write out the code that you need",
            subject(command)
        ),
        _ => find_out(source, "the code"),
    }
}

pub(super) fn of_limit(limit: Limit) -> Lines {
    let instead = match limit {
        Limit::Size => "write large content to a file in several smaller commands",
        Limit::Depth => "nest less deeply, and take out any endless recursion",
        Limit::FileReads => "read or run fewer files in one command",
        Limit::Search | Limit::Searches => "name the files, or smaller folders",
        _ => "split it into smaller, simpler commands",
    };
    (format!("the command goes past {limit}"), instead.to_owned())
}
