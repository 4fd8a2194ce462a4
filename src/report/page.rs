//! A page of Markdown that stays within what GitHub takes.

use super::escape::{self, markdown};
use super::{Options, wording};

/// GitHub takes a comment of 65,536 characters. The rest is room for closing lines and the caller's own.
const COMMENT_LIMIT: usize = 64_000;
/// GitHub drops a job summary of over 1,024 KiB.
const JOB_SUMMARY_LIMIT: usize = 1_000_000;

pub struct Page {
    pub text: String,
    /// In bytes.
    pub limit: usize,
    is_job_summary: bool,
    left_out: usize,
}

impl Page {
    pub fn new(title: &str, options: &Options) -> Self {
        let limit = if options.unfold { JOB_SUMMARY_LIMIT } else { COMMENT_LIMIT };
        Self {
            text: format!("## {}\n\n", markdown(title)),
            limit,
            is_job_summary: options.unfold,
            left_out: 0,
        }
    }

    /// Adds the rows that fit, between `head` and `foot`. Without rows there is no section.
    pub fn section(&mut self, head: &str, rows: impl Iterator<Item = String>, foot: &str) {
        let mut pending_head = Some(head);
        for row in rows {
            if self.left_out > 0 || self.text.len() + head.len() + row.len() > self.limit {
                self.left_out += 1;
            } else {
                self.text.extend(pending_head.take().into_iter().chain([row.as_str()]));
            }
        }
        if pending_head.is_none() {
            self.text += foot;
        }
    }

    pub fn finish(self) -> String {
        let rest = match self.is_job_summary {
            _ if self.left_out == 0 => return self.text,
            true => "a job summary; `-o json` has all",
            false => "a comment; `--all` has room for more",
        };
        format!("{}\n_{} did not fit in {rest}._\n", self.text, wording::count(self.left_out, "more row"))
    }
}

pub fn cell(text: &str) -> String {
    markdown(&escape::clip(text, 1000))
}
