//! Finds and loads the files that a level names by `res://` or by `uid://`.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::document::{Definition, Document};
use super::value::{HasProperties, Value};
use crate::lang::import::{Fault, File, Request};
use crate::lang::load::{ShownPath, plain_path};

const LOOK_UP_STEPS: u64 = 1000;
const FILE_STEPS: u64 = 20_000;

/// The path of each scene and resource below the root, by the `uid` in its heading.
struct Uids(HashMap<String, PathBuf>);

pub struct Project<'a> {
    /// The folder of `project.godot`.
    root: PathBuf,
    pub request: &'a Request<'a>,
}

pub fn binary(subject: &str) -> Fault {
    Fault::new(format!("{subject} is in Godot's binary format"))
        .help("save it as text, with the ending .tscn or .tres")
}

impl<'a> Project<'a> {
    /// The nearest project above a level.
    pub fn of(level: &str, request: &'a Request<'a>) -> Result<Self, Fault> {
        let mut root = plain_path(&Path::new(level).with_file_name(""));
        let real = request.files.identity(&Path::new(".").join(&root));
        let missing = Fault::new("no folder above it has a `project.godot`");
        for _ in real.ancestors() {
            match request.files.read(&root.join("project.godot")) {
                Ok(_) => return Ok(Self { root, request }),
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => {
                    let folder = root.shown();
                    return Err(missing.help(format!("the search ended at {folder}: {error}")));
                }
            }
            root = plain_path(&root.join(".."));
        }
        Err(missing.help("keep the level in its project, where `res://` paths have a meaning"))
    }

    /// The resource that a value of `user` stands for, in whichever file it is.
    pub fn resource(&self, user: &Definition, value: &Value) -> Result<Option<Definition>, Fault> {
        let Some(link) = user.follow(value)? else {
            return Ok(None);
        };
        if !link.is_external() {
            return Ok(Some(link));
        }
        let document = self.document(&link)?;
        let resource = document.tagged("resource").last();
        let name = &document.source.name;
        let lacking = || Fault::cut_off(format_args!("{name} has no `[resource]`"));
        Ok(Some(resource.ok_or_else(|| lacking().at(link.location()))?))
    }

    /// The file that an `ext_resource` section names. Its `uid` wins over its `path`.
    pub fn document(&self, link: &Definition) -> Result<Arc<Document>, Fault> {
        let by_path = self.load(&self.path_of(link));
        let uid = link.attributes().text("uid");
        let found = match (uid, &by_path) {
            (None, _) => by_path,
            (Some(_), Ok(document)) if document.uid() == uid => by_path,
            (Some(uid), _) => match self.path_by_uid(uid)? {
                Some(path) => self.load(&self.root.join(path)),
                None => by_path,
            },
        };
        found.map_err(|fault| fault.at(link.location()))
    }

    pub fn path_of(&self, link: &Definition) -> PathBuf {
        let path = link.attributes().text("path").unwrap_or_default();
        plain_path(&match path.strip_prefix("res://") {
            Some(path) => self.root.join(path.trim_start_matches('/')),
            None => Path::new(&link.document.source.name)
                .with_file_name("")
                .join(path),
        })
    }

    fn load(&self, path: &Path) -> Result<Arc<Document>, Fault> {
        let name = path.shown();
        let request = self.request;
        request.allowance.work(LOOK_UP_STEPS + name.len() as u64)?;
        let document = request.cache.get_or_make(&name, || {
            request.allowance.work(FILE_STEPS)?;
            if has_ending(path, &["scn", "res"]) {
                return Err(binary(&name));
            }
            let file = File::read(request.files, path)
                .map_err(|error| Fault::new(error.message.clone()))?;
            Document::parse(file, &name, request)
        })?;
        request.allowance.work(8 * document.section_count())?;
        Ok(document)
    }

    /// The path below the root of the scene or resource that bears a `uid`.
    pub fn path_by_uid(&self, uid: &str) -> Result<Option<PathBuf>, Fault> {
        let key = self.root.to_string_lossy();
        let uids = self.request.cache.get_or_make(&key, || self.find_uids())?;
        Ok(uids.0.get(uid).cloned())
    }

    /// Godot too passes over hidden folders, and over those that hold a `.gdignore`.
    fn find_uids(&self) -> Result<Uids, Fault> {
        let Request {
            files, allowance, ..
        } = self.request;
        let mut uids = HashMap::new();
        let mut folders = vec![PathBuf::new()];
        while let Some(folder) = folders.pop() {
            let entries = files.list(&self.root.join(&folder)).unwrap_or_default();
            allowance.work(FILE_STEPS + LOOK_UP_STEPS * entries.len() as u64)?;
            if entries.iter().any(|entry| entry.name == ".gdignore") {
                continue;
            }
            for entry in entries {
                let path = folder.join(&entry.name);
                if entry.is_link || entry.name.as_encoded_bytes().starts_with(b".") {
                    continue;
                } else if entry.is_folder {
                    folders.push(path);
                } else if has_ending(&path, &["tscn", "tres"]) {
                    let bytes = files.read(&self.root.join(&path)).unwrap_or_default();
                    allowance.work(FILE_STEPS + bytes.len() as u64 / 4)?;
                    uids.extend(uid_in_heading(&bytes).map(|uid| (uid, path)));
                }
            }
        }
        Ok(Uids(uids))
    }
}

fn uid_in_heading(bytes: &[u8]) -> Option<String> {
    let heading = str::from_utf8(bytes.split(|&byte| byte == b']').next()?).ok()?;
    let (_, rest) = heading.split_once(" uid=\"")?;
    Some(rest.split_once('"')?.0.into())
}

pub fn has_ending(path: &Path, endings: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    endings
        .iter()
        .any(|ending| own.eq_ignore_ascii_case(ending))
}
