//! `--help`, `scene completions` and `scene man`, which all come from one definition.

use crate::support::Folder;

fn printed(args: &[&str]) -> String {
    let ran = Folder::new().scene(args);
    assert_eq!(ran.exits(0).stderr, "");
    ran.stdout
}

/// The lines under a heading of a help text.
fn section<'a>(help: &'a str, heading: &str) -> Vec<&'a str> {
    help.lines()
        .skip_while(|line| *line != heading)
        .skip(1)
        .take_while(|line| !line.is_empty())
        .collect()
}

fn commands() -> Vec<String> {
    let help = printed(&["--help"]);
    let names = section(&help, "Commands:")
        .into_iter()
        .filter_map(|line| line.split_whitespace().next());
    let names: Vec<String> = names
        .filter(|name| *name != "help")
        .map(Into::into)
        .collect();
    assert!(names.contains(&"run".into()), "{help}");
    names
}

#[test]
fn every_help_has_an_example_of_its_command() {
    assert!(
        section(&printed(&["--help"]), "Examples:")
            .iter()
            .any(|line| line.contains("scene "))
    );
    for command in commands() {
        for flag in ["--help", "-h"] {
            let help = printed(&[&command, flag]);
            assert!(
                section(&help, "Examples:")
                    .iter()
                    .any(|line| line.contains(&format!("scene {command}"))),
                "{help}"
            );
        }
    }
}

#[test]
fn every_shell_is_told_every_command() {
    let commands = commands();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = printed(&["completions", shell]);
        assert!(
            commands.iter().all(|command| script.contains(command)) && script.contains("no-limit"),
            "{shell}"
        );
    }
    assert!(printed(&["completions", "bash"]).contains("threepeater"));
    Folder::new()
        .scene(&["completions", "bsh"])
        .is_refused(&["bash"]);
}

#[test]
#[cfg(unix)]
fn bash_completes_a_flag() {
    let folder = Folder::new().with("script", printed(&["completions", "bash"]));
    let press_tab = ". ./script; COMP_WORDS=(scene fmt --ch); COMP_CWORD=2; _scene scene --ch fmt; echo $COMPREPLY";
    crate::support::Ran::of(folder.command("bash").args(["-c", press_tab]), b"")
        .prints("--check\n");
}

#[test]
fn the_manual_page_holds_every_command_with_its_flags_and_examples() {
    let page = printed(&["man"]).replace("\\-", "-");
    assert!(
        page.contains(".SS SYNOPSIS\nscene stress [OPTIONS] <FILE> -- <PROGRAM>...\n"),
        "{page}"
    );
    assert_eq!(page.matches("\n.TH scene 1").count(), 1);
    assert!(
        commands()
            .iter()
            .all(|command| page.contains(&format!(".SH \"SCENE {}\"", command.to_uppercase())))
    );
    assert!(
        page.contains("--no-limit")
            && page.contains(".nf\n")
            && page.contains("\n  scene fmt --check scenarios\n")
    );
}
