//! Which of these programs' outputs hold their input.

use super::*;
use crate::programs::families::text::filters;

/// openssl's commands that give only something public, or a digest.
const PUBLIC_RESULTS: &str = "x509 req crl verify ca dgst mac sha1 sha224 sha256 sha384 sha512 \
    sha3-256 sha3-512 md5 rand genrsa genpkey version help list";

pub fn openssl(call: &mut Call) {
    for source in call.values(opt!("openssl -pass -passin -passout -password")) {
        call.opens(source.strip_prefix("file:").unwrap_or_default());
    }
    let operands = call.operands();
    let Some((&command, later)) = operands.split_first() else {
        return;
    };
    if has_word("dgst verify md5", command) || command.starts_with("sha") {
        later.iter().for_each(|file| call.opens(file));
    }
    let is_public = call.has(opt!("openssl -pubout -pubin -nokeys"))
        || call.has(opt!("openssl -noout")) && !call.has(opt!("openssl -text"));
    if !is_public && !has_word(PUBLIC_RESULTS, command) {
        pass_on(call);
    }
}

fn pass_on(call: &mut Call) {
    let mut files = Vec::from_iter(call.value(opt!("openssl -in")));
    files.extend(
        call.value(opt!("openssl -inkey"))
            .filter(|_| call.has(opt!("openssl -export"))),
    );
    let text = call.secrets_of(&files);
    call.disclose_in(call.value(opt!("openssl -out")).unwrap_or("-"), text);
}

pub fn base64(call: &mut Call) {
    match call.has(opt!("openssl -in -out")) {
        true => pass_on(call),
        false => filters::base64(call),
    }
}

/// The file of `ssh-keygen -f` is written, unless an option only asks about it.
pub fn key_file(call: &mut Call) {
    match call.value(opt!("ssh-keygen -f")) {
        Some(file) if call.has(opt!("ssh-keygen -B -e -F -i -l -L -Q -r -y -Y")) => {
            call.opens(file)
        }
        Some(file) => call.touch(file),
        None => {}
    }
}

/// gpg prints what it decrypts, and puts its other results beside their file.
pub fn gpg(call: &mut Call) {
    let files = call.operands();
    let converts = call.has(opt!("gpg -c -e -d -s --clear-sign --enarmor --dearmor"));
    if converts || call.has(opt!("gpg -b --import --verify --show-keys")) {
        files.iter().for_each(|file| call.opens(file));
    }
    if converts && !call.has(opt!("gpg -b")) {
        let ending = if call.has(opt!("gpg -a --clear-sign --enarmor")) {
            "asc"
        } else {
            "gpg"
        };
        let file = files.first().filter(|_| !call.has(opt!("gpg -d -o")));
        let beside = file.map(|file| format!("{file}.{ending}"));
        beside.iter().for_each(|file| call.touch(file));
        let text = call.secrets_of(&files);
        call.disclose_in(
            beside
                .as_deref()
                .or(call.value(opt!("gpg -o")))
                .unwrap_or("-"),
            text,
        );
    }
}

pub fn htpasswd(call: &mut Call) {
    match call.operands().first() {
        Some(file) if call.has(opt!("htpasswd -v")) => call.opens(file),
        Some(file) if !call.has(opt!("htpasswd -n")) => call.touch(file),
        _ => {}
    }
}
