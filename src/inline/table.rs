//! The library names that guard knows.
//!
//! A row gives a role to each of some members of each of some owners. An owner is a module, the
//! empty name for globals, or a kind of object in angle brackets, which is passed to its method
//! as the first argument. Rows are calls rather than an array, whose pointers would be relocated
//! at every start.

use crate::model::action::Language;
use crate::model::text::has_word;

/// A kind of object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Path,
    Client,
    Socket,
    File,
    Archive,
    /// A database in a file, or one of its cursors.
    Database,
}

pub(super) const PATH: &str = "<path>";
pub(super) const CLIENT: &str = "<client>";
pub(super) const SOCKET: &str = "<socket>";
const FILE: &str = "<file>";
const ARCHIVE: &str = "<archive>";
const DATABASE: &str = "<database>";

impl Kind {
    /// Its name in the rows.
    pub fn owner(self) -> &'static str {
        match self {
            Self::Path => PATH,
            Self::Client => CLIENT,
            Self::Socket => SOCKET,
            Self::File => FILE,
            Self::Archive => ARCHIVE,
            Self::Database => DATABASE,
        }
    }
}

/// The position of an argument that is only ever given as a keyword.
const ONLY_BY_NAME: usize = usize::MAX;

/// What a library name is. A number is the position of the argument that matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// A name that has a value without being called.
    Constant(Constant),
    /// A call that only works out a value.
    Pure(Pure),
    Process(Process),
    Network(Network),
    File(File),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Constant {
    Environment,
    Arguments,
    /// The arguments without the script's name.
    Parameters,
    Interpreter,
    Stdin,
    Script,
    ScriptFolder,
    /// An object whose members are the global names, or the modules.
    Globals,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pure {
    /// Gives its first argument, as far as any rule cares.
    Same,
    /// The same, but of a map only the keys.
    Items,
    /// Gives its URL, for which its other arguments are meant.
    Request,
    Text,
    Map,
    /// `Object.keys` and its kin, which are methods in Python.
    MapView,
    Attribute,
    Variable,
    Path,
    JoinPath,
    ExpandUser,
    Parent,
    Home,
    Directory,
    Temporary,
    /// Resolves the other argument against the URL at this position.
    JoinUrl(usize),
    SplitWords,
    Quote,
    Base64,
    Buffer,
    Range,
    /// Gives the paths that match a pattern, or all in a folder.
    Glob,
    Read,
    /// Gives an empty parser of settings, which is kept as the list of what it has read.
    Parser,
    ExpandVariables,
    FindDotenv,
    /// Gives the variables in a dotenv file.
    Settings,
    Require,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Process {
    /// Takes a program and arguments, in lists or not.
    Spawn,
    /// Like `Spawn`, but the program comes at this position and is followed by its own name.
    Exec(usize),
    /// Like `Spawn`, but `env` adds to the environment. With `true` the words are for `pip install`.
    Session(bool),
    Shell,
    /// Runs a JavaScript file in a new process.
    Fork,
    Eval,
    /// Sets the variables in a dotenv file.
    LoadVariables,
    /// The same, by a library.
    LoadDotenv,
    Script(usize),
    Import,
    SetVariable,
    UnsetVariable,
    /// Changes its first argument, which may be the environment, by the other maps.
    Merge,
    SetMember,
    DeleteMember,
    ChangeDirectory,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Network {
    /// Contacts a URL, a host or an address.
    Contact(usize),
    /// Like `Contact`, but a relative URL is under the client's base.
    ClientContact(usize),
    /// Connects to Redis or MongoDB, by default on this machine.
    Store,
    /// The same for a database that takes SQL.
    Server,
    /// The same, but with no host it takes `PGHOST`.
    Postgres,
    /// Opens a database in a file.
    Embedded,
    /// Hands SQL to such a database.
    Statement,
    /// Sends a datagram in Node.
    Send,
    /// Reads a URL or a file.
    Load,
    /// Downloads a URL to a file.
    Retrieve,
    /// Takes a proxy, or a map from schemes to proxies, and gives a client.
    Proxies,
    Client,
    Socket,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum File {
    /// Takes a path and a mode.
    Open,
    /// Opens a path for writing.
    Create,
    /// Writes to an open file.
    Put,
    Write,
    Append,
    Touch,
    /// Rewrites files if it is told to work in place.
    Filter,
    Remove,
    RemoveTree,
    MakeFolder,
    /// Adds a file or a folder to an open archive.
    Pack,
    /// Takes an archive and the folder to fill.
    Unpack,
    Copy,
    CopyTree,
    Move,
    /// Takes the target and then the link.
    Link,
    /// Takes the link and then the target.
    LinkTo,
}

type Row<'a> = &'a mut dyn FnMut(Role, &'static str, &'static str);

/// Calls `row` with the role, the owners and the members of each row.
pub(super) fn rows(language: Language, row: Row) {
    if language == Language::Python {
        python_values(row);
        python_effects(row);
    } else {
        javascript_values(row);
        javascript_effects(row);
    }
}

pub(super) fn role(language: Language, owner: &str, member: &str) -> Option<Role> {
    let mut found = None;
    rows(language, &mut |role, owners, members| {
        let may_hold = members.len() >= member.len() && owners.len() >= owner.len();
        if found.is_none() && may_hold && has_word(owners, owner) && has_word(members, member) {
            found = Some(role);
        }
    });
    found
}

#[rustfmt::skip]
fn python_values(row: Row) {
    use {Constant::*, Pure::*, Role::{Constant as C, Pure as P}};
    row(C(Environment), "os posix", "environ environb");
    row(C(Arguments), "sys", "argv");
    row(C(Environment), "nox.Session", "env");
    row(C(Parameters), "nox.Session", "posargs");
    row(C(Interpreter), "sys", "executable");
    row(C(Stdin), "sys", "stdin");
    row(C(Script), "", "__file__");
    row(C(Globals), "", "builtins __builtins__");
    row(C(Globals), "sys", "modules");
    row(P(Same), "", "bytes compile");
    row(P(Items), "", "list tuple set sorted iter");
    row(P(Same), "textwrap os.path shutil", "dedent abspath realpath normpath which");
    row(P(Same), "contextlib sqlalchemy", "closing text");
    row(P(Request), "urllib.request urllib2", "Request");
    row(P(Same), PATH, "resolve absolute");
    row(P(Same), DATABASE, "cursor");
    row(P(Text), "", "str");
    row(P(Text), "os <path>", "fspath as_posix");
    row(P(Map), "", "dict");
    row(P(Map), "copy", "copy deepcopy");
    row(P(Attribute), "", "getattr");
    row(P(Variable), "os", "getenv");
    row(P(Path), "pathlib <path>", "Path PosixPath PurePath joinpath");
    row(P(JoinPath), "os.path", "join");
    row(P(ExpandUser), "os.path <path>", "expanduser");
    row(P(Parent), "os.path", "dirname");
    row(P(Home), "pathlib.Path", "home");
    row(P(Directory), "os pathlib.Path", "getcwd cwd");
    row(P(Temporary), "tempfile", "mkdtemp mktemp gettempdir TemporaryDirectory");
    row(P(Temporary), "nox.Session", "create_tmp");
    row(P(JoinUrl(0)), "urllib.parse", "urljoin");
    row(P(SplitWords), "shlex", "split");
    row(P(Quote), "shlex", "quote join");
    row(P(Base64), "base64", "b64decode urlsafe_b64decode standard_b64decode decodebytes");
    row(P(Range), "", "range");
    row(P(Glob), "glob <path>", "glob iglob rglob iterdir");
    row(P(Read), PATH, "read_text read_bytes");
    row(P(Read), "", "input");
    row(P(Read), "netrc", "netrc");
    row(P(Parser), "configparser", "ConfigParser RawConfigParser");
    row(P(ExpandVariables), "os.path", "expandvars");
    row(P(Read), "linecache numpy openpyxl docx", "getline getlines load loadtxt genfromtxt fromfile load_workbook Document");
    row(P(FindDotenv), "dotenv", "find_dotenv");
    row(P(Settings), "dotenv", "dotenv_values");
}

#[rustfmt::skip]
fn python_effects(row: Row) {
    use {File::*, Network::*, Process::*, Role::{File as F, Network as N, Process as P}};
    row(P(Spawn), "subprocess", "run call check_call check_output Popen");
    row(P(Spawn), "asyncio asyncio.subprocess pty", "create_subprocess_exec spawn");
    row(P(Exec(0)), "os", "execl execle execlp execlpe execv execve execvp execvpe posix_spawn posix_spawnp");
    row(P(Exec(1)), "os", "spawnl spawnle spawnlp spawnlpe spawnv spawnve spawnvp spawnvpe");
    row(P(Shell), "os posix subprocess", "system popen getoutput getstatusoutput");
    row(P(Shell), "asyncio asyncio.subprocess", "create_subprocess_shell");
    row(P(Shell), "pexpect", "run spawn");
    row(P(Eval), "", "exec eval");
    row(P(Eval), "cProfile profile pdb timeit", "run runctx timeit repeat Timer");
    row(P(Script(0)), "runpy", "run_path");
    row(P(Script(1)), "importlib.util importlib.machinery imp", "spec_from_file_location SourceFileLoader load_source");
    row(P(Import), "", "__import__");
    row(P(Import), "importlib runpy pkgutil pydoc", "import_module __import__ run_module _run_module_as_main resolve_name locate");
    row(P(SetVariable), "os posix", "putenv");
    row(P(UnsetVariable), "os posix", "unsetenv");
    row(P(LoadDotenv), "dotenv", "load_dotenv");
    row(P(Merge), "unittest.mock.patch mock.patch", "dict");
    row(P(ChangeDirectory), "os contextlib", "chdir");
    row(P(ChangeDirectory), "nox.Session", "chdir cd");
    row(P(Session(false)), "nox.Session", "run run_always run_install");
    row(P(Session(true)), "nox.Session", "install");

    row(N(Contact(0)), "urllib.request urllib2 urllib", "urlopen");
    row(N(Contact(0)), "requests httpx curl_cffi.requests", "get post put patch delete head options");
    row(N(Contact(1)), "requests httpx urllib3 aiohttp", "request stream");
    row(N(Contact(0)), "http.client httplib urllib3", "HTTPConnection HTTPSConnection HTTPConnectionPool HTTPSConnectionPool");
    row(N(Contact(0)), "socket ssl asyncio websocket", "create_connection get_server_certificate open_connection");
    row(N(Contact(0)), "ftplib smtplib imaplib poplib telnetlib", "FTP FTP_TLS SMTP SMTP_SSL IMAP4 IMAP4_SSL POP3 POP3_SSL Telnet");
    row(N(Postgres), "psycopg psycopg2 asyncpg", "connect");
    row(N(Embedded), "sqlite3", "connect");
    row(N(Statement), DATABASE, "execute executemany executescript");
    row(N(Server), "pymysql MySQLdb mysql.connector", "connect");
    row(N(Store), "redis redis.Redis redis.asyncio", "Redis StrictRedis from_url");
    row(N(Store), "pymongo", "MongoClient");
    row(N(Server), "sqlalchemy", "create_engine");
    row(N(Contact(0)), "websockets websockets.sync.client", "connect");
    row(N(Contact(0)), "elasticsearch hvac", "Elasticsearch Client");
    row(N(Contact(0)), "grpc xmlrpc.client paramiko fabric", "insecure_channel secure_channel ServerProxy Transport Connection");
    row(N(Contact(0)), "webbrowser", "open open_new open_new_tab");
    row(N(Contact(ONLY_BY_NAME)), "boto3", "client resource");
    row(N(Load), "pandas polars", "read_csv read_json read_html read_parquet read_excel");
    row(N(Proxies), "urllib.request urllib3", "ProxyHandler ProxyManager");
    row(N(Retrieve), "urllib.request urllib", "urlretrieve");
    row(N(Client), "requests httpx aiohttp", "Session session Client AsyncClient ClientSession");
    row(N(Client), "urllib3 urllib.request httplib2", "PoolManager build_opener Http");
    row(N(ClientContact(1)), CLIENT, "get post put patch delete head options open ws_connect");
    row(N(ClientContact(2)), CLIENT, "request stream urlopen");
    row(N(Socket), "socket paramiko", "socket SSHClient");
    row(N(Contact(1)), SOCKET, "connect connect_ex");
    row(N(Contact(2)), SOCKET, "sendto");

    row(F(Open), " io codecs gzip bz2 lzma tarfile <path>", "open");
    row(F(Open), "os zipfile", "open ZipFile");
    row(F(Filter), "fileinput", "input FileInput");
    row(F(Put), FILE, "write writelines");
    row(F(Write), PATH, "write_text write_bytes");
    row(F(Touch), "os shutil <path>", "chmod lchmod chown lchown truncate utime touch mkfifo");
    row(F(Touch), "logging logging.handlers", "FileHandler RotatingFileHandler TimedRotatingFileHandler WatchedFileHandler");
    row(F(Pack), ARCHIVE, "add write");
    row(F(Unpack), "shutil", "unpack_archive");
    row(F(Remove), "os <path>", "remove unlink rmdir removedirs");
    row(F(RemoveTree), "shutil", "rmtree");
    row(F(MakeFolder), "os <path>", "mkdir makedirs");
    row(F(Copy), "shutil", "copy copy2 copyfile");
    row(F(CopyTree), "shutil", "copytree");
    row(F(Move), "os shutil", "rename renames replace move");
    row(F(Move), PATH, "rename replace");
    row(F(Link), "os", "symlink link");
    row(F(LinkTo), PATH, "symlink_to hardlink_to");
}

#[rustfmt::skip]
fn javascript_values(row: Row) {
    use {Constant::*, Pure::*, Role::{Constant as C, Pure as P}};
    row(C(Environment), "process Bun Deno", "env");
    row(C(Arguments), "process Bun", "argv");
    row(C(Interpreter), "process", "execPath argv0");
    row(C(Stdin), "process", "stdin");
    row(C(Script), "", "__filename");
    row(C(ScriptFolder), "", "__dirname");
    row(C(Globals), "", "globalThis global window");
    row(C(Globals), "process require", "mainModule main");
    row(P(Same), "util String Array Promise Object", "promisify raw from resolve all freeze");
    row(P(Same), "", "Set");
    row(P(Request), "", "Request");
    row(P(Text), "", "String");
    row(P(Map), " Object", "structuredClone fromEntries");
    row(P(MapView), "Object", "keys values entries");
    row(P(JoinPath), "path path.posix", "join resolve normalize");
    row(P(Parent), "path", "dirname");
    row(P(Home), "os", "homedir");
    row(P(Directory), "process", "cwd");
    row(P(Temporary), "os fs", "tmpdir mkdtemp mkdtempSync");
    row(P(JoinUrl(1)), " url", "URL");
    row(P(Base64), "", "atob");
    row(P(Buffer), "Buffer", "from");
    row(P(Read), "fs Deno", "readFile readFileSync readTextFile readTextFileSync createReadStream readJson readJsonSync");
    row(P(Read), "Bun", "file");
    row(P(Glob), "fs glob fast-glob", "globSync sync");
    row(P(Require), "module", "createRequire");
}

#[rustfmt::skip]
fn javascript_effects(row: Row) {
    use {File::*, Network::*, Process::*, Role::{File as F, Network as N, Process as P}};
    row(P(Spawn), "child_process Bun Deno", "spawn spawnSync execFile execFileSync Command");
    row(P(Spawn), " execa", "execa execaSync");
    row(P(Shell), "child_process shelljs", "exec execSync");
    row(P(Shell), "Bun bun zx execa", "$ execaCommand execaCommandSync");
    row(P(Exec(0)), "process", "execve");
    row(P(Fork), "child_process execa", "fork execaNode");
    row(P(LoadVariables), "process", "loadEnvFile");
    row(P(LoadDotenv), "dotenv", "config");
    row(P(Eval), "", "eval Function");
    row(P(Eval), "vm", "runInThisContext runInNewContext runInContext Script compileFunction");
    row(P(Script(0)), "worker_threads", "Worker");
    row(P(Import), " module", "require import");
    row(P(Import), "process", "getBuiltinModule");
    row(P(Merge), "Object", "assign");
    row(P(SetMember), "Object Reflect", "defineProperty set");
    row(P(DeleteMember), "Reflect", "deleteProperty");
    row(P(ChangeDirectory), "process Deno", "chdir");

    row(N(Contact(0)), "", "fetch WebSocket EventSource axios got ky node-fetch cross-fetch ws");
    row(N(Contact(0)), "http https http2 undici ws", "get request connect fetch stream WebSocket");
    row(N(Contact(0)), "axios got ky superagent", "get post put patch delete head options request");
    row(N(Postgres), "pg", "Client Pool");
    row(N(Embedded), "", "better-sqlite3");
    row(N(Embedded), "sqlite bun:sqlite", "DatabaseSync Database");
    row(N(Statement), DATABASE, "exec run prepare query");
    row(N(Server), "mysql mysql2", "createConnection createPool");
    row(N(Store), "redis mongodb mongoose", "createConnection createClient MongoClient connect");
    row(N(Store), "", "ioredis");
    row(N(Contact(0)), "Deno", "connect");
    row(N(Contact(1)), "net tls", "connect createConnection");
    row(N(Client), "axios got ky", "create extend");
    row(N(ClientContact(1)), CLIENT, "get post put patch delete head options request");
    row(N(Socket), "net dgram ", "Socket createSocket XMLHttpRequest");
    row(N(Contact(2)), SOCKET, "connect open");
    row(N(Send), SOCKET, "send");

    row(F(Open), "fs", "open openSync");
    row(F(Create), "fs", "createWriteStream");
    row(F(Put), "fs <file>", "write writeSync end");
    row(F(Write), "fs Deno Bun", "writeFile writeFileSync outputFile outputFileSync writeTextFile writeTextFileSync write");
    row(F(Append), "fs", "appendFile appendFileSync");
    row(F(Touch), "fs", "chmod chmodSync chown chownSync truncate truncateSync utimes utimesSync writeJson writeJsonSync");
    row(F(RemoveTree), "fs", "remove removeSync emptyDir emptyDirSync");
    row(F(Remove), "fs Deno", "unlink unlinkSync rm rmSync rmdir rmdirSync remove removeSync");
    row(F(MakeFolder), "fs Deno", "mkdir mkdirSync");
    row(F(Copy), "fs Deno", "copyFile copyFileSync cp cpSync");
    row(F(Move), "fs Deno", "rename renameSync");
    row(F(Link), "fs Deno", "symlink symlinkSync link linkSync");
}
