//! The statements that a client is given, by argument, file or input.

use std::collections::BTreeSet;

use super::*;
use crate::formats::sql::{self, Dialect, Step};

/// The options whose statements come before those on standard input, and not in their place.
const PRELUDES: &str = "--init-command --init-command-add -cmd -init --initial-query";

/// Runs what the command line gives, or else standard input.
pub fn run(call: &mut Call, dialect: Dialect) {
    let is_replacement = |item: &Item| {
        matches!(item.role, Statements | StatementFile)
            && !has_word(PRELUDES, item.name.as_deref().unwrap_or_default())
    };
    run_given(call, dialect);
    if !call.scan.items.iter().any(is_replacement) {
        run_file(call, dialect, "-");
    }
}

pub fn run_given(call: &mut Call, dialect: Dialect) {
    for item in &call.scan.items {
        match (item.role, item.value) {
            (Statements, Some(script)) => run_text(call, dialect, script),
            (StatementFile, Some(file)) => run_file(call, dialect, file),
            _ => {}
        }
    }
}

pub fn run_text(call: &mut Call, dialect: Dialect, script: &str) {
    Session::new(dialect).script(call, script, "-", 0);
}

pub fn run_file(call: &mut Call, dialect: Dialect, file: &str) {
    Session::new(dialect).file(call, file, 0);
}

/// Hands statements to the database, in one action however many they are.
pub fn hand_over(call: &mut Call, statements: &[Text]) {
    if !statements.is_empty() {
        call.actions.push(Action::Sql(statements.join(sql::BREAK)));
    }
}

/// Stands for a program that sends `verb` for the thing `name`.
pub fn act_on(call: &mut Call, verb: &str, name: &str) {
    let name = name.replace('"', "");
    hand_over(call, &[format!("{verb} \"{name}\"")]);
}

/// Takes what `find` contacts for the server, where no contact with it is reported.
pub fn name_server(call: &mut Call, find: impl FnOnce(&mut Call)) {
    if call.around.asks(Topic::Server) {
        let reported = std::mem::take(&mut call.contacts);
        find(call);
        call.work_on_contacts();
        call.contacts = reported;
    }
}

struct Session {
    dialect: Dialect,
    included: BTreeSet<Text>,
}

impl Session {
    fn new(dialect: Dialect) -> Self {
        let included = BTreeSet::new();
        Self { dialect, included }
    }

    fn file(&mut self, call: &mut Call, file: &str, depth: usize) {
        if depth > Limit::Depth.most() {
            return call.give_up(Limit::Depth);
        }
        let place = if file == "-" {
            file.to_owned()
        } else {
            call.located(file)
        };
        if !self.included.insert(place.clone()) {
            return;
        }
        if depth > 0 {
            call.opens(file);
        }
        self.found(call, &place, depth);
        for script in call.read(&place) {
            self.script(call, &script, file, depth);
        }
    }

    /// Runs the files that a search gives, if `text` is the name of one or holds its content.
    fn found(&mut self, call: &mut Call, text: &str, depth: usize) {
        if text.is_known() || !call.around.asks(Topic::Sql) {
            return;
        }
        let (files, is_cut) = call.around.found_files(text);
        for file in files {
            self.file(call, &file, depth + 1);
        }
        if is_cut {
            call.unknown(Unknown::Limit(Limit::Search));
        }
    }

    /// `source` is the script's file, or `-` if it has none.
    fn script(&mut self, call: &mut Call, script: &str, source: &str, depth: usize) {
        call.around.spend(script.len() / 16);
        self.found(call, script, depth);
        let mut statements = Vec::new();
        for step in sql::steps(script, self.dialect) {
            match step {
                Step::Statement(statement) => statements.push(statement),
                Step::Include { file, beside } => {
                    let folder = path::parent(source).filter(|_| beside);
                    let file = folder.map_or(file.clone(), |folder| path::join(folder, &file));
                    self.file(call, &file, depth + 1);
                }
                Step::Shell(code) if source == "-" => call.hook(&code, &[]),
                Step::Shell(code) => call.side_job(Code::Configured(code), &[]),
                Step::Input(file) => match self.dialect {
                    Dialect::Sqlite | Dialect::DuckDb => call.shows(&file),
                    _ => call.sends_file(&file),
                },
                Step::Output(file) => call.touch(&file),
                Step::Connect(server) => call.contacts.connection(&server),
            }
        }
        hand_over(call, &statements);
    }
}
