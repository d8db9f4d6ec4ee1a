//! `retake completions` and `retake man`, both made from the definitions of the arguments.

use clap::CommandFactory;
use clap_mangen::Man;
use std::io::{self, Write};
use std::process::ExitCode;

const EXIT_STATUS: &str = ".SH EXIT STATUS
0: done. 1: a check failed, or the work could not be done here. 2: bad arguments or a bad file.
\\fBrun\\fR and \\fBmonitor\\fR pass on the program's own status, except that \\fBrun\\fR never returns 0 when a
capture asked for with \\fB\\-\\-frame\\fR or \\fB\\-\\-after\\fR was not made.
";

#[derive(clap::Args)]
pub struct Arguments {
    /// The shell to complete for
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

/// The commands that people type.
fn public_commands() -> clap::Command {
    let all = crate::Arguments::command();
    let public = all.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    let about = all.get_about().cloned().unwrap_or_default();
    clap::Command::new("retake").version(env!("CARGO_PKG_VERSION")).about(about).subcommands(public)
}

pub fn completions(Arguments { shell }: Arguments) -> anyhow::Result<ExitCode> {
    // The generator panics if its output is closed.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut public_commands(), "retake", &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}

/// One page, with a section for each command.
pub fn man() -> anyhow::Result<ExitCode> {
    let mut retake = public_commands().disable_help_subcommand(true);
    retake.build();
    let (page, mut text) = (Man::new(retake.clone()), Vec::new());
    page.render_title(&mut text)?;
    page.render_name_section(&mut text)?;
    page.render_synopsis_section(&mut text)?;
    for command in retake.get_subcommands() {
        let (page, mut parts) = (Man::new(command.clone()), Vec::new());
        page.render_synopsis_section(&mut parts)?;
        page.render_description_section(&mut parts)?;
        page.render_options_section(&mut parts)?;
        writeln!(text, ".SH RETAKE {}", command.get_name().to_uppercase())?;
        for line in String::from_utf8(parts)?.lines() {
            writeln!(text, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
        }
    }
    text.extend(EXIT_STATUS.bytes());
    io::stdout().write_all(&text)?;
    Ok(ExitCode::SUCCESS)
}
