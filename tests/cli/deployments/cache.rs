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
fn only_a_program_that_is_no_wrapper_is_asked_once_for_its_version() {
    for (name, main_package, times_asked_in_two_scans) in [
        ("helm", "a shim", 2),
        ("helm", "path\thelm.sh/helm/v3", 1),
        ("helm", "path\thelm.sh/helm/v4", 1),
        ("kustomize", "path\thelm.sh/helm/v4", 2),
        ("kustomize", "path\tsigs.k8s.io/kustomize/kustomize/v5", 1),
        ("kubectl", "path\tk8s.io/kubernetes/cmd/kubectl-sdk", 2),
        ("kubectl", "path\tk8s.io/kubernetes/cmd/kubectl", 1),
    ] {
        let Some((project, real)) = repository(&[]).zip(find_program(name)) else { return };
        if name == "helm" {
            write_chart(&project, "web", BAD);
        } else {
            project.write("web/kustomization.yaml", "resources: [app.yaml]\n");
            project.write("web/app.yaml", deployment("web", BAD));
        }
        let (asked, file) = (project.path(".git/asked"), format!(".git/bin/{name}"));
        let count = format!("[ $1 = version ] && echo >> {asked:?}");
        project.write(&file, format!("#!/bin/sh\n# {main_package}\n{count}\nexec {real:?} \"$@\"\n"));
        std::fs::set_permissions(project.path(&file), std::fs::Permissions::from_mode(0o755)).unwrap();
        for _ in 0..2 {
            let mut command = project.command();
            command.env("PATH", project.path(".git/bin")).args(["scan", ".", "-ojson", "--cache-dir=cache"]);
            assert_eq!(roots(&Run::of(&mut command)), (1, 1));
        }
        assert_eq!(project.read(".git/asked").len(), times_asked_in_two_scans, "{name}: {main_package}");
    }
}
