//! The `.guard.toml` files at and above a command's directory, which only add rules.

use std::sync::Arc;

use super::parse_source;
use crate::machine::{self, Machine};
use crate::model::path;
use crate::policy::cache::Cache;
use crate::policy::format::structure;
use crate::policy::{Problem, Role, Source, files};

const FILE_NAME: &str = ".guard.toml";

/// The project files that apply in one directory.
#[derive(Debug, Default)]
pub(crate) struct Project {
    pub sources: Vec<Arc<Source>>,
    pub problems: Vec<Problem>,
}

/// What is known of directories and their files, for a guard that judges many requests.
#[derive(Debug, Default)]
pub(crate) struct Projects {
    by_directory: Cache<Arc<Project>>,
    by_file: Cache<(Arc<Source>, Vec<Problem>)>,
}

impl Project {
    pub fn at(directory: &str, machine: &dyn Machine) -> Self {
        Projects::default().find(directory, machine)
    }
}

impl Projects {
    pub fn at(&self, directory: &str, machine: &dyn Machine) -> Arc<Project> {
        (self.by_directory).get_or_make(directory, || Arc::new(self.find(directory, machine)))
    }

    pub fn forget(&self) {
        self.by_directory.clear();
        self.by_file.clear();
    }

    fn find(&self, directory: &str, machine: &dyn Machine) -> Project {
        // Entering a project through a link must not leave its rules behind.
        let real = machine::resolve(machine, directory);
        let named = path::absolute("/", directory);
        let only_named = upwards(&named).take_while(|folder| !is_at_or_above(folder, &real));
        let only_named =
            only_named.filter(|folder| !is_at_or_above(&machine::resolve(machine, folder), &real));
        let mut project = Project::default();
        for folder in upwards(&real).chain(only_named) {
            let file = path::join(folder, FILE_NAME);
            match files::read_if_present(machine, &file) {
                None => {}
                Some(Ok(bytes)) => {
                    let parse = || parse(&file, bytes, machine);
                    let (source, problems) = self.by_file.get_or_make(&file, parse);
                    project.sources.push(source);
                    project.problems.extend(problems);
                }
                Some(Err(error)) => {
                    let fault = files::unreadable("the project's policy", &error);
                    project.problems.push(fault.in_file(&file));
                }
            }
        }
        project
    }
}

fn parse(file: &str, bytes: Vec<u8>, machine: &dyn Machine) -> (Arc<Source>, Vec<Problem>) {
    let (source, mut problems) = parse_source(file, bytes, Role::Project, machine);
    problems.extend(structure::check_ids(std::slice::from_ref(&source)));
    (Arc::new(source), problems)
}

fn upwards(directory: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(directory), |folder| path::parent(folder))
}

fn is_at_or_above(folder: &str, directory: &str) -> bool {
    folder == directory || files::under(folder, directory).is_some()
}
