use super::parse;
use crate::limits::Limit;
use crate::model::effect::Unknown;

/// Whether `source` is read without a problem, with a call of `run` in it.
fn finds_call(source: &str) -> bool {
    let (program, problem) = parse(source);
    assert_eq!(problem, None, "{source}");
    format!("{program:?}").contains("Call(Name(\"run\")")
}

#[test]
fn code_is_found_wherever_it_stands() {
    for source in [
        "#!/usr/bin/env node\nrun()",
        "a = b / c; run(); d = e / f",
        "if (a) /'/.test(b); run('')",
        "a = /[/]'/; run('')",
        "`${`${run()}`}`",
        "a\n++b\nrun()",
        "// a\u{2028}run()",
        "\\u0072un()",
        "a ? (b) : run()",
        "a ?.5 : run()",
        "a < b || c > (run())",
        "1..toString(run())",
        "x: for (;;) { run(); break x }",
        "for (const { a = run() } of b);",
        "for (a in b) do run(); while (0) c",
        "switch (a) { case 1: default: run() }",
        "class A extends run() { static { b } #c = 1; get d() {} static async *e() {} }",
        "({ async, get: 1, set(a) { run() }, [b]: c, ...d })",
        "async function* f() { yield* run(); yield }",
        "type = run(); declare(); namespace\nmodule.exports = async",
        "export default async a => run(); export * as b from 'c'; export { d as e }",
        "export default { a: 1, b: run() };",
        "@a() @b export default class { c = run() }",
        "import a, * as b from 'c' with { type: 'json' }; import 'd'; run(import.meta.url)",
    ] {
        assert!(finds_call(source), "{source}");
    }
}

#[test]
fn strings_comments_and_patterns_hold_no_code() {
    for source in [
        "'run()'; \"\\\"run()\"; `run() \\${run()} $`",
        "/* run() */ // run()",
        "a = /run()/; b(/[/]run()/g)",
    ] {
        assert!(!finds_call(source), "{source}");
    }
}

#[test]
fn types_are_skipped() {
    for source in [
        "const a: Map<string, Array<number>> = run<string>()",
        "function f<T extends { a: 1 }>(a?: T, ...b: T[]): a is T { run() }",
        "const f = async (a: string, b: () => void = c): Promise<{ d: 1 }> => run()",
        "interface A extends B<C> { d(): void }\nexport type E<F> = | 'g' | `h${F}`\nrun()",
        "type A = B extends C ? D : E\nrun()",
        "export const enum A { B = 1 }\ndeclare const c: number\nnamespace D { run() }",
        "abstract class A<B> extends C<B> implements D, E { private readonly f?: B; abstract g(): void\n\
         constructor(private h: B) { run() } }",
        "(a as unknown as B[])!.c(run() satisfies D)",
        "import type { A } from 'a'; import { type B, c } from 'b'; import d = require('d'); run()",
        "const a = run() as typeof import('b')",
        "try {} catch (error: any) { run() }",
    ] {
        assert!(finds_call(source), "{source}");
    }
}

#[test]
fn what_is_invalid_or_too_deep_hides_nothing_after_it() {
    let deep = Unknown::Limit(Limit::Depth);
    let invalid = Unknown::Invalid("it is not valid JavaScript".into());
    for (padding, problem) in [
        (["[".repeat(9000), "]".repeat(9000)].concat(), &deep),
        ("!".repeat(9000) + "a", &deep),
        ("a=".repeat(9000) + "a", &deep),
        ("a=>".repeat(9000) + "a", &deep),
        ("if(a)".repeat(9000), &deep),
        ("a".to_owned() + &".b()".repeat(9000), &deep),
        (
            [
                "(".repeat(90),
                "a".into(),
                (".b".repeat(90) + ")").repeat(90),
            ]
            .concat(),
            &deep,
        ),
        ("a b ) } ] 'c".into(), &invalid),
        ("const a = <b c='d'>e</b>".into(), &invalid),
    ] {
        let (program, found) = parse(&format!("{padding}\n;run()"));
        assert_eq!(found.as_ref(), Some(problem), "{padding:.40}");
        assert!(
            format!("{program:?}").contains("Call(Name(\"run\")"),
            "{padding:.40}"
        );
    }
}

#[test]
fn any_run_of_tokens_is_read_to_its_end() {
    let pieces = "( ) [ ] { } < > ` ${ ' / \\ , ; : ? . = => é # @ * a 1 class function if else for \
        of case switch import export from type as const async new extends /* \n";
    let pieces = Vec::from_iter(pieces.split(' '));
    let mut random = fastrand::Rng::with_seed(1);
    let mut invalid = 0;
    for _ in 0..20_000 {
        let chosen = (0..random.usize(1..12)).map(|_| pieces[random.usize(..pieces.len())]);
        let source = Vec::from_iter(chosen).join(["", " "][random.usize(..2)]);
        invalid += usize::from(parse(&source).1.is_some());
    }
    assert!((10_000..20_000).contains(&invalid), "{invalid}");
}
