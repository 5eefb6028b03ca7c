//! Work that no start of guard should have to do: the packs in `rules/` become static data, and
//! the linker puts the code that a hook runs on as few pages as it can.

#[allow(dead_code)]
#[path = "src/policy/format/clues.rs"]
mod clues;
#[allow(dead_code)]
#[path = "src/policy/format/document.rs"]
mod document;
#[allow(dead_code)]
#[path = "src/policy/format/reader.rs"]
mod reader;

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use document::Document;

fn main() -> Result<(), Box<dyn Error>> {
    link_for_a_quick_start()?;
    compile_packs()
}

fn link_for_a_quick_start() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=link/hot.ld");
    println!("cargo::rustc-check-cfg=cfg(has_entry_point)");
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    // GNU ld and lld take what follows. A linker that the user has chosen may not.
    let default_linker = env::var_os("RUSTC_LINKER").is_none() && !flags.contains("link");
    if !default_linker || env::var("CARGO_CFG_TARGET_OS")? != "linux" {
        return Ok(());
    }
    if env::var("TARGET")? == "x86_64-unknown-linux-gnu" {
        println!("cargo::rustc-cfg=has_entry_point");
        println!("cargo::rustc-link-arg-bins=-Wl,--entry=guard_entry");
    }
    if env::var("PROFILE")? == "release" {
        let script = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("link/hot.ld");
        println!("cargo::rustc-link-arg-bins=-T{}", script.display());
    }
    Ok(())
}

fn compile_packs() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=rules");
    let mut folders: Vec<PathBuf> = fs::read_dir("rules")?
        .map(|entry| Ok(entry?.path()))
        .collect::<std::io::Result<_>>()?;
    folders.sort();

    let mut revisions = Vec::new();
    let mut arms = String::new();
    for folder in &folders {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let files = (1..).map(|revision| (revision, folder.join(format!("{revision}.toml"))));
        for (revision, file) in files.take_while(|(_, file)| file.exists()) {
            let (mut document, flaws) = reader::read(fs::read_to_string(&file)?);
            if !flaws.is_empty() {
                return Err(format!("{}: {flaws:?}", file.display()).into());
            }
            for item in document.items.to_mut() {
                item.clue = clues::of_entry(item.key, &document.text[item.value.range()]);
            }
            writeln!(
                arms,
                "({name:?}, {revision}) => Some({}),",
                expression(&document)
            )?;
            revisions.push(format!("{name}@{revision}"));
        }
    }
    let code = format!(
        "pub(super) const REVISIONS: &str = {:?};
        fn compiled(name: &str, revision: u32) -> Option<Document> {{
            match (name, revision) {{ {arms} _ => None }}
        }}",
        revisions.join(" ")
    );
    fs::write(Path::new(&env::var("OUT_DIR")?).join("packs.rs"), code)?;
    Ok(())
}

/// Rust code for `document`. The derived `Debug` output of its parts is valid code.
fn expression(document: &Document) -> String {
    let Document {
        text,
        file_length,
        keys,
        items,
        records,
    } = document;
    format!(
        "Document {{ text: Cow::Borrowed({text:?}), file_length: {file_length}, keys: {keys:?},
            items: Cow::Borrowed(&{items:?}), records: Cow::Borrowed(&{records:?}) }}"
    )
}
