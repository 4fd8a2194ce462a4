//! The README and the docs say what is so.

use crate::support::{Project, read, repository};

#[test]
fn the_readme_shows_the_real_output() {
    let run = Project::new(&[("testdata/shop.yaml", &read("testdata/shop.yaml"))])
        .run(&["scan", "testdata/shop.yaml"]);
    let readme = read("README.md");
    let shown = readme.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(shown.lines().count() > 10 && run.stdout.ends_with(shown), "{}", run.stdout);
}

#[test]
fn every_link_between_pages_leads_to_a_file() {
    let pages = std::fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let link = regex::Regex::new(r"\]\(([\w./-]+)[#)]").unwrap();
    for page in pages.chain(["README.md", "CONTRIBUTING.md"].map(repository)) {
        for found in link.captures_iter(&std::fs::read_to_string(&page).unwrap()) {
            assert!(page.with_file_name(&found[1]).exists(), "{}: {}", page.display(), &found[1]);
        }
    }
}
