//! Work that no start of guard should have to do: the packs in `rules/` become static data, and
//! the linker puts the code that a hook runs on as few pages as it can.

#[allow(dead_code)]
#[path = "src/policy/document.rs"]
mod document;
#[allow(dead_code)]
#[path = "src/policy/reader.rs"]
mod reader;

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use document::Document;

fn main() -> Result<(), Box<dyn Error>> {
    order_code()?;
    compile_packs()
}

fn order_code() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=link/hot.ld");
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    // GNU ld and lld read the script. A linker that the user has chosen may not.
    let default_linker = env::var_os("RUSTC_LINKER").is_none() && !flags.contains("link");
    if default_linker
        && env::var("PROFILE")? == "release"
        && env::var("CARGO_CFG_TARGET_OS")? == "linux"
    {
        let script = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("link/hot.ld");
        println!("cargo::rustc-link-arg-bins=-T{}", script.display());
    }
    Ok(())
}

fn compile_packs() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=rules");
    let mut files: Vec<PathBuf> = fs::read_dir("rules")?
        .map(|entry| Ok(entry?.path()))
        .collect::<std::io::Result<_>>()?;
    files.retain(|file| file.extension().is_some_and(|ending| ending == "toml"));
    files.sort();

    let mut names = Vec::new();
    let mut arms = String::new();
    for file in &files {
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let (document, flaws) = reader::read(fs::read_to_string(file)?);
        if !flaws.is_empty() {
            return Err(format!("{}: {flaws:?}", file.display()).into());
        }
        writeln!(arms, "{name:?} => Some({}),", expression(&document))?;
        names.push(name);
    }
    let code = format!(
        "const NAMES: &str = {:?};
        fn compiled(name: &str) -> Option<Document> {{ match name {{ {arms} _ => None }} }}",
        names.join(", ")
    );
    fs::write(Path::new(&env::var("OUT_DIR")?).join("packs.rs"), code)?;
    Ok(())
}

/// Rust code for `document`. The derived `Debug` output of its parts is valid code.
fn expression(document: &Document) -> String {
    let Document {
        text,
        file_length,
        settings,
        entries,
        rules,
    } = document;
    format!(
        "Document {{ text: Cow::Borrowed({text:?}), file_length: {file_length},
            settings: Cow::Borrowed(&{settings:?}), entries: Cow::Borrowed(&{entries:?}),
            rules: Cow::Borrowed(&{rules:?}) }}"
    )
}
