//! Shells and interpreters.

use super::notation::*;

pub(super) const FAMILY: Family = Family {
    title: "Shells and interpreters",
    rows: ROWS,
};

const NODE: Options = &[
    (Source(JavaScript), "-e|--eval|-pe"),
    (Becomes(Inline(JavaScript)), "-p|--print"),
    (Becomes(Data), "--test"),
    (
        Preload(JavaScript),
        "-r|--require --import --loader|--experimental-loader",
    ),
    (EnvironmentFile, "--env-file|--env-file-if-exists"),
    (Options, "$NODE_OPTIONS"),
    (Inert, "-v|--version -h|--help"),
    (
        Value,
        "--run -C|--conditions --input-type --title --watch-path --test-reporter \
         --test-name-pattern --tsconfig --inspect-port --disable-warning --dns-result-order \
         --unhandled-rejections --redirect-warnings --cpu-prof-dir --cpu-prof-name \
         --test-concurrency --test-timeout",
    ),
    (
        Flag,
        "-i|--interactive --inspect --inspect-brk --watch --enable-source-maps --expose-gc \
         --trace-warnings --trace-deprecation --experimental-vm-modules --experimental-strip-types \
         --experimental-transform-types --preserve-symlinks",
    ),
];

const ROWS: &[Spec] = &[
    row("sh bash rbash dash ash zsh ksh mksh yash posh hush")
        .with(Traits::SHELL_STYLE)
        .options(&[
            (Becomes(Inline(Shell)), "-c +c"),
            (Inert, "-D --help --version --dump-strings"),
            (Value, "-o +o -O +O --emulate"),
            (SourceFile(Shell), "--rcfile|--init-file"),
            (
                Flag,
                "- -a -b -e -f -h -i -k -l|--login -m -n +n -p -r|--restricted -s -t -u \
                 -v|--verbose -x -B -C -E -H -P -T +a +e +f +h +m +u +v +x +B +H --noprofile \
                 --norc --posix --noediting",
            ),
        ])
        .operands(&[Tail(Script(Shell))])
        .does(B::Shell)
        .examples(&[
            "bash -euo pipefail -c 'a b' name c => shell a b",
            "bash -lc a => shell a",
            "sh -c -e -- a => shell a",
            "bash -oc pipefail a => shell a",
            "bash +O extglob x.sh -c a => shell file x.sh",
            "bash -s -- x => shell stdin",
            "sh - => shell stdin",
            "bash -n x.sh =>",
            "bash -o noexec x.sh =>",
            "bash -n +n x.sh => shell file x.sh",
            "bash -in x.sh => shell file x.sh",
        ]),
    row("fish")
        .options(&[
            (Source(Fish), "-c|--command -C|--init-command"),
            (Inert, "-n|--no-execute -v|--version"),
        ])
        .operands(&[Tail(Script(Fish))])
        .examples(&["fish -c a => fish a", "fish -n x.fish =>"]),
    row("csh tcsh")
        .options(&[
            (Becomes(Inline(Csh)), "-c"),
            (Inert, "-n --version"),
            (Flag, "-e -f -x"),
        ])
        .operands(&[Tail(Script(Csh))])
        .examples(&["tcsh -fc a => csh a"]),
    row("pwsh powershell")
        .with(Traits::SINGLE_DASH)
        .options(&[
            (
                Tail(Inline(PowerShell)),
                "-Command|-command|-c|-C -EncodedCommand|-encodedcommand|-enc|-ec|-e",
            ),
            (Tail(Script(PowerShell)), "-File|-file|-f"),
            (Value, "-ExecutionPolicy|-ep -WorkingDirectory|-wd"),
            (Inert, "-Version|-version|-v"),
            (Flag, "-NoProfile|-nop -NoLogo -NonInteractive"),
        ])
        .operands(&[Tail(Script(PowerShell))])
        .examples(&["pwsh -NoProfile -Command a => PowerShell a"]),
    row("nu")
        .options(&[
            (Source(Nushell), "-c|--commands -e|--execute"),
            (Inert, "-v|--version"),
        ])
        .operands(&[Tail(Script(Nushell))])
        .examples(&["nu -c a => Nushell a"]),
    row("python pypy pythonw py ipython")
        .options(&[
            (Tail(Inline(Python)), "-c"),
            (Tail(PythonModule), "-m"),
            (Value, "-W -X --check-hash-based-pycs"),
            (Inert, "-V|--version -h|--help"),
            (Flag, "-b -B -d -E -i -I -O -P -q -R -s -S -u -v -x"),
        ])
        .operands(&[Tail(Script(Python))])
        .examples(&[
            "python3.12 -Bum a.b -c x => module a.b",
            "python3.13t -m a => module a",
            "python3.12-dbg -m a => module a",
            "python -ma.b => module a.b",
            "python -W ignore -c 'import a' -m b => python import a",
            "python -- x.py -m a => python file x.py",
            "python - x => python stdin",
            "python … -m a => python file …; module a",
            "python -m pip install x => module pip; run pip install x",
            "python -m py_compile x.py => module py_compile",
            "python x.py https://a.example/ => host a.example; python file x.py",
            "python -c 'print(1)' https://a.example/ => python print(1)",
            "python --version =>",
        ]),
    row("node nodejs tsx babel-node vite-node jiti esno zx")
        .shared(NODE)
        .options(&[(LoadsOnly, "-c|--check")])
        .operands(&[Tail(Script(JavaScript))])
        .subcommands(&[row("inspect watch").operands(&[Tail(Script(JavaScript))])])
        .does(B::Node)
        .examples(&[
            "node -r @a/b/c -e x y => module @a/b/c; javascript x",
            "node -p x => javascript x",
            "node --import ./pre.mjs x.js -e y => javascript file ./pre.mjs; javascript file x.js",
            "NODE_OPTIONS='--require a' node x.js => module a; javascript file x.js",
            "tsx watch x.ts => javascript file x.ts",
            "node --check x.js =>",
            "node -c -r a x.js => module a",
            "node --test x.test.js =>",
        ]),
    row("ts-node ts-node-esm")
        .shared(NODE)
        .options(&[
            (Directory, "--cwd"),
            (
                Value,
                "-P|--project -O|--compiler-options|--compilerOptions \
                 -D|--ignore-diagnostics|--ignoreDiagnostics -I|--ignore --compiler --transpiler",
            ),
            (
                Flag,
                "-c|--cwd-mode|--cwdMode -T|--transpile-only|--transpileOnly -H --esm --files \
                 --swc",
            ),
        ])
        .operands(&[Tail(Script(JavaScript))])
        .examples(&["ts-node -c -D 7006 --cwd d x.ts => in d; javascript file x.ts"]),
    row("ruby jruby")
        .options(&[
            (Source(Other), "-e"),
            (Preload(Other), "-r"),
            (Options, "$RUBYOPT"),
            (Directory, "-C|-X"),
            (LoadsOnly, "-c"),
            (Inert, "--version -h|--help"),
            (Value, "-I -E|--encoding -i? -F? -K? -W? -x? -0?"),
            (Flag, "-a -d -l -n -p -s -S -v -w"),
        ])
        .operands(&[Tail(Script(Other))])
        .does(B::EditInPlace)
        .examples(&[
            "ruby -Ilib -r a/b -e x => module a/b; other x",
            "ruby -c x.rb =>",
            "ruby -c -r a x.rb => module a",
            "ruby -Ke -X d x.rb => in d; other file x.rb",
        ]),
    row("perl")
        .options(&[
            (Source(Other), "-e|-E"),
            (PerlModule, "-M|-m"),
            (Options, "$PERL5OPT"),
            (LoadsOnly, "-c -V"),
            (Inert, "-v -h"),
            (Value, "-I -i? -F? -C? -D? -x?"),
            (
                Flag,
                "-0 -7 -a -d -f -g -l -n -p -s -S -t -T -u -U -w -W -X",
            ),
        ])
        .operands(&[Tail(Script(Other))])
        .does(B::Perl)
        .examples(&[
            "perl5.36 -MA::B=c -le x => module A::B; other x",
            "perl -0777pi.bak -e x f => write f; other x",
            "perl -ne x f => other x",
            "perl -wc -MA::B x.pl => module A::B",
            "perl -c lib/A/B.pm =>",
            "perl -MA::B -v =>",
        ]),
    row("php")
        .options(&[
            (Source(Other), "-r -R -B -E"),
            (Tail(Script(Other)), "-f"),
            (Inert, "-l -v|--version -m -i -S"),
            (Value, "-c -d -t -z"),
        ])
        .operands(&[Tail(Script(Other))])
        .examples(&["php -d a=b x.php => other file x.php", "php -l x.php =>"]),
    row("lua luajit Rscript julia osascript tclsh expect")
        .options(&[(Source(Other), "-e"), (Inert, "--version")])
        .operands(&[Tail(Script(Other))])
        .examples(&["lua5.4 x.lua => other file x.lua"]),
    row("java")
        .with(Traits::SINGLE_DASH)
        .options(&[
            (Tail(Script(Other)), "-jar"),
            (Tail(JavaClass), "-m|--module"),
            (
                Host,
                "-Dhttp.proxyHost -Dhttps.proxyHost -Dftp.proxyHost -DsocksProxyHost",
            ),
            (
                Inert,
                "-version -help --dry-run --list-modules -d|--describe-module",
            ),
            (
                Value,
                "-cp|-classpath|--class-path -p|--module-path --add-modules --add-opens \
                 --add-exports --source --upgrade-module-path --enable-native-access",
            ),
            (Flag, "-ea -da -server -client --enable-preview"),
        ])
        .operands(&[Tail(JavaClass)])
        .examples(&[
            "java -Xmx2g -cp lib a.b.Main x => module a.b.Main",
            "java -Dhttps.proxyHost=p.example a.Main => host p.example; module a.Main",
            "java -Dk=v -jar x.jar a.b => other file x.jar",
            "java --enable-native-access m a.Main => module a.Main",
            "java --describe-module a.b =>",
        ]),
];
