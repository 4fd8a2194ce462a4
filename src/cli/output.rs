//! Standard output and error: colour, width, and readers that go away.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};

use super::error::Error;
use crate::report;

#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct Output {
    /// When to use colour; auto honours NO_COLOR and CLICOLOR_FORCE
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 900)]
    color: clap::ColorChoice,
}

impl Output {
    fn choice(self, auto: impl FnOnce() -> ColorChoice) -> ColorChoice {
        match self.color {
            clap::ColorChoice::Auto => auto(),
            clap::ColorChoice::Always => ColorChoice::Always,
            clap::ColorChoice::Never => ColorChoice::Never,
        }
    }

    pub fn is_colored(self) -> bool {
        self.choice(|| AutoStream::choice(&io::stdout())) != ColorChoice::Never
    }

    /// For what goes to stdout.
    pub fn options(self) -> report::Options {
        let columns = terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into());
        let options = report::Options { color: self.is_colored(), ..report::Options::default() };
        report::Options { width: columns.unwrap_or(options.width), ..options }
    }

    /// A reader that has seen enough, such as `head`, is no fault and leaves the exit code as it is.
    pub fn print(self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), String> {
        let choice = if self.is_colored() { ColorChoice::Always } else { ColorChoice::AlwaysAnsi };
        let mut stdout = AutoStream::new(io::stdout().lock(), choice);
        match write(&mut stdout).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(format!("cannot write to stdout: {error}"))
            }
            _ => Ok(()),
        }
    }

    pub fn print_error(self, error: &Error) {
        let options = report::Options { color: true, ..report::Options::default() };
        // With stderr gone, the exit code is all that is left to tell.
        let _ = write!(self.stderr(), "{}", report::draw_error(error.diagnostic(), &options));
    }

    /// For a command whose output has no place for notices.
    pub fn print_notices(self, notices: impl Iterator<Item = String>) {
        for notice in notices {
            let _ = writeln!(self.stderr(), "note: {}", report::plain(&notice));
        }
    }

    /// Drops colour codes where they are not wanted.
    pub fn stderr(self) -> impl Write {
        AutoStream::new(io::stderr(), self.choice(|| ColorChoice::Auto))
    }
}
