use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;

/// A chart repository on loopback with the chart `web`. It counts its connections.
fn chart_repository() -> (String, Arc<AtomicUsize>) {
    let files = Project::new(&[]);
    write_chart(&files, "web", GOOD);
    for arguments in [&["package", "web"][..], &["repo", "index", "."]] {
        assert_cmd::Command::new("helm")
            .args(arguments)
            .current_dir(files.path("."))
            .env("HOME", files.path("."))
            .assert()
            .success();
    }
    let (listener, connections) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(AtomicUsize::new(0)));
    let (url, counter) = (format!("http://{}", listener.local_addr().unwrap()), connections.clone());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            counter.fetch_add(1, Ordering::SeqCst);
            let head: Vec<_> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            let body = std::fs::read(files.path(&head[0].split(' ').nth(1).unwrap()[1..])).unwrap();
            write!(stream, "HTTP/1.1 200 OK\r\ncontent-length: {}\r\nconnection: close\r\n\r\n", body.len())
                .unwrap();
            stream.write_all(&body).unwrap();
        }
    });
    (url, connections)
}

#[test]
fn a_chart_is_downloaded_only_when_asked_and_only_once() {
    let Some(project) = repository(&[]) else { return };
    let (url, connections) = chart_repository();
    let spec = |version| {
        format!(
            "chart: {{spec: {{chart: web, version: {version}, sourceRef: {{kind: HelmRepository, name: vendor}}}}}}\nvalues: {{image: '{BAD}'}}\n"
        )
    };
    let source = declaration("HelmRepository", "vendor", &format!("url: {url}\n"));
    project.write(
        "all.yaml",
        [
            declaration("HelmRelease", "a", &spec("1.0.0")),
            declaration("HelmRelease", "b", &spec("1.0.0")),
            source.clone(),
        ]
        .concat(),
    );
    let scan = |arguments: &[&str]| {
        let run = project.scan(&[&["."], arguments].concat());
        (roots(&run).1, places(&run).len(), connections.swap(0, Ordering::SeqCst))
    };
    assert_eq!(scan(&[]), (0, 0, 0));
    assert_eq!(scan(&["--fetch"]), (2, 2, 2), "the index and the archive");
    assert_eq!([scan(&["--fetch"]), scan(&[])], [(2, 2, 0); 2]);
    assert_eq!(scan(&["--fetch", "--no-cache"]), (2, 2, 2));

    project.write("all.yaml", declaration("HelmRelease", "a", &spec("1.x")) + &source);
    assert_eq!(scan(&["--fetch"]), (1, 1, 2), "only the repository knows what a range means today");
    project.write("all.yaml", declaration("HelmRelease", "a", &spec("2.0.0")) + &source);
    assert!(project.scan(&[".", "--fetch"]).lines("skipped", "reason").contains("could not be fetched"));
}

#[test]
fn a_dependency_is_downloaded_and_nothing_is_written_beside_its_chart() {
    let Some(project) = repository(&[("shop/values.yaml", &format!("web:\n  image: {BAD}\n"))]) else {
        return;
    };
    let (url, _) = chart_repository();
    project.write("shop/Chart.yaml", format!("apiVersion: v2\nname: shop\nversion: 1.0.0\ndependencies: [{{name: web, version: ~1.0, repository: '{url}'}}]\n"));
    assert_eq!(places(&project.scan(&[".", "--fetch"])), ["shop/values.yaml:2"]);
    assert_eq!(project.path("shop").read_dir().unwrap().count(), 2);
}
