//! Builds the web app into `OUT_DIR`, and lists its files and the migrations for the desk to embed.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs, io};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const LOCK: &str = "package-lock.json";
/// All that the bundle depends on, relative to `web/`.
const INPUTS: [&str; 9] = [
    ".npmrc",
    "package.json",
    LOCK,
    "tsconfig.json",
    "build.mjs",
    "icons.mjs",
    "locales.mjs",
    "src",
    "../locales",
];

fn main() -> ExitCode {
    let app = build_app().map_err(|error| format!("cannot build Sayso's web app: {error}"));
    match app.and_then(|()| list_migrations().map_err(|error| format!("cannot list the migrations: {error}")))
    {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn build_app() -> Result<()> {
    let source = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("../../web");
    let out = PathBuf::from(env::var("OUT_DIR")?);

    // npm writes beside the manifest, so the work happens in a copy.
    let stage = out.join("web");
    fs::create_dir_all(&stage)?;
    for input in INPUTS {
        let path = source.join(input);
        println!("cargo::rerun-if-changed={}", path.display());
        copy(&path, &stage.join(input)).map_err(|error| format!("{}: {error}", path.display()))?;
    }

    install_packages(&stage)?;
    run(&stage, "node", &["build.mjs", "dist"])?;
    fs::write(out.join("assets.rs"), asset_table(&stage.join("dist"))?)?;
    Ok(())
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        // Not `fs::copy`: a read-only source would leave a copy that the next build cannot replace.
        return fs::write(to, fs::read(from)?);
    }
    // Or a file that is gone would still be bundled.
    if to.exists() {
        fs::remove_dir_all(to)?;
    }
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        copy(&entry.path(), &to.join(entry.file_name()))?;
    }
    Ok(())
}

/// Installs what bundling needs, unless this lock file is installed already.
fn install_packages(stage: &Path) -> Result<()> {
    let lock = fs::read(stage.join(LOCK))?;
    let installed = stage.join("node_modules/.installed-lock");
    if fs::read(&installed).is_ok_and(|previous| previous == lock) {
        return Ok(());
    }
    // esbuild's program comes as an optional package, one for each platform.
    run(stage, "npm", &["ci", "--omit=dev", "--include=optional", "--ignore-scripts", "--prefer-offline"])?;
    Ok(fs::write(installed, lock)?)
}

fn run(folder: &Path, program: &str, arguments: &[&str]) -> Result<()> {
    let output = match Command::new(program).args(arguments).current_dir(folder).output() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let advice = "Install Node.js 20 or later, with npm. Only the build needs them.";
            return Err(format!("`{program}` is not on PATH. {advice}").into());
        }
        other => other.map_err(|error| format!("cannot start `{program}`: {error}"))?,
    };
    if output.status.success() {
        return Ok(());
    }
    let said = String::from_utf8_lossy(&output.stderr);
    Err(format!("`{program} {}` failed:\n{said}", arguments.join(" ")).into())
}

/// A Rust expression: a slice with one `Asset` for each file.
fn asset_table(dist: &Path) -> Result<String> {
    let mut table = String::from("&[\n");
    for name in names(dist)?.iter().filter(|name| !name.ends_with(".gz")) {
        let content_type = match name.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("js") => "text/javascript; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("png") => "image/png",
            Some("webmanifest") => "application/manifest+json",
            Some("svg") => "image/svg+xml",
            _ => return Err(format!("{name}: add its content type to crates/desk/build.rs").into()),
        };
        let (plain, gzipped) = (dist.join(name), dist.join(format!("{name}.gz")));
        writeln!(
            table,
            "Asset {{ name: {name:?}, content_type: {content_type:?}, \
             plain: include_bytes!({plain:?}), gzipped: include_bytes!({gzipped:?}) }},"
        )?;
    }
    Ok(table + "]")
}

/// Writes a Rust expression: a slice with the number, the name and the text of each file.
fn list_migrations() -> Result<()> {
    let folder = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("migrations");
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut table = String::from("&[\n");
    for file in names(&folder)? {
        let Some(stem) = file.strip_suffix(".sql").filter(|stem| !stem.starts_with('.')) else { continue };
        let named = stem.split_once('_').and_then(|(number, name)| Some((number.parse::<i64>().ok()?, name)));
        let (number, name) = named.ok_or_else(|| format!("name {file} like 0001_first.sql"))?;
        writeln!(table, "({number}, {:?}, include_str!({:?})),", name.replace('_', " "), folder.join(&file))?;
    }
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("migrations.rs"), table + "]")?)
}

fn names(folder: &Path) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    names.sort();
    Ok(names)
}
