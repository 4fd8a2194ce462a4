#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;

use super::*;
use crate::support::find_program;

/// Runs a scan with a `helm` that counts its renderings, and says that it is of this version.
fn scan(project: &Project, version: &str, arguments: &[&str]) -> (Vec<String>, usize) {
    let script = format!(
        "#!/bin/sh\n[ $1 = version ] && echo {version} && exit\necho >> '{}'\nexec '{}' \"$@\"\n",
        project.path(".git/runs").display(),
        find_program("helm").unwrap().display()
    );
    project.write(".git/bin/helm", script);
    project.write(".git/runs", "");
    std::fs::set_permissions(project.path(".git/bin/helm"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let run = Run::of(
        project
            .command()
            .env("PATH", project.path(".git/bin"))
            .args(["scan", ".", "-ojson", "--cache-dir", "cache"])
            .args(arguments),
    );
    (places(&run), project.read(".git/runs").len())
}

fn entries(project: &Project) -> Vec<std::path::PathBuf> {
    let files = project.path("cache/pitfalls-builds").read_dir().unwrap().map(|entry| entry.unwrap().path());
    files.filter(|file| !file.ends_with(".gitignore")).collect()
}

#[test]
fn a_build_is_reused_only_for_the_same_input_and_program() {
    let Some(project) = repository(&[]) else { return };
    write_chart(&project, "web", BAD);
    let found = vec!["web/values.yaml:1".to_owned()];
    assert_eq!(scan(&project, "1", &[]), (found.clone(), 2), "one rendering, and one to trace the image");
    assert_eq!(scan(&project, "1", &[]), (found.clone(), 0));
    for (version, arguments) in [("2", &[][..]), ("1", &["--no-cache"]), ("1", &["--kube-version", "1.30"])] {
        assert_eq!(scan(&project, version, arguments), (found.clone(), 2), "{arguments:?}");
    }
    // The same length and the same time.
    let modified = project.path("web/values.yaml").metadata().unwrap().modified().unwrap();
    project.write("web/values.yaml", "image: k9s.gcr.io/web:1\n");
    std::fs::File::options()
        .write(true)
        .open(project.path("web/values.yaml"))
        .unwrap()
        .set_modified(modified)
        .unwrap();
    assert_eq!(scan(&project, "1", &[]), (Vec::new(), 1));
}

#[test]
fn a_damaged_entry_is_built_again_and_none_holds_plain_text() {
    let Some(project) = repository(&[(
        "web/templates/secret.yaml",
        "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData: {a: CANARY}\n",
    )]) else {
        return;
    };
    write_chart(&project, "web", BAD);
    let first = scan(&project, "1", &[]);
    let damages: [fn(&mut Vec<u8>); 3] = [|bytes| bytes[40] ^= 1, |bytes| bytes.truncate(100), Vec::clear];
    for damage in damages {
        for entry in entries(&project) {
            let mut bytes = std::fs::read(&entry).unwrap();
            assert!(!String::from_utf8_lossy(&bytes).contains("CANARY"));
            damage(&mut bytes);
            std::fs::write(entry, bytes).unwrap();
        }
        assert_eq!(scan(&project, "1", &[]), first);
    }
}

#[test]
fn only_helm_itself_is_asked_once_for_its_version() {
    let Some(project) = repository(&[]) else { return };
    write_chart(&project, "web", BAD);
    let helm = find_program("helm").unwrap();
    let times_asked_in_two_scans = |comment: &str| {
        let asked = project.path(".git/asked");
        let script =
            format!("#!/bin/sh\n# {comment}\n[ $1 = version ] && echo >> {asked:?}\nexec {helm:?} \"$@\"\n");
        project.write(".git/bin/helm", script);
        project.write(".git/asked", "");
        std::fs::set_permissions(project.path(".git/bin/helm"), std::fs::Permissions::from_mode(0o755))
            .unwrap();
        for _ in 0..2 {
            let mut command = project.command();
            let run = Run::of(command.env("PATH", project.path(".git/bin")).args([
                "scan",
                ".",
                "--cache-dir=cache",
            ]));
            assert_eq!(run.code, 1);
        }
        project.read(".git/asked").len()
    };
    assert_eq!(times_asked_in_two_scans("a shim"), 2);
    assert_eq!(times_asked_in_two_scans("path\thelm.sh/helm/v3"), 1);
    assert_eq!(times_asked_in_two_scans("path\thelm.sh/helm/v4"), 1);
}
