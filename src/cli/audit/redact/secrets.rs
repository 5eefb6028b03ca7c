//! What credentials and their names look like.
//!
//! Each list is one string, because every entry of a table would be a relocation at start-up.

const SECRET_ENDINGS: &str = "password passwd passphrase secret secrets token key credential \
    credentials authorization cookie signature";
const SECRET_WORDS: &str = "pass pwd pw auth pat sig creds bearer jwt";
/// A name that ends so says where a secret is, or what kind it is.
const HARMLESS_LAST_WORDS: &str = "file path dir url uri host addr endpoint name type stdin sock";
const TOKEN_PREFIXES: &str = "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- sk- sk_live_ sk_test_ \
    rk_live_ xoxb- xoxp- xapp- AKIA ASIA AIza ya29. hvs. hf_ npm_ pypi- eyJ";
const SHORTEST_TOKEN: usize = 20;

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ')
        .any(|entry| entry.eq_ignore_ascii_case(word))
}

/// Whether a variable, option, header or field of this name is likely to hold a secret.
pub(super) fn is_secret_name(name: &str) -> bool {
    // The shell's directory, and the sort key of Python, JavaScript and SQL.
    if name == "PWD" || name == "key" || name.starts_with("--no-") {
        return false;
    }
    let name = name.to_ascii_lowercase();
    let mut words = name.split(['_', '-', '.']);
    let last = words.clone().next_back().unwrap_or_default();
    words.any(|word| {
        is_listed(SECRET_WORDS, word)
            || SECRET_ENDINGS
                .split(' ')
                .any(|ending| word.ends_with(ending))
    }) && !is_listed(HARMLESS_LAST_WORDS, last)
        || name == "sshpass"
}

/// Whether `word` has the shape of a well-known service's access token.
pub(super) fn is_token(word: &str) -> bool {
    word.len() >= SHORTEST_TOKEN
        && word.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
        && TOKEN_PREFIXES
            .split(' ')
            .any(|prefix| word.starts_with(prefix))
}

/// Whether `value` only switches something on or off, as in `primary_key=True,`.
pub(super) fn is_constant(value: &str) -> bool {
    is_listed("true false none null", value.trim_end_matches(','))
}

/// Whether `word` names a way to authenticate, and so comes before the secret in a header.
pub(super) fn is_scheme(word: &str) -> bool {
    is_listed("bearer basic token digest negotiate", word)
}

/// Whether this option's value may be `user:password`.
pub(super) fn takes_login(option: &str) -> bool {
    matches!(option, "-u" | "-U" | "-a" | "--user" | "--proxy-user")
}

/// The short option that takes a secret after this program or subcommand.
pub(super) fn secret_option(word: &str) -> Option<&'static str> {
    match word {
        "sshpass" | "login" | "mongo" | "mongosh" | "mongodump" | "mongorestore" => Some("-p"),
        _ if word.starts_with("mysql") || word.starts_with("mariadb") => Some("-p"),
        "redis-cli" | "valkey-cli" => Some("-a"),
        "sqlcmd" | "zip" | "unzip" | "mosquitto_pub" | "mosquitto_sub" => Some("-P"),
        "curl" => Some("-b"),
        _ => None,
    }
}
