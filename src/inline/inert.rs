//! The modules, calls and keys whose strings are data: they are printed, compared, parsed or stored.

use crate::model::action::Language;
use crate::model::text::has_word;

/// Modules of which every member that the table lacks takes data.
const PYTHON_MODULES: &str = "json sys os pathlib re subprocess collections time tempfile shutil glob hashlib \
    __future__ abc argparse array ast base64 binascii bisect builtins bz2 calendar codecs configparser \
    contextlib copy csv dataclasses datetime decimal difflib email enum errno fileinput filecmp fnmatch \
    fractions getopt getpass gettext graphlib gzip heapq hmac html http.cookies http.server importlib inspect io \
    ipaddress itertools keyword locale logging lzma math mimetypes ntpath operator optparse pickle platform \
    plistlib posixpath pprint queue random secrets shelve shlex signal socketserver sqlite3 stat statistics \
    string struct tarfile textwrap tokenize tomllib traceback types typing unicodedata unittest urllib.parse \
    uuid warnings xml zipfile zlib zoneinfo \
    socket.gethostbyname socket.gethostbyname_ex socket.gethostbyaddr socket.getaddrinfo socket.getfqdn \
    socket.inet_aton socket.inet_pton dns.resolver \
    yaml ruamel toml tomli tomli_w tomlkit json5 orjson ujson simplejson jsonschema jmespath bs4 markdown \
    jinja2 regex idna yarl furl tldextract validators netaddr packaging dateutil libcst docx openpyxl \
    pytest nox mock responses respx requests_mock click typer rich tabulate tqdm colorama termcolor loguru structlog \
    numpy matplotlib pandas.DataFrame pandas.Series polars.DataFrame polars.Series";
const JAVASCRIPT_MODULES: &str = "fs path os util url assert process child_process buffer crypto dns events \
    module perf_hooks punycode querystring readline stream string_decoder test timers zlib console \
    net.isIP net.isIPv4 net.isIPv6 fs-extra graceful-fs glob fast-glob minimatch yaml js-yaml toml @iarna/toml json5 ini ajv zod semver qs \
    lodash cheerio marked handlebars tldts psl validator ipaddr typescript prettier acorn @babel \
    chai vitest @jest/globals nock commander yargs minimist chalk debug pino winston";
/// Parts of those modules, and calls with the names below, that contact what they are given.
const EXCEPTIONS: &str = "logging.handlers feedparser";

/// Calls that print, log, compare or store.
const CALLS: &str = "print pprint echo log debug info warn warning error exception critical trace fatal \
    success write writeln writelines writerow writerows write_text write_bytes dump dumps stringify render \
    expect equal equals match matches bind listen";
/// The methods of text, patterns and collections. A module's own function of such a name is not one.
const METHODS: &str = "fullmatch search findall finditer sub test glob rglob eq ne mount \
    startswith endswith startsWith endsWith find rfind index indexOf lastIndexOf count includes contains \
    isin has replace replaceAll split rsplit partition rpartition strip lstrip rstrip removeprefix \
    removesuffix format join concat encode decode \
    append extend insert add update setdefault set pop remove discard push unshift filter";
/// Calls that take text apart, so that what they give is data too.
const PARSERS: &str = "loads safe_load parse parse_url parseUrl urlparse URL fromstring json \
    quote unquote urlencode urljoin urlsplit";

/// Python's built-in names that are given strings, which `import *` is taken not to replace.
const BUILT_INS: &str = "print len repr ascii format int float bool isinstance hasattr setattr min max sum any \
    all zip enumerate reversed filter map next frozenset bytearray hash type exit quit SystemExit";

/// Keys whose values are for people to read, are sent as they are, or only list names.
const KEYS: &str = "title message msg body description subject text html content comment label summary help \
    caption note reason prompt headers cookies json data params files filename \
    no_proxy allowed_hosts allowedhosts origin origins allow_origins";

/// Whether the dotted `name` is `module` or lies in it, for any of `modules`.
fn lies_in(modules: &str, name: &str) -> bool {
    modules.split(' ').any(|module| {
        name.strip_prefix(module)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/']))
    })
}

/// Whether all that the module or member with this dotted name takes is data.
pub(super) fn is_module(language: Language, name: &str) -> bool {
    let modules = match language {
        Language::Python => PYTHON_MODULES,
        _ => JAVASCRIPT_MODULES,
    };
    lies_in(modules, name) && !lies_in(EXCEPTIONS, name)
}

/// What a call that no table lists takes, going by its name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Takes {
    Data,
    /// Data, and gives data.
    TextToParse,
    /// Data, unless it is a URL: clients have such methods too.
    KeyOrUrl,
    Anything,
}

pub(super) fn takes(name: &str) -> Takes {
    let member = super::library::member(name);
    let is_failure = ["Error", "Exception", "Warning"].map(|end| member.ends_with(end));
    let is_method = name.matches('.').count() != 1;
    match member {
        _ if lies_in(EXCEPTIONS, name) => Takes::Anything,
        _ if has_word(PARSERS, member) => Takes::TextToParse,
        "load" => Takes::KeyOrUrl,
        "get" | "delete" if is_method => Takes::KeyOrUrl,
        _ if is_method && has_word(METHODS, member) => Takes::Data,
        _ if has_word(CALLS, member) || member.starts_with("assert") => Takes::Data,
        _ if is_failure.contains(&true) => Takes::Data,
        _ => Takes::Anything,
    }
}

pub(super) fn is_built_in(name: &str) -> bool {
    has_word(BUILT_INS, name)
}

pub(super) fn is_key(key: &str) -> bool {
    let mut known = KEYS.as_bytes().split(|byte| *byte == b' ');
    known.any(|known| known.eq_ignore_ascii_case(key.as_bytes()))
}

/// Whether `text` is a statement, whose parameters go to a database that is already chosen.
pub(super) fn is_sql(text: &str) -> bool {
    let first = text.trim_start().split_once(char::is_whitespace);
    let mut verbs = "select insert update delete".split(' ');
    first.is_some_and(|(first, _)| verbs.any(|verb| verb.eq_ignore_ascii_case(first)))
}
