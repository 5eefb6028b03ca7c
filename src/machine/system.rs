//! The machine that guard runs on.

use std::io::{self, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::{env, fs};

use super::{FileKind, Machine};

const PIECE_BYTES: usize = 32 << 10;

/// This process's environment and the real file system.
#[derive(Clone, Copy, Debug, Default)]
pub struct System;

impl Machine for System {
    fn variable(&self, name: &str) -> Option<String> {
        env::var_os(name).map(|value| value.to_string_lossy().into_owned())
    }

    fn variable_names(&self) -> Vec<String> {
        env::vars_os()
            .map(|(name, _)| name.to_string_lossy().into_owned())
            .collect()
    }

    fn kind(&self, path: &str) -> Option<FileKind> {
        let metadata = fs::metadata(path).ok()?;
        Some(if metadata.is_file() {
            FileKind::File
        } else if metadata.is_dir() {
            FileKind::Folder
        } else {
            FileKind::Special
        })
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        let (file, metadata) = open_regular(path)?;
        let size = usize::try_from(metadata.len()).map_or(limit, |size| size.min(limit));
        let mut content = Vec::with_capacity(size.saturating_add(1));
        file.take(limit as u64).read_to_end(&mut content)?;
        Ok(content)
    }

    fn read_in_pieces(
        &self,
        path: &str,
        limit: usize,
        take: &mut dyn FnMut(&[u8]),
    ) -> io::Result<()> {
        let mut file = open_regular(path)?.0.take(limit as u64);
        let mut piece = vec![0; PIECE_BYTES];
        loop {
            match file.read(&mut piece)? {
                0 => return Ok(()),
                length => take(&piece[..length]),
            }
        }
    }

    fn list(&self, path: &str, limit: usize) -> io::Result<Vec<String>> {
        fs::read_dir(path)?
            .take(limit)
            .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()))
            .collect()
    }

    fn link_target(&self, path: &str) -> Option<String> {
        Some(fs::read_link(path).ok()?.to_string_lossy().into_owned())
    }

    fn is_plainly_absent(&self, path: &str) -> bool {
        rustix::fs::lstat(path).is_err_and(|error| error == rustix::io::Errno::NOENT)
    }

    fn own_program(&self) -> io::Result<Option<String>> {
        // Without `/proc`, the name that it was started by is looked up as its starter did.
        let program = env::current_exe().or_else(|error| {
            let name = env::args_os().next().unwrap_or_default();
            let folders = env::var_os("PATH").filter(|_| !name.as_encoded_bytes().contains(&b'/'));
            let folders = folders.unwrap_or_default();
            let mut files = env::split_paths(&folders).map(|folder| folder.join(&name));
            files
                .find(|file| file.is_file())
                .ok_or(error)?
                .canonicalize()
        })?;
        Ok(Some(program.to_string_lossy().into_owned()))
    }

    /// A static program cannot ask a directory service, so for its users `USER` stands in.
    fn user(&self) -> Option<String> {
        let id = rustix::process::geteuid().as_raw().to_string();
        let users = fs::read("/etc/passwd").unwrap_or_default();
        let listed = name_of(&id, &String::from_utf8_lossy(&users)).map(str::to_owned);
        let named = || self.variable("USER").filter(|name| !name.is_empty());
        listed.or_else(named).or(Some(id))
    }
}

fn name_of<'a>(id: &str, passwd: &'a str) -> Option<&'a str> {
    let mut lines = passwd.lines().filter(|line| !line.starts_with('#'));
    lines
        .find(|line| line.split(':').nth(2) == Some(id))?
        .split(':')
        .next()
}

fn open_regular(path: &str) -> io::Result<(fs::File, fs::Metadata)> {
    // Even opening a device can have an effect, so look first.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    // If a pipe takes the file's place meanwhile, the open must still not block.
    let file = fs::OpenOptions::new()
        .read(true)
        .custom_flags(libc::O_NONBLOCK | libc::O_NOCTTY)
        .open(path)?;
    Ok((file, metadata))
}
