//! Runs the binary in a folder of its own, and checks what comes out.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const BINARY: &str = env!("CARGO_BIN_EXE_scene");
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Writes a file, and the folders above it.
    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.write(name, contents);
        self
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }

    /// A program that starts in this folder, with no colour setting from outside.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.path())
            .env_remove("GITHUB_STEP_SUMMARY")
            .env_remove("NO_COLOR")
            .env_remove("CLICOLOR")
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn scene(&self, args: &[&str]) -> Ran {
        self.scene_with_input(args, "")
    }

    pub fn scene_with_input(&self, args: &[&str], input: impl AsRef<[u8]>) -> Ran {
        Ran::of(self.command(BINARY).args(args), input.as_ref())
    }
}

/// Runs a text as `case.scene`.
pub fn run(scene: &str) -> Ran {
    run_with_input(scene, "")
}

pub fn run_with_input(scene: &str, input: impl AsRef<[u8]>) -> Ran {
    Folder::new()
        .with("case.scene", scene)
        .scene_with_input(&["run", "case.scene"], input)
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command, input: &[u8]) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // The program need not read its input.
            scope.spawn(move || stdin.write_all(input).is_ok());
            child.wait_with_output().unwrap()
        });
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(
            self.code,
            Some(code),
            "stdout:\n{}\nstderr:\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// It succeeded, printed exactly this, and had nothing else to say.
    #[track_caller]
    pub fn prints(&self, stdout: &str) -> &Self {
        assert_eq!(
            (self.exits(0).stdout.as_str(), self.stderr.as_str()),
            (stdout, "")
        );
        self
    }

    /// Standard error holds each of these.
    #[track_caller]
    pub fn says(&self, phrases: &[&str]) -> &Self {
        for phrase in phrases {
            assert!(
                self.stderr.contains(phrase),
                "{phrase:?} is not in:\n{}",
                self.stderr
            );
        }
        self
    }

    /// Standard output holds each of these.
    #[track_caller]
    pub fn shows(&self, phrases: &[&str]) -> &Self {
        for phrase in phrases {
            assert!(
                self.stdout.contains(phrase),
                "{phrase:?} is not in:\n{}",
                self.stdout
            );
        }
        self
    }

    /// It exited with 2, and standard error holds each of these.
    #[track_caller]
    pub fn is_refused(&self, phrases: &[&str]) -> &Self {
        self.exits(2).says(phrases)
    }
}

/// Every file below a folder of the project, in order.
pub fn files_in(folder: &str) -> Vec<PathBuf> {
    fn walk(path: PathBuf) -> Vec<PathBuf> {
        match std::fs::read_dir(&path) {
            Ok(entries) => entries
                .flat_map(|entry| walk(entry.unwrap().path()))
                .collect(),
            Err(_) => vec![path],
        }
    }
    let mut files = walk(Path::new(ROOT).join(folder));
    files.sort();
    files
}
