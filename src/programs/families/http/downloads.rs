//! HTTP clients: their URLs, configuration files and what they save.

use super::*;

const HTTP_METHODS: &str = "GET POST PUT PATCH DELETE HEAD OPTIONS TRACE CONNECT";

pub fn curl(call: &mut Call) {
    let mut urls: Vec<Text> = Vec::new();
    for transfer in call.scan.items.split(|item| item.is(opt!("curl -:"))) {
        let first = urls.len();
        for (item, url) in transfer.iter().filter_map(|item| Some((item, item.value?))) {
            if item.is(opt!("curl --expand-url")) {
                urls.push(with_curl_variables(call, url));
            } else if item.name.is_none() || item.is(opt!("curl --url")) {
                match url.strip_prefix('@') {
                    Some(file) => urls.extend(listed_urls(call, file)),
                    None => urls.push(url.to_owned()),
                }
            }
        }
        if !transfer
            .iter()
            .any(|item| item.is(opt!("curl --unix-socket")))
        {
            urls.iter()
                .skip(first)
                .for_each(|url| contact_globbed(call, url));
        }
    }
    let unproxied = call.value(opt!("curl --noproxy"));
    call.contacts.unproxied = (unproxied.filter(|_| !call.has(opt!("curl -:")))).map(Text::from);
    call.contacts.proxies_any_scheme = true;
    if refuses_redirects(call) {
        let (what, cause) = (Unknown::Redirect, Text::new());
        let redirect = Action::Unknown { what, cause };
        call.actions.retain(|action| *action != redirect);
    }
    curl_configuration(call, &urls);
    curl_outputs(call, &urls);
    uploads::curl(call, &urls);
}

/// Whether `-L` is undone for every URL. `--next` and `-K` may bring other settings.
fn refuses_redirects(call: &Call) -> bool {
    let is_undone = |item: &Item| item.is(opt!("curl --no-location"));
    let switches = call
        .options()
        .filter(|item| item.role == Redirect || is_undone(item));
    let is_off = switches.last().is_some_and(is_undone);
    (is_off || call.value(opt!("curl --max-redirs")) == Some("0")) && !call.has(opt!("curl -: -K"))
}

fn contact_globbed(call: &mut Call, url: &str) {
    if call.has(opt!("curl -g")) || !url.contains(['{', '[']) {
        return call.contacts.url(url);
    }
    for url in expand_glob(url) {
        call.contacts.url(&url);
    }
}

/// `url` with each `{{name}}` replaced by what `--variable` gives it.
fn with_curl_variables(call: &mut Call, url: &str) -> Text {
    let mut pieces = url.split("{{");
    let mut expanded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, after) = piece.split_once("}}").unwrap_or((piece, ""));
        let given = (call.values(opt!("curl --variable")))
            .filter_map(|variable| variable.strip_prefix(name)?.strip_prefix('='))
            .last();
        expanded += &given.map_or_else(|| call.around.unknown_output(), Text::from);
        expanded += after;
    }
    expanded
}

/// The URLs that curl makes of `{a,b}` and `[1-9]`, each cut off after its host.
fn expand_glob(url: &str) -> Vec<Text> {
    let mut done = Vec::new();
    let mut pending = vec![url.to_owned()];
    let mut budget = Limit::Range.most();
    while let Some(url) = pending.pop() {
        let Some((before, choices, after)) = first_glob(&url) else {
            done.push(url);
            continue;
        };
        let Some(left) = budget.checked_sub(choices.len() + url.len() / 256) else {
            done.push(text::OVERFLOW.to_string());
            break;
        };
        budget = left;
        pending.extend((choices.iter().rev()).map(|choice| [before, choice, after].concat()));
    }
    done
}

/// The first glob that comes before the path of `url`, with the text around it.
fn first_glob(url: &str) -> Option<(&str, Vec<Text>, &str)> {
    let (before, glob) = url.split_at(url.find(['{', '['])?);
    let authority = without_scheme(before);
    if authority.contains(['/', '?', '#']) {
        return None;
    }
    if let Some(list) = glob.strip_prefix('{') {
        let (list, after) = list.split_once('}')?;
        return Some((before, list.split(',').map(Text::from).collect(), after));
    }
    let (range, after) = glob.strip_prefix('[')?.split_once(']')?;
    let (range, step) = range.split_once(':').unwrap_or((range, "1"));
    let step = step.parse().ok().filter(|&step: &usize| step > 0)?;
    let (low, high) = range.split_once('-')?;
    let choices = match (low.parse::<usize>(), high.parse::<usize>()) {
        _ if low.len() > Limit::Width.most() => vec![text::OVERFLOW.to_string()],
        (Ok(first), Ok(last)) if last.saturating_sub(first) < Limit::Combinations.most() => (first
            ..=last)
            .step_by(step)
            .map(|n| format!("{n:0width$}", width = low.len()))
            .collect(),
        (Ok(_), Ok(_)) => vec![text::NUMBER.to_string()],
        _ if low.len() == 1 && high.len() == 1 => (low.chars().next()?..=high.chars().next()?)
            .step_by(step)
            .map(Text::from)
            .collect(),
        _ => vec![text::OVERFLOW.to_string()],
    };
    Some((before, choices, after))
}

/// The first of the places for curl's own settings that holds them.
fn curl_defaults(call: &mut Call) -> Option<Text> {
    let places = [
        ("CURL_HOME", ".curlrc"),
        ("XDG_CONFIG_HOME", "curlrc"),
        ("XDG_CONFIG_HOME", ".curlrc"),
        ("HOME", ".curlrc"),
        ("HOME", ".config/curlrc"),
    ];
    places.into_iter().find_map(|(variable, name)| {
        let folder = call.variable(variable)?;
        call.holds(&folder, name).then(|| path::join(&folder, name))
    })
}

/// Each configuration file is another command line, one option a line.
fn curl_configuration(call: &mut Call, urls: &[Text]) {
    let mut files: Vec<Text> = call.values(opt!("curl -K")).map(Text::from).collect();
    if !call.has(opt!("curl -q")) {
        files.extend(curl_defaults(call));
    }
    for content in files.iter().flat_map(|f| call.read(f)).collect::<Vec<_>>() {
        let mut argv = vec![Text::from("curl"), Text::from("-q")];
        for (key, value) in content.lines().filter_map(setting) {
            let key = key.trim_end_matches(':');
            let is_bare = !key.starts_with('-') && !key.is_wholly_unknown();
            argv.push([if is_bare { "--" } else { "" }, key].concat());
            argv.extend((!value.is_empty()).then(|| value.to_owned()));
        }
        argv.extend(uploads::shared_with_configuration(call, urls));
        call.run(argv);
    }
}

fn curl_outputs(call: &mut Call, urls: &[Text]) {
    let folder = call.value(opt!("curl --output-dir"));
    let mut targets = call.given(opt!("curl -o -O"));
    let mut prints = call.has(opt!("curl -w"));
    for format in call.values(opt!("curl -w")) {
        let redirections = format.split("%output{").skip(1);
        for (file, _) in redirections.filter_map(|later| later.split_once('}')) {
            call.touch(file.trim_start_matches(">>"));
        }
    }
    for url in urls {
        let file = match targets.next() {
            Some(option) => option.value.unwrap_or_else(|| remote_name(url)),
            None if call.has(opt!("curl --remote-name-all")) => remote_name(url),
            None => "-",
        };
        if is_standard_output(file) {
            prints = true;
        } else {
            save(call, folder, file);
        }
    }
    let output = prints.then(|| call.around.download());
    call.print(output.unwrap_or_default());
}

fn is_standard_output(file: &str) -> bool {
    matches!(file, "-" | "/dev/stdout" | "/dev/fd/1")
}

/// The name under which a client saves `url`.
fn remote_name(url: &str) -> &str {
    let url = url.split(['?', '#']).next().unwrap_or(url);
    let location = without_scheme(url);
    match location.rsplit_once('/') {
        Some((_, name)) if !name.is_empty() => name,
        None if location.has_open_hole() => location,
        _ => "index.html",
    }
}

/// The path of `name` in `folder`. Unlike a path, a name stays there even if it is unknown.
pub fn placed(folder: Option<&str>, name: &str) -> Text {
    match folder {
        Some(folder) => format!("{}/{name}", folder.trim_end_matches('/')),
        None => name.to_owned(),
    }
}

pub fn save(call: &mut Call, folder: Option<&str>, file: &str) {
    let content = call.around.download();
    if is_standard_output(file) {
        return call.print(content);
    }
    let file = folder.map_or_else(|| file.to_owned(), |folder| path::join(folder, file));
    call.write(&file, FileChange::Replace(content));
}

/// The URLs in a file, where an indented line holds an option instead.
fn listed_urls(call: &mut Call, file: &str) -> Vec<Text> {
    if file.contains("://") || file.is_wholly_unknown() {
        return vec![file.to_owned()];
    }
    let contents = call.read(file);
    let lines = contents.iter().flat_map(|content| content.lines());
    let is_option = |line: &str| line.starts_with([' ', '\t']) && !line.contains("://");
    lines
        .filter(|line| !line.trim_start().starts_with('#') && !is_option(line))
        .flat_map(str::split_ascii_whitespace)
        .map(Text::from)
        .collect()
}

/// The operands and the content of each `-i` file, all contacted.
fn contact_all(call: &mut Call) -> Vec<Text> {
    let mut urls: Vec<Text> = call.operands().into_iter().map(Text::from).collect();
    for file in call.values(opt!("wget -i")) {
        urls.extend(listed_urls(call, file));
    }
    urls.iter().for_each(|url| call.contacts.url(url));
    urls
}

/// The lines of wget's settings files, and then those of `-e`.
fn wget_commands(call: &mut Call) -> Vec<Text> {
    let files = match call.value(opt!("wget --config")) {
        _ if call.has(opt!("wget --no-config")) => [None, None],
        Some(named) => [Some(named.to_owned()), None],
        None => [
            (call.variable("SYSTEM_WGETRC")).or_else(|| Some("/etc/wgetrc".to_owned())),
            (call.variable("WGETRC")).or_else(|| call.in_home(".wgetrc")),
        ],
    };
    let mut commands: Vec<Text> = files.iter().flatten().flat_map(|f| call.read(f)).collect();
    commands.extend(call.values(opt!("wget -e")).map(Text::from));
    commands
}

pub fn wget(call: &mut Call) {
    let mut urls = contact_all(call);
    let commands = wget_commands(call);
    let (mut document, mut folder) = (None, None);
    for (key, value) in commands.iter().flat_map(|c| c.lines()).filter_map(setting) {
        match &*key.to_ascii_lowercase().replace(['_', '-'], "") {
            "httpproxy" | "httpsproxy" | "ftpproxy" => call.contacts.proxy(value),
            "useproxy" => call.contacts.names_proxy |= matches!(value, "off" | "no" | "0"),
            "noproxy" => call.contacts.unproxied = Some(value.to_owned()),
            "input" => {
                let listed = listed_urls(call, value);
                listed.iter().for_each(|url| call.contacts.url(url));
                urls.extend(listed);
            }
            "outputdocument" => document = Some(value),
            "dirprefix" => folder = Some(value),
            "logfile" | "savecookies" => call.touch(value),
            "useaskpass" => call.hook(value, &[]),
            _ => {}
        }
    }
    call.contacts.names_proxy |= call.has(opt!("wget --no-proxy"));
    if !urls.is_empty() && call.value(opt!("wget --max-redirect")) != Some("0") {
        call.unknown(Unknown::Redirect);
    }
    if let Some(archive) = call.value(opt!("wget --warc-file")) {
        call.touch(&format!("{archive}.warc.gz"));
    }
    if let Some(file) = call.value(opt!("wget -O")).or(document) {
        save(call, None, file);
    } else if !call.has(opt!("wget --spider")) {
        for url in &urls {
            save(
                call,
                call.value(opt!("wget -P")).or(folder),
                &wget_name(call, url),
            );
        }
    }
    uploads::wget(call, &urls);
}

/// wget keeps the query in a file's name, unless the server may choose the name.
fn wget_name(call: &Call, url: &str) -> Text {
    let url = url.split('#').next().unwrap_or(url);
    let is_chosen = call.has(opt!("wget --content-disposition --trust-server-names"));
    match url.split_once('?').filter(|_| !is_chosen) {
        Some((_, query)) => format!("{}?{}", remote_name(url), query.replace('/', "%2F")),
        None => remote_name(url).to_owned(),
    }
}

pub fn aria(call: &mut Call) {
    if let Some(file) = call.value(opt!("aria2c --conf-path")) {
        let contents = call.read(file);
        for (key, value) in contents.iter().flat_map(|c| c.lines()).filter_map(setting) {
            if let Some(option) = call.scan.row.option(&format!("--{key}")) {
                call.apply(option.role, value);
            }
        }
    }
    for url in contact_all(call) {
        let file = call.value(opt!("aria2c -o")).unwrap_or(remote_name(&url));
        save(call, call.value(opt!("aria2c -d")), file);
    }
}

/// HTTPie and xh: `[METHOD] URL [ITEM…]`.
pub fn httpie(call: &mut Call, default_scheme: &str) {
    uploads::httpie(call);
    if call.has(opt!("http --offline")) {
        return call.actions.clear();
    }
    let is_method = |word: &str| {
        has_word(HTTP_METHODS, &word.to_ascii_uppercase())
            || word.bytes().all(|byte| byte.is_ascii_uppercase())
    };
    let url = match call.operands()[..] {
        [method, url, ..] if is_method(method) => url,
        [unknown, url, ..] if unknown.is_wholly_unknown() && crate::model::host::is_url(url) => url,
        [url, ..] => url,
        [] => return,
    };
    match url.strip_prefix("://") {
        Some(url) => call.contacts.url(url),
        None if url.starts_with(':') => call.contacts.url("localhost"),
        None if !url.contains("://") => call.contacts.url(&[default_scheme, url].concat()),
        None => call.contacts.url(url),
    }
    for proxy in call.values(opt!("http --proxy")) {
        // `protocol:URL`
        let url = proxy.split_once(':').map_or(proxy, |(_, url)| url);
        (call.contacts).proxy(if url.starts_with("//") { proxy } else { url });
    }
    let named = call.has(opt!("http -d")).then(|| remote_name(url));
    let file = call.value(opt!("http -o")).or(named);
    save(call, None, file.unwrap_or("-"));
}
