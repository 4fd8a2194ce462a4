//! `fix`, mostly with rules of the tests' own, so that each action meets each layout.

mod examples;
mod files;
mod guard;
mod layouts;
mod patches;
mod property;
mod refusals;
mod safe_edits;

use crate::support::{Project, Run};

const HEAD: &str = "apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: a}\n";

/// A rule on any object. `rest` holds its further keys.
fn rule(id: &str, severity: &str, when: &str, rest: &str) -> String {
    format!(
        "id: {id}\nsummary: A test\nseverity: {severity}\ntarget: object\nwhen: >-\n  {when}\n\
         at: object\nmessage: it is {id}\nhelp: fix it\n{rest}\n"
    )
}

/// `a.yaml`, and a rule `own` with one fix.
fn project(when: &str, fix: &str, content: impl AsRef<[u8]>) -> Project {
    let project = Project::new(&[
        (".pitfalls.yaml", "ruleDirs: [rules]\n"),
        ("rules/own.yaml", &rule("own", "info", when, &format!("fix: [{{{fix}}}]"))),
    ]);
    project.write("a.yaml", content);
    project
}

/// The rule adds `spec.done: true`.
fn marking(content: impl AsRef<[u8]>) -> Project {
    project("has(object.spec) && !has(object.spec.done)", "set: object.spec.done, value: 'true'", content)
}

fn bytes(project: &Project, name: &str) -> Vec<u8> {
    std::fs::read(project.path(name)).unwrap()
}

fn text(project: &Project, name: &str) -> String {
    String::from_utf8(bytes(project, name)).unwrap()
}

/// `fix ARGS`, which must succeed and leave nothing for a second run.
#[track_caller]
fn fix(project: &Project, args: &[&str]) -> Run {
    let run = project.run(&[&["fix"], args].concat());
    assert_eq!(run.code, 0, "{}{}", run.stdout, run.stderr);
    let again = project.run(&[&["fix", "--diff"], args].concat());
    assert_eq!((again.code, again.stdout.as_str()), (0, ""), "{}", again.stderr);
    run
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(unit).collect()
}
