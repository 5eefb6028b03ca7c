//! Programs that write files.

use super::notation::*;

pub(super) const FAMILY: Family = Family {
    title: "Programs that write files",
    rows: ROWS,
};

const fn writer(names: &'static str) -> Spec {
    text(names).with(Traits::PREFIXES.and(Traits::SILENT))
}

/// What `cp`, `mv`, `ln` and `install` share.
const PLACING: Options = &[
    (Value, "-t|--target-directory -S|--suffix --backup?"),
    (
        Flag,
        "--no-target-directory|-T -f|--force -i|--interactive -v|--verbose -b",
    ),
];

const ROWS: &[Spec] = &[
    writer("cp")
        .shared(PLACING)
        .options(&[
            (
                Flag,
                "-r|-R|--recursive -a|--archive --symbolic-link|-s -n|--no-clobber --parents",
            ),
            (Value, "--no-preserve --sparse"),
        ])
        .does(B::Copy)
        .examples(&[
            "cp a b => copy b",
            "cp -rt d a/b c => copy d/b; copy d/c",
            "cp a d/ => copy d/a",
        ]),
    writer("mv")
        .shared(PLACING)
        .does(B::Move)
        .examples(&["mv -f a b d => move d/a; move d/b"]),
    writer("ln link")
        .shared(PLACING)
        .options(&[(Flag, "-s|--symbolic -r|--relative -n|--no-dereference")])
        .does(B::Link)
        .examples(&["ln -sf a b => link b", "ln -s d/a => link ./a"]),
    writer("install")
        .shared(PLACING)
        .options(&[
            (Value, "-m|--mode -o|--owner -g|--group"),
            (Flag, "-d|--directory -D"),
        ])
        .does(B::Install)
        .examples(&["install -Dm 755 a b => copy b", "install -d a => folder a"]),
    writer("rm unlink rmdir trash")
        .options(&[(
            Flag,
            "-r|-R|--recursive -f|--force -d|--dir -v|--verbose -i -I --no-preserve-root",
        )])
        .does(B::Remove)
        .examples(&["rm -rf a -- -b => remove a; remove -b"]),
    writer(
        "shred wipefs blkdiscard mkswap mkfs mke2fs mkfs.ext mkfs.xfs mkfs.btrfs mkfs.vfat \
         fallocate mkfifo",
    )
    .options(&[(
        Value,
        "-n|--iterations -s|--size -t|--type -L -l|--length -o|--offset -m|--mode",
    )])
    .operands(&[Written])
    .examples(&[
        "shred -un 3 a => write a",
        "mkfs.ext4 -L x /dev/sdz => write /dev/sdz",
    ]),
    writer("touch")
        .options(&[(Value, "-d|--date -r|--reference -t")])
        .operands(&[Written])
        .examples(&["touch -r a b => write b"]),
    writer("mkdir")
        .options(&[(Value, "-m|--mode"), (Flag, "-p|--parents -v|--verbose")])
        .does(B::MakeFolder)
        .examples(&["mkdir -pm 700 a => folder a"]),
    writer("chmod chown chgrp chattr")
        .options(&[
            (Value, "--reference --from"),
            (
                Flag,
                "-R|--recursive -v|--verbose -c|--changes -f|--silent|--quiet -h|--no-dereference \
                 --preserve-root",
            ),
        ])
        .does(B::ChangeMode)
        .examples(&[
            "chmod -R 755 a => write a",
            "chmod -x a => write a",
            "chattr +i a => write a",
        ]),
    writer("setfacl")
        .options(&[(Value, "-m|--modify -x|--remove -M -X --set")])
        .operands(&[Written])
        .examples(&["setfacl -m u:a:w f => write f"]),
    writer("truncate")
        .options(&[(Value, "-s|--size -r|--reference")])
        .does(B::Truncate)
        .examples(&["truncate -s 0 a => write a"]),
    text("tee sponge")
        .with(Traits::PREFIXES)
        .options(&[(Flag, "-a|--append")])
        .does(B::Tee)
        .examples(&["tee -a f <<< x => write f; print x"]),
    text("dd")
        .does(B::Dd)
        .examples(&["dd if=a of=b bs=1M => write b"]),
    text("sed gsed")
        .with(Traits::PREFIXES)
        .options(&[
            (
                Value,
                "-e|--expression -f|--file -l|--line-length -i|--in-place?",
            ),
            (
                Flag,
                "-E|-r|--regexp-extended -n|--quiet|--silent -u|--unbuffered",
            ),
        ])
        .does(B::Sed)
        .examples(&[
            "sed -Ei.bak s/a/b/ f g => write f; write g",
            "sed 's|\\(a\\)+|[\\1&]|g' <<< a+a+ => print [aa+][aa+]",
            "sed -e '/^#/d' -e 's/ *$//' <<< '#a⏎b ' => print b",
            "sed -n 2p <<< 'a⏎b⏎c' => print b",
            "sed '1i x; y' <<< 'a⏎b' => print x; y⏎a⏎b",
            "sed -e '$a\\' -e x <<< 'a⏎b' => print a⏎b⏎x",
            "sed '1,2 c x' <<< 'a⏎b⏎c' => print x⏎c",
            "sed y/a/b/ <<< a =>",
            "sed -n '/a/,$!{w f⏎s/b/c/gw g⏎}' => write f; write g",
            "sed -e '1e x y' -e 2d => shell x y",
            "sed s/a/b/e => shell …",
            "sed 's/[^/]*/e/;s/[]/[:alpha:]/]/w/;y/ew/we/;b end;a\\⏎w f' =>",
            "sed -n 's/a/b/w /dev/stdout' =>",
        ]),
    text("yq")
        .options(&[(Flag, "-i|--inplace|--in-place"), (Value, "-o -p -I")])
        .subcommands(&[text("eval|e").does(B::EditInPlace)])
        .does(B::EditInPlace)
        .examples(&["yq -i .a=1 f => write f", "yq .a f =>"]),
    text("tar gtar bsdtar")
        .with(Traits::PREFIXES.and(Traits::BARE_BUNDLE))
        .options(&[
            (Hook, "-I|--use-compress-program --to-command"),
            (
                Value,
                "-f|--file -C|--directory -T|--files-from -X|--exclude-from -b --exclude \
                 --strip-components --transform --owner --group --mode --mtime",
            ),
            (
                Flag,
                "-c|--create -x|--extract|--get -t|--list -r|--append -u|--update -A \
                 -O|--to-stdout --delete --remove-files --force-local",
            ),
        ])
        .does(B::Tar)
        .examples(&[
            "tar czf a.tgz d => write a.tgz",
            "tar -xf a.tgz -C d f => write d/f",
            "tar xf a.tgz -C d => folder d; write d/…",
            "tar xf a.tgz -C d --strip-components=1 p/q/f => write d/q/f",
            "tar xf a.tgz -C d --strip-components=1 p/ => folder d; write d/…",
            "tar tf a.tgz =>",
        ]),
    text("unzip")
        .options(&[(Value, "-d -P -x")])
        .does(B::Unzip)
        .examples(&[
            "unzip -o a.zip f -d d => write d/f",
            "unzip a.zip -d d => folder d; write d/…",
            "unzip -l a.zip f =>",
        ]),
    text("zip")
        .options(&[(Value, "-x -i -P")])
        .operands(&[Written, Value])
        .examples(&["zip -r a.zip d => write a.zip"]),
    text("gzip gunzip bzip2 bunzip2 xz unxz zstd unzstd")
        .options(&[
            (
                Flag,
                "-c|--stdout -d|--decompress -k|--keep -l|--list -t|--test",
            ),
            (Value, "-S|--suffix -T"),
            (Written, "-o"),
        ])
        .does(B::Compress)
        .examples(&["gunzip f.gz => write f; remove f.gz", "gzip -c f =>"]),
    text("patch")
        .with(Traits::PREFIXES)
        .options(&[
            (Directory, "-d|--directory"),
            (Inert, "--dry-run"),
            (
                Value,
                "-p|--strip -i|--input -o|--output -r|--reject-file -F|--fuzz",
            ),
        ])
        .does(B::Patch)
        .examples(&[
            "patch -p1 <<< '--- a/d/f⏎+++ b/d/f' => write d/f",
            "patch f f.diff => write f",
        ]),
    text("apply_patch applypatch")
        .does(B::ApplyPatch)
        .examples(&[
            "apply_patch <<< '*** Update File: f⏎*** Move to: g⏎+*** Add File: h' => write f; \
             write g",
        ]),
    text("vi vim nvim ex ed nano emacs sudoedit dos2unix unix2dos")
        .options(&[(Value, "-c --cmd -u -S --eval"), (Inert, "-R --version")])
        .operands(&[Written])
        .examples(&["vim -c wq f => write f"]),
];
