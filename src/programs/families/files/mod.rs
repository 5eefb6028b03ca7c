//! Programs that write files.

pub mod archives;
pub mod changes;
pub mod patches;
mod sed;

use super::notation::*;

const fn writer(names: &'static str) -> Spec {
    text(names)
        .with(Prefixes)
        .output(Silent)
        .first_word(Operand)
}

/// What `cp`, `mv`, `ln` and `install` share.
const PLACING: Spec = SHARED
    .parameters("-t|--target-directory")
    .values("-S|--suffix --backup?")
    .flags("--no-target-directory|-T -f|--force -i|--interactive -v|--verbose -b");

const TEE: Spec = text("tee")
    .with(Prefixes)
    .first_word(Operand)
    .flags("-a|--append");

pub const ROWS: &[Spec] = &[
    writer("cp")
        .sharing(PLACING)
        .flags("-r|-R|--recursive -a|--archive --symbolic-link|-s -n|--no-clobber --parents")
        .values("--no-preserve --sparse")
        .does(changes::copy)
        .examples(&[
            "cp a b => copy b",
            "cp -rt d a/b c => copy d/b; copy d/c",
            "cp a d/ => copy d/a",
        ]),
    writer("mv")
        .sharing(PLACING)
        .does(changes::rename)
        .examples(&["mv -f a b d => move d/a; move d/b"]),
    writer("ln link")
        .sharing(PLACING)
        .flags("-s|--symbolic -r|--relative -n|--no-dereference")
        .does(changes::link)
        .examples(&["ln -sf a b => link b", "ln -s d/a => link ./a"]),
    writer("install")
        .note(Verb, "install")
        .sharing(PLACING)
        .options(Hook, "--strip-program")
        .values("-m|--mode -o|--owner -g|--group")
        .flags("-d|--directory -D")
        .does(changes::install)
        .examples(&["install -Dm 755 a b => copy b", "install -d a => folder a"]),
    writer("rm unlink rmdir grm srm")
        .flags("-r|-R|--recursive -f|--force -d|--dir -v|--verbose -i -I --no-preserve-root")
        .does(changes::remove)
        .examples(&["rm -rf a -- -b => remove a; remove -b"]),
    writer("trash trash-put rimraf del-cli")
        .does(changes::discard)
        .examples(&["trash -v a => remove a"]),
    text("gio")
        .subcommands(&[
            text("trash").options(Inert, "--list --empty --restore").does(changes::discard),
            text("remove").does(changes::remove),
            text("move").does(changes::rename),
            text("copy").does(changes::copy),
            text("cat").operands(&[Shown]),
            row("open mount"),
        ])
        .examples(&["gio trash -f a => remove a"]),
    writer("rename rename.ul prename file-rename")
        .note(Verb, "rename")
        .options(Inert, "-n|--no-act|--nono")
        .does(changes::rename_all)
        .examples(&[
            "rename .a .b f.a g.c => move f.b",
            "rename 's/a$/b/' f.a g.c => move f.b",
        ]),
    writer("shred")
        .values("-n|--iterations -s|--size --random-source")
        .flags("-u")
        .parameters("--remove?")
        .operands(&[Written])
        .does(changes::shred)
        .examples(&["shred -n 3 a => write a", "shred -u a => write a; remove a"]),
    writer(
        "blkdiscard mkswap mkfs mke2fs mkfs.ext mkfs.xfs mkfs.btrfs mkfs.vfat \
         fallocate mkfifo",
    )
    .values("-n -s|--size -t|--type -L -l|--length -o|--offset -m|--mode")
    .operands(&[Written])
    .examples(&["mkfs.ext4 -L x /dev/sdz => write /dev/sdz"]),
    text("wipefs")
        .with(Prefixes)
        .first_word(Operand)
        .options(Inert, "-n|--no-act")
        .parameters("-o|--offset")
        .values("-t|--types -O|--output")
        .flags("-a|--all")
        .does(|call| {
            if call.has(opt!("wipefs -a -o")) {
                call.write_all(&call.operands(), &FileChange::Touch);
            }
        })
        .examples(&["wipefs -af /dev/sdz => write /dev/sdz", "wipefs /dev/sdz =>"]),
    writer("touch")
        .values("-d|--date -r|--reference -t --time")
        .operands(&[Written])
        .examples(&["touch -r a b => write b"]),
    writer("mkdir")
        .values("-m|--mode")
        .flags("-p|--parents -v|--verbose")
        .does(changes::make_folder)
        .examples(&["mkdir -pm 700 a => folder a"]),
    writer("chmod chown chgrp chattr")
        .parameters("--from")
        .values("--reference")
        .flags(
            "-R|--recursive -v|--verbose -c|--changes -f|--silent|--quiet -h|--no-dereference -H \
             -L -P --preserve-root",
        )
        .does(changes::change_mode)
        .examples(&[
            "chmod -R 755 a => write a",
            "chmod -x a => write a",
            "chattr +i a => write a",
        ]),
    writer("setfacl")
        .values("-m|--modify -x|--remove -M -X --set")
        .operands(&[Written])
        .examples(&["setfacl -m u:a:w f => write f"]),
    writer("truncate")
        .parameters("-s|--size")
        .values("-r|--reference")
        .does(changes::truncate)
        .examples(&["truncate -s 0 a => write a"]),
    TEE.does(|call| changes::tee(call, true))
        .examples(&["tee -a f <<< x => write f; print x"]),
    TEE.named("sponge")
        .does(|call| changes::tee(call, false))
        .examples(&["sponge f <<< x => write f"]),
    text("dd")
        .first_word(Operand)
        .does(changes::dd)
        .examples(&["dd if=a of=b bs=1M => write b"]),
    text("sed gsed")
        .with(Prefixes)
        .parameters("-e|--expression -f|--file -i|--in-place?")
        .values("-l|--line-length")
        .flags("-E|-r|--regexp-extended -n|--quiet|--silent -u|--unbuffered -s|--separate --posix")
        .does(sed::sed)
        .examples(&[
            "sed -Ei.bak s/a/b/ f g => write f; write g",
            "sed 's|\\(a\\)+|[\\1&]|g' <<< a+a+ => print [aa+][aa+]",
            "sed -e '/^#/d' -e 's/ *$//' <<< '#a⏎b ' => print b",
            "sed -n 2p <<< 'a⏎b⏎c' => print b",
            "sed '1i x; y' <<< 'a⏎b' => print x; y⏎a⏎b",
            "sed -e '$a\\' -e x <<< 'a⏎b' => print a⏎b⏎x",
            "sed '1,2 c x' <<< 'a⏎b⏎c' => print x⏎c",
            "sed '/a/!d;2q' <<< 'b⏎a⏎a' => print a",
            "sed -n '/b/,/c/{/c/!p;}' <<< 'a⏎b⏎x⏎c⏎d' => print b⏎x",
            "sed '2d;1,2s/^/x/' <<< 'a⏎b⏎c' => print xa⏎c",
            "sed y/a/b/ <<< a =>",
            "sed -n '/a/,$!{w f⏎s/b/c/gw g⏎}' => write f; write g",
            "sed -e '1e x y' -e 2d => shell x y",
            "sed s/a/b/e => shell …",
            "sed 's/[^/]*/e/;s/[]/[:alpha:]/]/w/;y/ew/we/;b end;a\\⏎w f' =>",
            "sed -n 's/a/b/w /dev/stdout' =>",
        ]),
    text("yq")
        .flags("-i|--inplace|--in-place")
        .parameters("--from-file --expression")
        .values("-o|--output-format -p|--input-format -I|--indent -f|--front-matter")
        .subcommands(&[text("eval|e eval-all|ea").does(changes::yq)])
        .does(changes::yq)
        .examples(&["yq -i .a=1 f => write f", "yq .a f =>"]),
    text("sd")
        .flags("-p|--preview")
        .values("-f|--flags -n|--max-replacements")
        .does(changes::replace)
        .examples(&[
            "sd a.example b f => write f; maybe nothing",
            "sd -p a b f =>",
        ]),
    text("tar gtar bsdtar")
        .first_word(Operand)
        .with(Prefixes)
        .with(BareBundle)
        .options(
            Hook,
            "-I|--use-compress-program --to-command -F|--info-script|--new-volume-script \
             --rsh-command",
        )
        .options(Options, "$TAR_OPTIONS")
        .options(Written, "--index-file --volno-file")
        .parameters(
            "-f|--file -C|--directory --strip-components -g|--listed-incremental \
             --checkpoint-action --add-file",
        )
        .parameters("-T|--files-from -X|--exclude-from --exclude")
    .values(
            "-b|--blocking-factor --transform|--xform \
             --owner --group --mode --mtime --checkpoint? -H|--format -K|--starting-file \
             -N|--newer|--after-date -V|--label --newer-mtime --sort --suffix --warning",
        )
        .flags(
            "-c|--create -x|--extract|--get -t|--list -r|--append -u|--update -A -O|--to-stdout \
             --delete --remove-files --force-local --exclude-vcs --exclude-vcs-ignores --no-recursion",
        )
        .does(archives::tar)
        .examples(&[
            "tar czf a.tgz d => write a.tgz",
            "tar -xf a.tgz -C d f => write d/f",
            "tar xf a.tgz -C d => folder d; write d/…",
            "tar xf a.tgz -C d --strip-components=1 p/q/f => write d/q/f",
            "tar xf a.tgz -C d --strip-components=1 p/ => folder d; write d/…",
            "tar tf a.tgz =>",
            "TAR_OPTIONS='-I x' tar tf a => shell x",
            "tar cf a -g s --checkpoint-action 'exec=x y' d => shell x y; write a; write s",
        ]),
    text("unzip")
        .flags("-l -p -t -c -Z")
        .credentials("-P")
        .parameters("-d")
        .values("-x")
        .operands(&[Read, Value])
        .does(archives::unzip)
        .examples(&[
            "unzip -o a.zip f -d d => write d/f",
            "unzip a.zip -d d => folder d; write d/…",
            "unzip -l a.zip f =>",
        ]),
    text("zip")
        .credentials("-P|--password")
        .options(Hook, "-TT|--unzip-command")
        .options(Written, "-O|--out|--output-file")
        .parameters("-x|--exclude -i|--include")
        .values("-b -n -t")
        .flags("-r|--recurse-paths -m|--move -d|--delete -@|--names-stdin")
        .operands(&[Written, Value])
        .does(archives::zip)
        .examples(&["zip -r a.zip d => write a.zip", "zip -m a.zip f => write a.zip; remove f"]),
    text("python:zipfile python:tarfile")
        .options(Read, "-l|--list -t|--test -e|--extract")
        .options(Written, "-c|--create")
        .does(archives::python)
        .examples(&["python -m zipfile -c a.zip d => module zipfile; write a.zip"]),
    text("7z 7za 7zr 7zz")
        .credentials("-p?")
        .parameters("-o? -x?")
        .values("-m? -t? -v? -i? -w?")
        .flags("-so -si -sdel")
        .does(archives::seven_zip)
        .examples(&["7z a -sdel a.7z d => write a.7z; remove d", "7z x -od a.7z f => write d/f"]),
    text("gzip gunzip pigz unpigz bzip2 bunzip2 xz unxz lzma unlzma zstd unzstd lz4 brotli compress")
        .flags("-c|--stdout -d|--decompress -k|--keep -l|--list -t|--test -r|--recursive --rm")
        .parameters("-S|--suffix")
        .values("-T|--threads -D -p|--processes")
        .options(Written, "-o")
        .note(Verb, "compress")
        .does(archives::compress)
        .note(
            Implied,
            "gunzip=-d unpigz=-d bunzip2=-d unxz=-d unlzma=-d unzstd=-d zstd=-k unzstd=-k \
             lz4=-k brotli=-k",
        )
        .note(Suffix, "gzip=.gz pigz=.gz bzip2=.bz2 xz=.xz lzma=.lzma zstd=.zst lz4=.lz4 brotli=.br compress=.Z")
        .examples(&[
            "gunzip f.gz => write f; remove f.gz",
            "gzip f => write f.gz; remove f",
            "gzip -c f =>",
            "unzstd f.zst => write f",
            "zstd --rm f => write f.zst; remove f",
        ]),
    text("patch")
        .note(Verb, "patch")
        .with(Prefixes)
        .options(Directory, "-d|--directory")
        .options(Inert, "--dry-run")
        .parameters("-p|--strip -i|--input -o|--output")
        .options(Written, "-r|--reject-file")
        .values("-F|--fuzz -B|--prefix -D|--ifdef -V|--version-control -z|--suffix -Y -g")
        .flags("-R|--reverse")
        .operands(&[Read])
        .does(patches::patch)
        .examples(&[
            "patch -p1 <<< '--- a/d/f⏎+++ b/d/f' => write d/f",
            "patch f f.diff => write f",
            "patch -p1 <<< '--- a/f⏎+++ /dev/null⏎@@⏎--- /dev/null⏎+++ b/g' => remove f; write g",
            "patch -Rp1 <<< '--- a/f⏎+++ /dev/null⏎@@⏎--- /dev/null⏎+++ b/g' => write f; remove g",
            "patch -p1 <<< 'diff --git a/f b/f⏎deleted file mode 100644' => remove f",
            "patch -p1 <<< 'diff --git a/f b/g⏎rename from f⏎rename to g⏎--- a/f⏎+++ b/g' => remove f; write g",
            "patch -p1 <<< 'rename from f⏎--- a/g⏎+++ b/g' => write g",
        ]),
    text("apply_patch applypatch")
        .does(patches::apply_patch)
        .examples(&[
            "apply_patch <<< '*** Update File: f⏎*** Move to: g⏎+*** Add File: h' => remove f; \
             write g",
            "apply_patch <<< '*** Delete File: f⏎*** Update File: g' => remove f; write g",
        ]),
    text("vi vim nvim view ex ed nano emacs sudoedit")
        .note(Verb, "view")
        .parameters("-c --cmd")
        .values("-u -S --eval")
        .flags("-R -e -E --headless --batch|-batch")
        .options(Inert, "--version")
        .note(Implied, "view=-R ex=-e ed=-e")
        .does(changes::editor)
        .examples(&["vim -c wq f => write f", "view f =>"]),
    text("dos2unix unix2dos")
        .values("-c")
        .flags("-n|--newfile")
        .does(changes::convert)
        .examples(&["dos2unix f => write f"]),
    unscanned("umount killall").first_word(Operand),
    unscanned("unrar").credentials("-p?"),
];
