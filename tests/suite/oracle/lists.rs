//! Every form of a list in every place, under each kind of `IFS`.

use guard::Request;
use guard::text::is_hole;

use super::bash::Bash;
use super::{guard, runs};

const SEPARATORS: [&str; 5] = [r"$' \t\n'", r"$'\n\t'", ":", "': '", "''"];
const ELEMENTS: [&str; 6] = ["", "''", "'' ''", "' p  q:'", "p q", "'' 'p q' p r:s ''"];
#[rustfmt::skip]
const LISTS: [&str; 14] = [
    "$@", "$*", "${v[@]}", "${v[*]}", "${@:2}", "${*:1:2}", "${v[@]#p}", "${v[*]#p}", "${v[@]/q/z}",
    "${v[@]:-w}", "${*:-w}", "${v[@]:+w}", "${u:-$@}", "${1+\"$@\"}",
];
/// `%` is the list.
#[rustfmt::skip]
const PLACES: [&str; 9] = [
    "a %", "a \"%\"", "a \"<%>\"", "a \"$@%\"", "a \"% $*\"", "x=%; a \"$x\"", "x=\"%\"; a \"$x\"",
    "mapfile x <<E\n%\nE\na \"${x[@]}\"", "mapfile x <<E\n$@ %\nE\na \"${x[@]}\"",
];

/// Whether the holes in `reported` can be filled to give `real`.
fn fits(reported: &str, real: &str) -> bool {
    let Some((known, rest)) = reported.split_once(is_hole) else {
        return reported == real;
    };
    real.strip_prefix(known)
        .is_some_and(|real| (0..=real.len()).any(|filled| fits(rest, &real[filled..])))
}

/// Whether an empty argument is kept beside an empty list has no rule in Bash, and is not modelled.
fn without_empty(arguments: &str) -> String {
    Vec::from_iter(arguments.split('\0').filter(|one| !one.is_empty())).join("\0")
}

/// What guard says `a` may be given in each command, and what bash gave it. NUL ends an argument.
fn compared(commands: &[String]) -> Vec<(Vec<String>, String)> {
    let (bash, (guard, machine)) = (Bash::new(), guard());
    if !bash.is_recent() {
        return Vec::new();
    }
    let traces = bash.run(&Vec::from_iter(commands.iter().map(String::as_str)));
    let pairs = commands.iter().zip(traces).map(|(command, trace)| {
        let judgement = guard.judge(&Request::shell(command, bash.directory()), &machine);
        let reported = runs(&judgement).filter(|argv| argv[0] == "a");
        (
            reported.map(|argv| argv.join("\0")).collect(),
            trace.calls[0].argv.join("\0"),
        )
    });
    pairs.collect()
}

fn command(separators: &str, elements: &str, usage: &str) -> String {
    format!("set -- {elements}; v=(\"$@\"); unset u; IFS={separators}; {usage}")
}

#[test]
fn the_known_parts_of_a_list_are_as_in_bash() {
    let mut commands = Vec::new();
    for (place, list) in PLACES
        .iter()
        .flat_map(|place| LISTS.map(|list| (place, list)))
    {
        for separators in SEPARATORS {
            let usage = place.replace('%', list);
            commands.extend(ELEMENTS.map(|elements| command(separators, elements, &usage)));
        }
    }
    let wrong = (commands.iter().zip(compared(&commands)))
        .filter(|(_, (reported, real))| {
            !reported
                .iter()
                .any(|one| fits(&without_empty(one), &without_empty(real)))
        })
        .map(|(command, (reported, real))| format!("{command:?}: {reported:?} for {real:?}"));
    let wrong = Vec::from_iter(wrong);
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_common_forms_stay_known_whatever_the_separators() {
    let usages = [
        r#"a "$@" "${v[@]}" "${@:2}" "${v[@]/q/z}" "${v[@]:-w}" ${1+"$@"}"#,
        r#"a "$*" "${v[*]}" "${*:2}" $@ ${v[*]}"#,
        r#"x="$@" y="$*" z=${v[*]}; a "$x" "$y" "$z""#,
    ];
    let commands = usages.map(|usage| SEPARATORS.map(|one| command(one, "p 'q r'", usage)));
    for (reported, real) in compared(commands.as_flattened()) {
        assert_eq!(reported, [real]);
    }
}
