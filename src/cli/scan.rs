//! `scan`

use super::error::Error;
use super::output::Output;
use super::scan_args::ScanArgs;
use crate::disk::WorkingFolder;
use crate::pipeline::{self, Request, Verdict};
use crate::report::{self, Format};

pub fn run(args: &ScanArgs, working_folder: WorkingFolder, output: Output) -> Result<Verdict, Error> {
    scan_and_print(&args.request(working_folder)?, args.output, output)
}

pub fn scan_and_print(request: &Request, format: Format, output: Output) -> Result<Verdict, Error> {
    let scanned = pipeline::scan(request)?;
    let options = request.report_options(scanned.fail_on, output.options());
    output.print(|out| report::write(format, &scanned.report, &options, out))?;
    let verdict = scanned.verdict();
    // The process ends here; freeing every tree first would only cost time.
    std::mem::forget(scanned);
    Ok(verdict)
}
