//! The files that are opened for their content.

use crate::limits::Limit;
use crate::model::action::FileChange;
use crate::model::effect::{EffectKind, Unknown};
use crate::model::path::{self, FileKind};
use crate::model::text::Text;
use crate::model::trust::Topic;
use crate::shell::Shell;

/// One is enough for a denial, and a few more show what is there.
const READS_SHOWN: usize = 64;

impl Shell<'_> {
    /// Reports that a file is opened, or with `tree` all that a folder there holds.
    pub fn record_read(&mut self, written: &str, tree: bool) {
        if !self.trust.asks(Topic::Reads) || self.files().device(written).is_some() {
            return;
        }
        let trust = self.trust;
        let mut named = self.files().guarded_results(written, trust);
        named.push(written.to_owned());
        for file in named {
            match self.files().kind(&file) {
                Some(FileKind::Folder) if tree => drop(self.visit(&file, &|_| true)),
                Some(_) => self.record_opening(&file, false),
                // What is not there may yet be a folder.
                None => {
                    let inside = self.files().path(&path::join(&file, "*"), true);
                    self.record_opening(&file, tree || trust.covers(Topic::Reads, &inside));
                }
            }
        }
        self.report_cut_search();
    }

    fn record_opening(&mut self, written: &str, whole_tree: bool) {
        let path = self.files().path(written, true);
        self.record(EffectKind::Read { path, whole_tree }, written);
    }

    /// The files under `folder` that a rule is about and that a program `opens`.
    pub fn visit(&mut self, folder: &str, opens: &dyn Fn(&str) -> bool) -> Vec<Text> {
        let (trust, asks_reads) = (self.trust, self.trust.asks(Topic::Reads));
        if !asks_reads && !self.follows_secrets() {
            return Vec::new();
        }
        let below = self.files().guarded_under(folder, trust);
        let opened = below.iter().filter(|below| opens(below));
        let files: Vec<Text> = opened.map(|below| path::join(folder, below)).collect();
        if asks_reads {
            if self.files().kind(folder).is_none() {
                self.record_opening(folder, true);
            }
            let is_covered = |shell: &mut Self, file: &str| {
                trust.covers(Topic::Reads, &shell.files().path(file, true))
            };
            let covered = files.iter().filter(|file| is_covered(self, file));
            for file in Vec::from_iter(covered.take(READS_SHOWN)) {
                self.record_opening(file, false);
            }
        }
        self.report_cut_search();
        files
    }

    pub fn report_cut_search(&mut self) {
        if std::mem::take(&mut self.disk.is_search_cut) {
            self.record_unknown(Unknown::Limit(Limit::Search), "");
        }
    }

    /// Reports the read in a copy, or in a move to a place that no rule keeps from being read.
    pub fn record_read_for(&mut self, to: &str, change: &FileChange) {
        match change {
            FileChange::Copy { from, tree } => self.record_read(from, *tree),
            FileChange::Move { from } if self.trust.asks(Topic::Reads) => {
                let mut moves = vec![(from.clone(), to.to_owned())];
                let trust = self.trust;
                for below in self.files().guarded_under(from, trust) {
                    moves.push((path::join(from, &below), path::join(to, &below)));
                }
                for (from, to) in moves {
                    if !trust.covers(Topic::Reads, &self.files().path(&to, true)) {
                        self.record_read(&from, false);
                    }
                }
            }
            _ => {}
        }
    }
}
