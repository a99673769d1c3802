//! The defaults of custom classes. A map saves only the properties that differ from them, and the
//! defaults lie in the project's file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::formats::json::{self, scalar};
use crate::lang::diagnostic::clip;
use crate::lang::import::{Fault, File, Properties, PropertyTable, PropertyValue, Request};
use crate::lang::load::plain_path;

const ENDING: &str = ".tiled-project";
const ENTRY_STEPS: u64 = 200;
/// How much memory a byte of the project's file may take once it is parsed.
const BYTES_PER_BYTE: u64 = 8;

#[derive(Deserialize)]
struct ProjectFile<'a> {
    #[serde(default, borrow, rename = "propertyTypes")]
    types: Vec<CustomType<'a>>,
}

/// A class, or an enum, which has no members.
#[derive(Deserialize)]
struct CustomType<'a> {
    name: String,
    #[serde(default, borrow)]
    members: Vec<Member<'a>>,
    #[serde(rename = "useAs")]
    users: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Member<'a> {
    name: String,
    #[serde(default, rename = "type")]
    sort: String,
    #[serde(borrow)]
    value: Option<&'a RawValue>,
}

impl Member<'_> {
    /// An empty text and a pointer at nothing are what the editor shows for no default.
    fn default(&self) -> Option<PropertyValue> {
        let text = self.value?.get();
        if text.starts_with('{') {
            return Some(PropertyValue::Record);
        }
        if let Ok(items) = serde_json::from_str::<Vec<Member>>(text) {
            return Some(PropertyValue::List(
                items.iter().filter_map(Member::default).collect(),
            ));
        }
        let text = scalar(text);
        (self.sort != "object" && !text.is_empty()).then(|| PropertyValue::Plain(text.into()))
    }
}

#[derive(PartialEq)]
struct Class {
    defaults: PropertyTable,
    /// The sorts of thing that can have it. Before Tiled 1.9 the file did not say.
    users: Option<Vec<String>>,
}

/// The classes of the project that a folder belongs to, by name.
#[derive(Default)]
struct Project(HashMap<String, Class>);

impl Project {
    fn of_folder(folder: &Path, request: &Request) -> Result<Self, Fault> {
        let mut project = Self::default();
        for path in nearest_projects(folder, request)? {
            project.add_file(&path, request)?;
        }
        Ok(project)
    }

    fn add_file(&mut self, path: &Path, request: &Request) -> Result<(), Fault> {
        let needed = "the defaults of the map's custom classes lie in that file";
        let file = File::read(request.files, path).map_err(|error| {
            Fault::new(&error.message).help(error.help.as_deref().unwrap_or(needed))
        })?;
        let subject = format!("its project `{}`", clip(&file.name));
        let source = file.into_text(&subject, request.allowance)?;
        let bytes = BYTES_PER_BYTE * source.text.len() as u64;
        request.allowance.allocate(bytes)?;
        let file: ProjectFile = json::parse(&source, &source.text)
            .map_err(|fault| fault.in_part(&subject).help(needed))?;
        for custom in file
            .types
            .into_iter()
            .filter(|custom| !custom.members.is_empty())
        {
            let default = |member: &Member| Some((member.name.as_str().into(), member.default()?));
            let class = Class {
                defaults: custom.members.iter().filter_map(default).collect(),
                users: custom.users,
            };
            if self
                .0
                .get(&custom.name)
                .is_some_and(|known| *known != class)
            {
                let name = clip(&custom.name);
                let message = format!("{subject} and one beside it disagree on the class `{name}`");
                return Err(Fault::new(message).help("keep one project in that folder"));
            }
            self.0.insert(custom.name, class);
        }
        Ok(())
    }
}

/// The project files of this folder, or of the nearest one above it that has any.
fn nearest_projects(folder: &Path, request: &Request) -> Result<Vec<PathBuf>, Fault> {
    let mut folder = folder.to_owned();
    while let Ok(entries) = request.files.list(&folder) {
        request
            .allowance
            .work(ENTRY_STEPS * (1 + entries.len() as u64))?;
        let projects: Vec<PathBuf> = entries
            .into_iter()
            .filter(|entry| !entry.is_folder && is_project(&entry.name.to_string_lossy()))
            .map(|entry| folder.join(entry.name))
            .collect();
        let above = plain_path(&folder.join(".."));
        let identity = |folder: &Path| request.files.identity(&Path::new(".").join(folder));
        let is_top = has_climbed_too_far(&folder, &above) || identity(&above) == identity(&folder);
        if !projects.is_empty() || is_top {
            return Ok(projects);
        }
        folder = above;
    }
    Ok(Vec::new())
}

/// macOS leaves a file that starts with `._` beside each one that it copies to another system.
fn is_project(name: &str) -> bool {
    name.to_lowercase().ends_with(ENDING) && !name.starts_with("._")
}

/// Files that are held in memory have no root, so a path can climb without end.
fn has_climbed_too_far(folder: &Path, above: &Path) -> bool {
    const MAX_CLIMB: usize = 32;
    folder.file_name().is_none() && above.components().count() > MAX_CLIMB
}

/// The classes of one map. The project is looked for only once something has a class.
pub struct Classes {
    folder: PathBuf,
    project: Option<Arc<Project>>,
    defaults: HashMap<Box<str>, Properties>,
}

impl Classes {
    pub fn of_map(file_name: &str) -> Self {
        Self {
            folder: plain_path(&Path::new(file_name).with_file_name("")),
            project: None,
            defaults: HashMap::new(),
        }
    }

    /// `user` is `object`, `tile` or `layer`.
    pub fn defaults(
        &mut self,
        name: Option<&str>,
        user: &str,
        request: &Request,
    ) -> Result<Properties, Fault> {
        let Some(name) = name else {
            return Ok(Properties::default());
        };
        let project = match &self.project {
            Some(project) => project,
            None => {
                let read = || Project::of_folder(&self.folder, request);
                let project = request
                    .cache
                    .get_or_make(&self.folder.to_string_lossy(), read)?;
                self.project.insert(project)
            }
        };
        let Some(class) = project.0.get(name) else {
            return Ok(Properties::default());
        };
        let is_usable = |users: &Vec<String>| users.iter().any(|own| own == user);
        if !class.users.as_ref().is_none_or(is_usable) {
            return Ok(Properties::default());
        }
        let defaults = self.defaults.entry(name.into());
        Ok(defaults
            .or_insert_with(|| Properties::new(class.defaults.clone()))
            .clone())
    }
}
