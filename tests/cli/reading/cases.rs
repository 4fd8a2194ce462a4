//! Places in the files of testdata/reading. tests/cases.rs checks what is read from each.

use crate::support::{Project, repository};

#[test]
fn columns_count_characters() {
    let run = Project::new(&[]).scan(&[repository("testdata/reading/non-ascii.yaml").to_str().unwrap()]);
    let location = &run.findings(super::RULE)[0]["location"];
    assert_eq!((&location["line"], &location["column"]), (&2.into(), &189.into()));
}
