//! The files that HTTP clients send, and what they print of a request.

use super::*;
use crate::glob::braces::alternatives;

/// The file that one of curl's options names with `@` or `<`, if it does.
fn file_of<'a>(item: &Item<'a>) -> Option<&'a str> {
    let value = item.value?;
    if item.is(opt!("curl -T")) {
        Some(if value == "." { "-" } else { value })
    } else if item.is(opt!("curl -F")) {
        let file = value.split_once('=')?.1.strip_prefix(['@', '<'])?;
        file.split(';').next().map(|file| file.trim_matches('"'))
    } else if item.is(opt!("curl --data-urlencode --url-query --variable")) {
        let (name, file) = value.split_once('@')?;
        (!name.contains('=')).then_some(file)
    } else if item.is(opt!(
        "curl -d --data-ascii --data-binary --json -H --proxy-header"
    )) {
        value.strip_prefix('@')
    } else {
        None
    }
}

pub fn curl(call: &mut Call, urls: &[Text]) {
    if !call.follows_files() {
        return;
    }
    // The head of a request is printed by `-v`, and its body only in a trace.
    let (mut head, mut body) = (Text::new(), Text::new());
    urls.iter()
        .for_each(|url| head.extend(["> GET ", url, "\n"]));
    for item in call.options() {
        let value = item.value.unwrap_or_default();
        let mut text = match file_of(item) {
            Some(glob) if item.is(opt!("curl -T")) && !call.has(opt!("curl -g")) => {
                let files = alternatives(glob).unwrap_or_else(|| vec![text::OVERFLOW.to_string()]);
                files
                    .iter()
                    .map(|file| call.secrets_in(file, |_, _| false))
                    .collect()
            }
            Some(file) => call.secrets_in(file, |_, _| false),
            None => Text::new(),
        };
        if let Some(name) = value
            .strip_prefix('%')
            .filter(|_| item.is(opt!("curl --variable")))
        {
            text += &call.secrets_of_variable(name.split('=').next().unwrap_or(name));
        } else if item.is(opt!("curl -b")) && !value.contains('=') {
            call.opens(value);
        }
        if !call.has(opt!("curl --unix-socket")) {
            call.sends(text.clone());
        }
        let header = [
            (
                opt!("curl -H --proxy-header -A -e --url-query --variable"),
                "> ",
            ),
            (opt!("curl -u -U --oauth2-bearer"), "> Authorization: "),
            (opt!("curl -b"), "> Cookie: "),
        ];
        let header = header.into_iter().find(|(options, _)| item.is(*options));
        let header = header.map_or(
            if call.has(opt!("curl -G")) {
                "> GET "
            } else {
                ""
            },
            |it| it.1,
        );
        let part = if header.is_empty() {
            &mut body
        } else {
            &mut head
        };
        part.extend([header, &text, value, "\n"]);
    }
    for file in call.values(opt!("curl --trace --trace-ascii --libcurl")) {
        call.disclose_in(
            if file == "%" { "-" } else { file },
            [&*head, &body].concat(),
        );
    }
    if call.has(opt!("curl -v")) {
        call.disclose(head, Form::Lines, Outlet::Errors);
    }
    for format in call.values(opt!("curl -w")) {
        match format.strip_prefix('@') {
            Some(file) => call.shows(file),
            None => call.shows_text(format.to_owned(), Form::Changed),
        }
    }
    for file in urls.iter().filter_map(|url| url.strip_prefix("file://")) {
        let text = call.secrets_in(file, |_, _| false);
        call.disclose_in(call.value(opt!("curl -o")).unwrap_or("-"), text);
    }
}

/// The words of a command line that its configuration files need, for secrets to be followed
/// from the one to the other.
pub fn shared_with_configuration(call: &mut Call, urls: &[Text]) -> Vec<Text> {
    let mut words = Vec::new();
    if call.follows_secrets() && call.has(opt!("curl -K")) {
        words.extend(urls.iter().flat_map(|url| ["--url", url]).map(Text::from));
        let secrets = secret_words(call.scan.words);
        words.extend(
            secrets
                .lines()
                .flat_map(|word| ["-d", word])
                .map(Text::from),
        );
        words.extend(call.has(opt!("curl -v")).then(|| "-v".to_owned()));
    }
    words
}

/// wget logs each URL but for its password, and with `-d` the headers too.
pub fn wget(call: &mut Call, urls: &[Text]) {
    if !call.follows_secrets() {
        return;
    }
    let mut logged = Text::new();
    if !call.has(opt!("wget -q")) {
        let shown = urls.iter().map(|url| without_scheme(url));
        logged.extend(shown.map(|url| url.split_once('/').map_or("", |(_, path)| path)));
    }
    if call.has(opt!("wget -d")) {
        logged += &secret_words(call.scan.words);
    }
    match call.value(opt!("wget -o -a")) {
        Some(log) => call.disclose_in(log, logged),
        None => call.disclose(logged, Form::Changed, Outlet::Errors),
    }
}

/// HTTPie's items name a file after `@`, `=@`, `:=@`, `==@` or `:@`.
pub fn httpie(call: &mut Call) {
    let mut request = Text::new();
    for word in call.operands() {
        if let Some((name, file)) = word.split_once('@')
            && !name.trim_end_matches([':', '=']).contains([':', '=', '/'])
        {
            request += &call.secrets_in(file.split(";type=").next().unwrap_or(file), |_, _| false);
        }
    }
    if !call.has(opt!("http -I")) {
        request += &call.secrets_of(&["-"]);
    }
    let asks_for_request = call
        .values(opt!("http -p"))
        .any(|it| it.contains(['H', 'B']));
    if call.has(opt!("http -v --offline")) || asks_for_request {
        call.shows_text(request.clone(), Form::Changed);
        call.shows_words();
    }
    if !call.has(opt!("http --offline")) {
        call.sends(request);
    }
}
