//! Certificates that Go accepts, on a real server which chooses among them by the name that the client asks for.

use std::process::Command;

use serde_json::json;

use super::user::{User, with};
use crate::support::control_plane::ControlPlane;
use crate::support::{Project, assert_has, have_programs};

/// Its output, if it succeeds.
fn openssl(folder: &Project, args: &str) -> Option<String> {
    let output =
        Command::new("openssl").args(args.split_whitespace()).current_dir(folder.path("")).output().unwrap();
    output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
}

fn new_key(name: &str, curve: &str) -> String {
    format!("req -new -nodes -newkey ec -pkeyopt ec_paramgen_curve:{curve} -keyout {name}.key")
}

/// `NAME.crt` and `NAME.key` for each of the names, and the client certificate `v1`.
fn certificates() -> Project {
    let folder = Project::new(&[]);
    let leaf = "-addext basicConstraints=CA:FALSE";
    for (name, curve, more) in [
        ("ca", "P-256", String::new()),
        ("p521", "P-521", String::new()),
        ("leaf", "P-256", format!("{leaf} -CA ca.crt -CAkey ca.key")),
        ("under-p521", "P-256", format!("{leaf} -CA p521.crt -CAkey p521.key")),
    ] {
        let names = format!("-subj /CN={name} -addext subjectAltName=DNS:{name}.test");
        openssl(&folder, &format!("{} -x509 -out {name}.crt {names} {more}", new_key(name, curve))).unwrap();
    }
    let request = format!("{} -subj /CN=admin/O=system:masters", new_key("v1", "P-256"));
    // Since 3.2, OpenSSL writes version 1 only when asked to.
    openssl(&folder, &format!("{request} -x509v1 -CA ca.crt -CAkey ca.key -out v1.crt"))
        .or_else(|| {
            openssl(&folder, &format!("{request} -out v1.csr"))?;
            openssl(&folder, "x509 -req -in v1.csr -CA ca.crt -CAkey ca.key -out v1.crt")
        })
        .unwrap();
    assert_has(&openssl(&folder, "x509 -in v1.crt -text").unwrap(), "Version: 1 ");

    let mut expired = rcgen::CertificateParams::new(["expired.test".to_owned()]).unwrap();
    expired.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
    expired.not_after = rcgen::date_time_ymd(2000, 1, 1);
    let key = rcgen::KeyPair::generate().unwrap();
    folder.write("expired.crt", expired.self_signed(&key).unwrap().pem());
    folder.write("expired.key", key.serialize_pem());
    folder
}

/// One test, because each needs a server with flags of its own.
#[test]
fn unusual_certificates_work_or_are_explained_and_an_emulated_version_counts() {
    if !have_programs(&["openssl"]) {
        return;
    }
    let folder = certificates();
    let file =
        |name: &str, extension: &str| folder.path(&format!("{name}.{extension}")).display().to_string();
    let served = [
        ("ca", "ca"),
        ("ca", "other"),
        ("leaf", "leaf"),
        ("expired", "expired"),
        ("p521", "p521"),
        ("under-p521", "under-p521"),
    ];
    let served = served.map(|(name, host)| {
        format!("--tls-sni-cert-key {},{}:{host}.test", file(name, "crt"), file(name, "key"))
    });
    let flags =
        format!("--emulated-version 1.31 --client-ca-file {} {}", file("ca", "crt"), served.join(" "));
    let Some(server) = ControlPlane::start_with(&flags) else { return };

    let cluster = server.config()["clusters"][0]["cluster"].take();
    let certified = |name| json!({"client-certificate": file(name, "crt"), "client-key": file(name, "key")});
    let version_1 = User::new(&cluster, &certified("v1"));
    version_1.assert_kubectl_connects();
    assert_eq!(version_1.assert_scan_connects().json()["summary"]["kubeVersion"], "1.31");
    User::new(&cluster, &certified("p521")).assert_scan_fails("P-521 does not; have a new one issued");

    let user = |host: &str, trusted: &str| {
        let fields =
            json!({"tls-server-name": format!("{host}.test"), "certificate-authority": file(trusted, "crt")});
        User::new(&with(&cluster, fields), &json!({"token": "admin-token"}))
    };
    for (host, trusted) in [("ca", "ca"), ("leaf", "ca"), ("leaf", "leaf")] {
        user(host, trusted).assert_both_connect();
    }
    for (host, trusted, message) in [
        ("other", "ca", "is for another name"),
        ("expired", "expired", "has expired"),
        ("leaf", "expired", "unknown authority"),
        ("ca", "leaf", "pass that very certificate"),
    ] {
        user(host, trusted).assert_both_fail(message);
    }
    for host in ["p521", "under-p521"] {
        user(host, "p521").assert_kubectl_connects();
        user(host, "p521").assert_scan_fails("P-521 does not");
    }
}
