//! A folder in which the binary runs, with none of the developer's settings or keys.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

pub(crate) struct Workspace {
    folder: TempDir,
    variables: Vec<(String, String)>,
}

pub(crate) struct Outcome {
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Outcome {
    #[track_caller]
    pub(crate) fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        assert!(!self.stderr.contains("panicked"), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn says(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "`{words}` is not in:\n{}", self.stderr);
        self
    }
}

impl Workspace {
    pub(crate) fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), variables: Vec::new() }
    }

    /// The first call builds it, and the others get a copy.
    pub(crate) fn with_demo_graph() -> Self {
        static FILES: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
            let workspace = Workspace::new();
            workspace.ok(&["crawl", "--demo", "--delay", "0s"]);
            workspace.ok(&["graph"]);
            let paths = WalkDir::new(workspace.path("")).into_iter().map(|entry| entry.unwrap().into_path());
            let name = |path: &Path| path.strip_prefix(workspace.path("")).unwrap().to_str().unwrap().to_owned();
            paths.filter(|path| path.is_file()).map(|path| (name(&path), std::fs::read(path).unwrap())).collect()
        });
        let workspace = Self::new();
        FILES.iter().for_each(|(name, bytes)| workspace.write(name, bytes));
        workspace
    }

    pub(crate) fn set(&mut self, variable: &str, value: &str) {
        self.variables.push((variable.to_owned(), value.to_owned()));
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in a folder, sorted; none if it is not there.
    pub(crate) fn list(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(folder)).into_iter().flatten().flatten();
        let mut names: Vec<String> = entries.map(|entry| entry.file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wordloom"));
        command.args(arguments).current_dir(self.folder.path()).env_clear().env("HOME", self.folder.path());
        command.envs(self.variables.iter().cloned());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub(crate) fn start(&self, arguments: &[&str]) -> Child {
        self.command(arguments).spawn().unwrap()
    }

    pub(crate) fn run(&self, arguments: &[&str]) -> Outcome {
        self.command(arguments).output().unwrap().into()
    }

    #[track_caller]
    pub(crate) fn ok(&self, arguments: &[&str]) -> Outcome {
        self.run(arguments).exits(0)
    }

    #[track_caller]
    pub(crate) fn crawl(&self, seed: &str, flags: &[&str]) -> Outcome {
        self.ok(&[&["crawl", seed, "--delay", "0s"], flags].concat())
    }

    #[track_caller]
    pub(crate) fn import(&self, records: &[Value]) -> Outcome {
        self.write("records.jsonl", records.iter().map(|record| format!("{record}\n")).collect::<String>());
        self.ok(&["import", "records.jsonl"])
    }

    /// A command's rows, each with its cells joined by spaces.
    #[track_caller]
    pub(crate) fn rows(&self, arguments: &[&str]) -> Vec<String> {
        let json = self.ok(&[arguments, &["--format", "json"]].concat()).stdout;
        let cell = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let row = |row: &Value| row.as_object().unwrap().values().map(cell).collect::<Vec<_>>().join(" ");
        serde_json::from_str::<Vec<Value>>(&json).unwrap().iter().map(row).collect()
    }

    #[track_caller]
    pub(crate) fn sql(&self, query: &str) -> Vec<String> {
        self.rows(&["sql", query])
    }

    /// For results that are too large to parse quickly in an unoptimised test.
    #[track_caller]
    pub(crate) fn csv(&self, query: &str) -> String {
        self.ok(&["sql", query, "--format", "csv"]).stdout
    }
}

/// The rows of every table that `graph` makes, sorted.
pub(crate) fn all_tables(workspace: &Workspace) -> Vec<Vec<String>> {
    let documents = "SELECT url, title, language, text, blocks, duplicate_of FROM documents ORDER BY url";
    let others = ["keywords", "links", "words", "edges", "related", "communities", "spellings", "vectors"];
    let queries = others.map(|table| format!("SELECT * FROM {table} ORDER BY 1, 2"));
    let senses = "SELECT * FROM senses ORDER BY word, sense, rank";
    let tables: Vec<_> =
        queries.iter().map(String::as_str).chain([documents, senses]).map(|sql| workspace.sql(sql)).collect();
    assert!(tables.iter().all(|rows| !rows.is_empty()));
    tables
}

/// The deadline only turns a hang into a failure.
#[track_caller]
pub(crate) fn wait_until(mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !condition() {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Reads a running job's messages up to these words.
#[track_caller]
pub(crate) fn stderr_until(job: &mut Child, words: &str) {
    let (mut said, mut byte) = (Vec::new(), [0]);
    while !said.ends_with(words.as_bytes()) {
        let read = std::io::Read::read(job.stderr.as_mut().unwrap(), &mut byte).unwrap();
        assert!(read > 0, "`{words}` is not in:\n{}", String::from_utf8_lossy(&said));
        said.push(byte[0]);
    }
}
