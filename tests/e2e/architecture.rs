//! Reads the imports of src/, and holds them to what docs/architecture.md says.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::support::{ROOT, files_in};

/// Each may import only those before it.
const PARTS: [&str; 5] = ["engine", "lang", "formats", "tools", "cli"];

type ModulePath = Vec<String>;

/// The code of each module, without its comments and its unit tests.
fn modules() -> BTreeMap<ModulePath, String> {
    let mut modules = BTreeMap::new();
    for file in files_in("src") {
        if file.extension().is_none_or(|ending| ending != "rs") {
            continue;
        }
        let below = file.strip_prefix(Path::new(ROOT).join("src")).unwrap();
        let below = below.with_extension("");
        let steps = below.iter().map(|step| step.to_str().unwrap().to_owned());
        let text = std::fs::read_to_string(&file).unwrap();
        let lines = text.lines().take_while(|line| *line != "#[cfg(test)]");
        let code = lines.filter(|line| !line.trim_start().starts_with("//"));
        modules.insert(
            steps.filter(|step| step != "mod").collect(),
            code.collect::<Vec<_>>().join("\n"),
        );
    }
    modules
}

/// Adds the paths that `a::{b, c::d}` at the start of `text` stands for, and returns the rest.
fn expand<'a>(mut text: &'a str, mut path: ModulePath, paths: &mut Vec<ModulePath>) -> &'a str {
    loop {
        text = text.trim_start();
        if let Some(mut rest) = text.strip_prefix('{') {
            while !rest.trim_start().starts_with('}') {
                rest = expand(rest, path.clone(), paths);
                rest = rest[rest.find([',', '}']).unwrap()..].trim_start_matches(',');
            }
            return &rest.trim_start()[1..];
        }
        let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
        let (step, rest) = text.split_at(text.find(|c| !is_in_name(c)).unwrap_or(text.len()));
        match step {
            "crate" => path.clear(),
            "super" => _ = path.pop(),
            "self" | "" => {}
            name => path.push(name.into()),
        }
        let Some(rest) = rest.strip_prefix("::") else {
            paths.push(path);
            return rest;
        };
        text = rest;
    }
}

/// The paths in a module's code that begin with `start`, made absolute.
fn paths_in(module: &ModulePath, code: &str, start: &str) -> Vec<ModulePath> {
    let mut paths = Vec::new();
    for (at, _) in code.match_indices(start) {
        if !code[..at].ends_with("::") {
            let text = code[at..].trim_start_matches("use ");
            expand(text, module.clone(), &mut paths);
        }
    }
    paths
}

/// The module that defines what a path names, through any re-exports.
fn defining_module(path: &[String], modules: &BTreeMap<ModulePath, String>) -> ModulePath {
    let depth = (0..=path.len()).rfind(|&depth| modules.contains_key(&path[..depth]));
    let (module, items) = path.split_at(depth.unwrap_or(0));
    let module = module.to_vec();
    let code = modules.get(&module).map_or("", String::as_str);
    let imported = paths_in(&module, code, "use ");
    let mut from_children = imported.iter().filter(|path| {
        path.starts_with(&module)
            && path
                .get(..=module.len())
                .is_some_and(|child| modules.contains_key(child))
    });
    match from_children.find(|path| !items.is_empty() && path.last() == items.first()) {
        Some(origin) => defining_module(origin, modules),
        None => module,
    }
}

/// For each module, the siblings that it or one of its descendants imports from.
fn imports_between_siblings() -> BTreeMap<ModulePath, BTreeSet<ModulePath>> {
    let modules = modules();
    let mut imports: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    let mut known = BTreeMap::new();
    for (module, code) in &modules {
        let paths = ["crate::", "super::"].map(|start| paths_in(module, code, start));
        for path in paths.concat() {
            let target: &ModulePath = known
                .entry(path)
                .or_insert_with_key(|path| defining_module(path, &modules));
            if let Some(fork) = module.iter().zip(target).position(|(a, b)| a != b) {
                let targets = imports.entry(module[..=fork].to_vec()).or_default();
                targets.insert(target[..=fork].to_vec());
            }
        }
    }
    imports
}

#[test]
fn the_five_parts_import_in_one_direction() {
    let imports = imports_between_siblings();
    let folders = modules().into_keys().filter(|module| module.len() > 1);
    let folders: BTreeSet<String> = folders.map(|module| module[0].clone()).collect();
    assert_eq!(folders, PARTS.map(String::from).into());
    for (rank, part) in PARTS.into_iter().enumerate() {
        let targets = imports.get(&[part.to_owned()][..]);
        assert_eq!(targets.is_some(), rank > 0, "{part} imports {targets:?}");
        for target in targets.into_iter().flatten() {
            assert!(
                PARTS[..rank].contains(&&*target[0]),
                "{part} imports {target:?}"
            );
        }
    }
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let mut imports = imports_between_siblings();
    assert!(imports.len() > 100, "the imports were not read");
    // A module in a circle imports one that remains, and is imported by one that remains.
    loop {
        let before = imports.clone();
        imports.retain(|module, targets| {
            targets.retain(|target| before.contains_key(target));
            !targets.is_empty() && before.values().any(|others| others.contains(module))
        });
        if imports == before {
            break;
        }
    }
    let edges = imports.iter().flat_map(|(module, targets)| {
        let edge = |target: &ModulePath| format!("{} -> {}", module.join("::"), target.join("::"));
        targets.iter().map(edge)
    });
    assert!(imports.is_empty(), "{:#?}", edges.collect::<Vec<_>>());
}

#[test]
fn the_engine_and_the_language_name_no_game() {
    for file in [files_in("src/engine"), files_in("src/lang")].concat() {
        let text = std::fs::read_to_string(&file).unwrap().to_lowercase();
        for game in ["minecraft", "factorio", "tiled", "ldtk", "godot"] {
            assert!(!text.contains(game), "{} names {game}", file.display());
        }
    }
}
