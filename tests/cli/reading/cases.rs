//! testdata/reading holds exact bytes, and expected.tsv what kubectl makes of each file.

use crate::support::{Project, repository};

#[test]
fn every_case_is_read_as_kubectl_reads_it() {
    let project = Project::new(&[]);
    let table = std::fs::read_to_string(repository("testdata/reading/expected.tsv")).unwrap();
    assert!(table.lines().count() > 50);
    for row in table.lines().skip(1) {
        let [file, rule, objects, outcome] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        project.write(file, std::fs::read(repository("testdata/reading").join(file)).unwrap());
        let run = project.scan(&[file, "--rule", rule]);
        let expected: Vec<_> = objects.split(',').filter(|name| *name != "-").collect();
        assert_eq!(run.reported(rule), expected, "{file}");
        assert_eq!(run.code == 2, outcome == "refused", "{file}: {}", run.stdout);
        for problem in run.json()["problems"].as_array().unwrap() {
            assert!(problem["location"]["file"] == file && problem["location"]["line"].is_u64(), "{problem}");
        }
    }
}

#[test]
fn columns_count_characters() {
    let run = Project::new(&[]).scan(&[repository("testdata/reading/non-ascii.yaml").to_str().unwrap()]);
    let location = &run.findings(super::RULE)[0]["location"];
    assert_eq!((&location["line"], &location["column"]), (&2.into(), &189.into()));
}
