//! `scene man`: one manual page for the program and all its commands.

use std::io::{self, Write};

use clap_mangen::Man;

use super::console::{Ending, print, written};

/// Print the manual page, in roff
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  scene man | man -l -
  scene man > ~/.local/share/man/man1/scene.1")]
pub struct Args {}

type Section = fn(&Man, &mut dyn Write) -> io::Result<()>;

fn roff(man: &Man, sections: &[Section]) -> io::Result<String> {
    let mut bytes = Vec::new();
    sections
        .iter()
        .try_for_each(|section| section(man, &mut bytes))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// What follows a command's name.
fn usage(command: &clap::Command) -> io::Result<String> {
    let man = Man::new(command.clone());
    // clap's own line has what the page's generator leaves out: the values of options, and a `--`.
    let synopsis = command
        .clone()
        .render_usage()
        .to_string()
        .replace("Usage: ", "")
        .replace('-', "\\-");
    let sections = [Man::render_description_section, Man::render_options_section];
    // Examples keep their lines, rather than being filled into a paragraph.
    let examples = roff(&man, &[Man::render_extra_section])?.replace(".SH EXTRA\n", ".PP\n.nf\n");
    Ok(format!(
        ".SH SYNOPSIS\n{synopsis}\n{}{examples}.fi\n",
        roff(&man, &sections)?
    ))
}

fn page(program: clap::Command) -> io::Result<String> {
    let mut program = program.disable_help_subcommand(true);
    program.build();
    let mut page = roff(
        &Man::new(program.clone()),
        &[Man::render_title, Man::render_name_section],
    )?;
    page += &usage(&program)?;
    for command in program.get_subcommands() {
        page += &format!(".SH \"SCENE {}\"\n", command.get_name().to_uppercase());
        page += &usage(command)?.replace(".SH ", ".SS ");
    }
    Ok(page)
}

pub fn run(program: clap::Command) -> Ending {
    page(program)
        .map_or_else(|error| written(Err(error)), |page| print(&page))
        .map(|()| 0)
}
