//! `test`: runs the examples of rules, and looks for the mistakes that examples miss.

mod absent_fields;
mod run;
mod scan;

pub use run::{RuleResult, TestRequest, test_rules};
