//! Shells and interpreters.

mod launch;
pub mod perl;

use super::files::changes as files;
use super::notation::*;
use super::python::launch as python;

const NODE: Spec = SHARED
    .options(Source(JavaScript), "-e|--eval -pe")
    .options(FlagBefore(Inline(JavaScript)), "-p|--print")
    .options(FlagBefore(Words), "--test")
    .options(
        Preload(JavaScript),
        "-r|--require --import --loader|--experimental-loader",
    )
    .options(EnvironmentFile, "--env-file|--env-file-if-exists")
    .options(Options, "$NODE_OPTIONS")
    .options(Inert, "-v|--version -h|--help")
    .parameters("--run --test-reporter")
    .values(
        "-C|--conditions --input-type --title --watch-path --test-name-pattern --test-skip-pattern \
         --tsconfig --inspect-port --disable-warning --dns-result-order --unhandled-rejections \
         --redirect-warnings --cpu-prof-dir --cpu-prof-name --test-concurrency --test-timeout \
         --test-shard --test-reporter-destination --allow-fs-read --allow-fs-write \
         --diagnostic-dir --heap-prof-dir --heap-prof-name --icu-data-dir --openssl-config \
         --report-dir|--report-directory --report-filename --max-http-header-size",
    )
    .flags(
        "-i|--interactive --inspect --inspect-brk --watch --enable-source-maps --expose-gc \
         --trace-warnings --trace-deprecation --experimental-vm-modules --experimental-strip-types \
         --experimental-transform-types --preserve-symlinks",
    );

pub const ROWS: &[Spec] = &[
    row("sh bash rbash dash ash zsh ksh mksh yash posh hush")
        .with(ShellStyle)
        .options(FlagBefore(Inline(Shell)), "-c +c")
        .options(Inert, "-D --help --version --dump-strings")
        .parameters("-o +o")
        .values("-O +O --emulate")
        .options(SourceFile(Shell), "--rcfile|--init-file")
        .flags(
            "- -a -b -e -f -h -i -k -l|--login -m -n +n -p -r|--restricted -s -t -u -v|--verbose \
             -x -B -C -E -H -P -T +a +e +f +h +m +u +v +x +B +H --noprofile --norc --posix \
             --noediting",
        )
        .operands(&[StartOf(Script(Shell))])
        .does(launch::shell)
        .note(PlainShell, "sh bash dash zsh")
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
        .options(Source(Fish), "-c|--command -C|--init-command")
        .options(Inert, "-n|--no-execute -v|--version")
        .operands(&[StartOf(Script(Fish))])
        .examples(&["fish -c a => fish a", "fish -n x.fish =>"]),
    row("csh tcsh")
        .options(FlagBefore(Inline(Csh)), "-c")
        .options(Inert, "-n --version")
        .flags("-e -f -x")
        .operands(&[StartOf(Script(Csh))])
        .examples(&["tcsh -fc a => csh a"]),
    single_dash("pwsh powershell")
        .options(
            StartOf(Inline(PowerShell)),
            "-Command|-command|-c|-C -EncodedCommand|-encodedcommand|-enc|-ec|-e",
        )
        .options(StartOf(Script(PowerShell)), "-File|-file|-f")
        .values("-ExecutionPolicy|-ep -WorkingDirectory|-wd")
        .options(Inert, "-Version|-version|-v")
        .flags("-NoProfile|-nop -NoLogo -NonInteractive")
        .operands(&[StartOf(Script(PowerShell))])
        .examples(&["pwsh -NoProfile -Command a => PowerShell a"]),
    row("nu")
        .options(Source(Nushell), "-c|--commands -e|--execute")
        .options(Inert, "-v|--version")
        .operands(&[StartOf(Script(Nushell))])
        .examples(&["nu -c a => Nushell a"]),
    row("python pypy pythonw py ipython")
        .with(RunsAnyCode)
        .options(StartOf(Inline(Python)), "-c")
        .options(StartOf(PythonModule), "-m")
        .values("-W -X --check-hash-based-pycs")
        .options(Inert, "-V|--version -h|--help")
        .flags("-b -B -d -E -i -I -O -P -q -R -s -S -u -v -x")
        .operands(&[StartOf(Script(Python))])
        .does(python::module)
        .matched(python::MATCHING)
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
        .with(RunsAnyCode)
        .sharing(NODE)
        .options(LoadsOnly, "-c|--check")
        .operands(&[StartOf(Script(JavaScript))])
        .subcommands(&[row("inspect watch").operands(&[StartOf(Script(JavaScript))])])
        .does(launch::node)
        .examples(&[
            "node -r @a/b/c -e x y => module @a/b/c; javascript x",
            "node -p x => javascript x",
            "node --import ./pre.mjs x.js -e y => javascript file ./pre.mjs; javascript file x.js",
            "NODE_OPTIONS='--require a' node x.js => module a; javascript file x.js",
            "tsx watch x.ts => javascript file x.ts",
            "node --check x.js =>",
            "node -c -r a x.js => module a",
            "node --test x.test.js =>",
            "node --test --test-reporter=tap --test-reporter a => module a",
        ]),
    row("ts-node ts-node-esm")
        .with(RunsAnyCode)
        .sharing(NODE)
        .options(Directory, "--cwd")
        .values(
            "-P|--project -O|--compiler-options|--compilerOptions \
             -D|--ignore-diagnostics|--ignoreDiagnostics -I|--ignore --compiler --transpiler",
        )
        .flags("-c|--cwd-mode|--cwdMode -T|--transpile-only|--transpileOnly -H --esm --files --swc")
        .operands(&[StartOf(Script(JavaScript))])
        .examples(&["ts-node -c -D 7006 --cwd d x.ts => in d; javascript file x.ts"]),
    row("ruby jruby")
        .with(RunsAnyCode)
        .options(Source(Other), "-e")
        .options(Preload(Other), "-r")
        .options(Options, "$RUBYOPT")
        .options(Directory, "-C|-X")
        .options(LoadsOnly, "-c")
        .options(Inert, "--version -h|--help")
        .parameters("-i?")
        .values("-I -E|--encoding -F? -K? -W? -x? -0?")
        .flags("-a -d -l -n -p -s -S -v -w")
        .operands(&[StartOf(Script(Other))])
        .does(launch::ruby)
        .examples(&[
            "ruby -Ilib -r a/b -e x => module a/b; other x",
            "ruby -c x.rb =>",
            "ruby -c -r a x.rb => module a",
            "ruby -Ke -X d x.rb => in d; other file x.rb",
        ]),
    row("perl")
        .with(RunsAnyCode)
        .options(Source(Other), "-e|-E")
        .options(PerlModule, "-M|-m")
        .options(Options, "$PERL5OPT")
        .options(LoadsOnly, "-c -V")
        .options(Inert, "-v -h")
        .parameters("-i? -C?")
        .values("-I -F? -D? -x?")
        .flags("-0 -7 -a -d -f -g -l -n -p -s -S -t -T -u -U -w -W -X")
        .operands(&[StartOf(Script(Other))])
        .does(perl::perl)
        .examples(&[
            "perl5.36 -MA::B=c -le x => module A::B; other x",
            "perl -0777pi.bak -e x f => write f; other x",
            "perl -ne x f => other x",
            "perl -wc -MA::B x.pl => module A::B",
            "perl -c lib/A/B.pm =>",
            "perl -MA::B -v =>",
        ]),
    row("php")
        .with(RunsAnyCode)
        .options(Source(Other), "-r -R -B -E")
        .options(StartOf(Script(Other)), "-f")
        .options(Inert, "-l -v|--version -m -i -S")
        .values("-c -d -t -z")
        .operands(&[StartOf(Script(Other))])
        .examples(&[
            "php -d a=b x.php => other file x.php",
            "php -l x.php =>",
            "php vendor/bin/phpunit -c f => other file vendor/bin/phpunit; run phpunit -c f",
        ]),
    row("lua luajit Rscript julia osascript tclsh expect")
        .with(RunsAnyCode)
        .options(Source(Other), "-e")
        .options(Inert, "--version")
        .operands(&[StartOf(Script(Other))])
        .examples(&["lua5.4 x.lua => other file x.lua"]),
    single_dash("java")
        .with(RunsAnyCode)
        .options(StartOf(Script(Other)), "-jar")
        .options(StartOf(JavaClass), "-m|--module")
        .options(
            Host,
            "-Dhttp.proxyHost -Dhttps.proxyHost -Dftp.proxyHost -DsocksProxyHost",
        )
        .options(
            Inert,
            "-version -help --dry-run --list-modules -d|--describe-module",
        )
        .values(
            "-cp|-classpath|--class-path -p|--module-path --add-modules --add-opens --add-exports \
             --source --upgrade-module-path --enable-native-access",
        )
        .flags("-ea -da -server -client --enable-preview")
        .operands(&[StartOf(JavaClass)])
        .examples(&[
            "java -Xmx2g -cp lib a.b.Main x => module a.b.Main",
            "java -Dhttps.proxyHost=p.example a.Main => host p.example; module a.Main",
            "java -Dk=v -jar x.jar a.b => other file x.jar",
            "java --enable-native-access m a.Main => module a.Main",
            "java --describe-module a.b =>",
        ]),
];
