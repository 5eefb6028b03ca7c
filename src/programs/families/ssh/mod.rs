//! ssh, and the programs that copy through it.

mod config;
pub mod connection;
mod copy;
mod filters;

use super::notation::*;

const SSH: Spec = direct("ssh")
    .note(Verb, "ssh")
    .with(Elsewhere)
    .options(Forward, "-L -R")
    .options(Host, "-W")
    .options(Written, "-E")
    .options(Inert, "-G -V -Q")
    .parameters("-o -J -F -O -l")
    .reads("-i")
    .values("-p -b -B -c -D -e -I -m -P -S -w")
    .flags("-4 -6 -A -a -C -f -g -K -k -N -n -q -s -T -t -v -X -x -Y -y")
    .operands(&[Parameter, StartOf(Words)])
    .does(connection::ssh);

pub const ROWS: &[Spec] = &[
    SSH.named("autossh")
        .values("-M")
        .examples(&["autossh -M 0 -N a.example => host a.example"]),
    SSH.flags("-M").examples(&[
        "ssh -p 22 me@a.example -t x 'y; z' => host a.example; remote shell x y; z",
        "ssh -oHostName=a.example -J j.example:22,k.example box => host a.example; host \
         j.example; host k.example; remote shell stdin",
        "ssh -NL 5432:db.example:5432 ssh://a.example:22 => host db.example; host a.example",
        "ssh -N -o 'ProxyCommand nc %h %p' a.example => host a.example; shell nc a.example 22",
        "ssh -o SetEnv=A=1 -i b.example a.example x => host a.example; set A; remote shell x",
        "ssh -G a.example =>",
        "SSH_ASKPASS=x SSH_ASKPASS_REQUIRE=force ssh -N a.example => host a.example; shell \
         configured x",
        "SSH_ASKPASS=x ssh -N a.example => host a.example",
        "ssh -NF - me@box <<< 'Match user me⏎HostName a.example' => host a.example",
        "ssh -NF - -l you box <<< 'Match user me⏎HostName a.example' => host box",
        "ssh -NF - box <<< 'Match exec \"x %h\"⏎HostName a.example⏎Host *⏎HostName b.example' => \
         host b.example; host a.example; shell configured x b.example",
        "ssh -NF - box <<< 'Match !host box exec x⏎HostName a.example' => host box",
    ]),
    direct("mosh")
        .with(Elsewhere)
        .options(Hook, "--client")
        .parameters("--ssh --server")
        .values("-p|--port --predict --family --bind-server --experimental-remote-ip")
        .flags("-a -n -o|--predict-overwrite -4 -6 --ssh-pty --no-init --local")
        .operands(&[Parameter, StartOf(CommandOrShell)])
        .does(connection::mosh)
        .examples(&[
            "mosh -p 1 me@a.example -- x y => host a.example; remote run x y",
            "mosh --ssh 'x -y' a.example z => host a.example; shell x -y \"$@\"; remote run z",
        ]),
    direct("scp")
        .first_word(Operand)
        .options(Hook, "-S -D")
        .parameters("-o -J -F")
        .with(IgnoresInput)
        .reads("-i")
        .values("-l -P -c -X")
        .flags("-3 -4 -6 -A -B -C -O -p -q -R -r -T -v")
        .operands(&[Parameter])
        .does(copy::scp)
        .examples(&[
            "scp -P 22 … ./b.example:c me@a.example:d => host a.example",
            "scp '[2001:db8::1]:d/f' . => host 2001:db8::1; write ./f",
            "scp f … => host …; copy …",
            "scp -S x f a.example: => host a.example; shell x",
        ]),
    direct("sftp")
        .options(Hook, "-S -D")
        .parameters("-o -J -F -b")
        .reads("-i")
        .values("-l -P -B -c -R -s -X")
        .flags("-4 -6 -a -A -C -f -N -p -q -r -v")
        .operands(&[Parameter, Parameter])
        .does(connection::sftp)
        .examples(&[
            "sftp -b f me@a.example:d => host a.example",
            "sftp a.example:f g => host a.example; write g",
            "sftp a.example <<< 'put a b⏎-get -p d/f e/⏎!x' => host a.example; write e/f; shell x",
            "sftp -p a.example => host a.example",
            "sftp -D 'x y' => shell x y",
        ]),
    direct("sshfs")
        .parameters("-o -F")
        .values("-p")
        .flags("-1 -C -d -f -s")
        .operands(&[Parameter, Parameter])
        .does(connection::sshfs)
        .examples(&[
            "sshfs -o reconnect,ProxyJump=j.example,ssh_command=x a.example: d => host a.example; \
             host j.example; shell x \"$@\"",
        ]),
    direct("ssh-copy-id")
        .parameters("-o -F")
        .values("-i -p")
        .flags("-f -n -s")
        .operands(&[Parameter, Parameter])
        .does(connection::mount)
        .examples(&["ssh-copy-id -p 22 -s a.example => host a.example"]),
    direct("rsync rsync-ssl")
        .with(IgnoresInput)
        .first_word(Operand)
        .options(Written, "--log-file --write-batch --only-write-batch")
        .parameters("-e|--rsh --rsync-path --files-from --backup-dir --partial-dir -T|--temp-dir")
        .parameters("-f|--filter --exclude --include --exclude-from --include-from")
    .reads("--password-file --read-batch --early-input")
    .values(
            "-B|--block-size -M|--remote-option --port --chmod --chown --bwlimit --timeout --link-dest --compare-dest \
             --copy-dest --suffix --log-file-format --out-format --max-size \
             --min-size --max-alloc --info --usermap --groupmap --address --contimeout \
             -@|--modify-window --copy-as --debug --iconv --max-delete --compress-level \
             --compress-choice --checksum-choice --checksum-seed --skip-compress --sockopts \
             --stop-after --stop-at --stderr --outbuf --protocol \
             --config --type",
        )
        .flags(
            "-a|--archive -r|--recursive --dry-run|-n -v|--verbose -z|--compress \
             -h|--human-readable -P -q|--quiet -u|--update -c|--checksum -l|--links \
             -L|--copy-links -p|--perms -t|--times -i|--itemize-changes -R|--relative \
             -H|--hard-links -A|--acls -X|--xattrs -x|--one-file-system -b|--backup -d|--dirs \
             -k|--copy-dirlinks -K|--keep-dirlinks -E|--executability -o|--owner -g|--group -D \
             -U|--atimes -N|--crtimes -O|--omit-dir-times -J|--omit-link-times -S|--sparse \
             -W|--whole-file -m|--prune-empty-dirs -I|--ignore-times -y|--fuzzy -C|--cvs-exclude \
             -F -0|--from0 -s|--secluded-args -4|--ipv4 -6|--ipv6 --delete --del|--delete-during \
             --delete-before --delete-delay --delete-after --delete-excluded --progress --partial \
             --remove-source-files --list-only --inplace --append --append-verify --mkpath \
             --safe-links --copy-unsafe-links --devices --specials --super --fake-super \
             --preallocate --existing --ignore-existing --ignore-missing-args --ignore-errors \
             --force --delay-updates --numeric-ids --size-only --stats --blocking-io --fsync",
        )
        .operands(&[Parameter])
        .does(copy::rsync)
        .examples(&[
            "rsync -az --exclude b.example: d/ a.example::m => host a.example",
            "rsync -e 'ssh -J j.example' f a.example: => host a.example; shell ssh -J j.example \
             \"$@\"",
            "rsync -a …/ b.example/ => copy b.example/",
            "rsync --log-file l --stop-at 23:59 f a.example: => host a.example; write l",
            "rsync --rsync-path 'x y' f a.example: => host a.example; remote shell x y",
            "RSYNC_PROXY=p.example:1 rsync f a.example::m => host a.example; host p.example",
            "RSYNC_PROXY=p.example:1 rsync f a.example:d => host a.example",
            "rsync -a --max-alloc … --delete-after s/ d/ => remove d/; copy d/",
            "rsync -b --backup-dir old s/ d/ => copy d/; write d/old/…",
            "rsync --files-from=l.example:f s a.example: => host a.example; host l.example",
            "RSYNC_CONNECT_PROG='x %H' rsync f a.example::m => host a.example; shell x a.example",
            "rsync --remove-source-files f a.example: => host a.example; remove f",
            "rsync --list-only a.example:f . => host a.example",
        ]),
];
