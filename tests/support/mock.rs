//! A loopback HTTP server, for the faults that a real API server cannot be made to show on demand.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::project::{Project, Run};

pub const DEPLOYMENTS: &str = "/apis/apps/v1/namespaces/default/deployments";

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    pub path: String,
    pub query: String,
    /// Lines such as `accept: application/json`.
    pub headers: Vec<String>,
    pub body: String,
    /// How many requests for this path came before.
    pub earlier: usize,
}

pub enum Reply {
    Json(Value),
    /// The status with any further header lines, and the body.
    Raw(&'static str, String),
    Silence,
    HangUp,
}

pub struct Mock {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Mock {
    /// Where `answer` gives nothing, it is an empty 1.34 cluster with a few kinds.
    pub fn start(answer: impl Fn(&Request) -> Option<Reply> + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock =
            Self { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let shared = Arc::new((answer, mock.requests.clone()));
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let shared = shared.clone();
                std::thread::spawn(move || serve(stream, &shared.0, &shared.1));
            }
        });
        mock
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    pub fn count(&self, path: &str) -> usize {
        self.requests().iter().filter(|request| request.path == path).count()
    }

    pub fn scan(&self, args: &[&str]) -> Run {
        Project::new(&[]).scan(&[&["--server", &self.url], args].concat())
    }
}

fn serve(mut stream: TcpStream, answer: &impl Fn(&Request) -> Option<Reply>, log: &Mutex<Vec<Request>>) {
    let mut reader = BufReader::new(stream.try_clone().unwrap());
    let head: Vec<_> =
        (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length =
        head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    let body = std::io::read_to_string((&mut reader).take(length.unwrap_or(0))).unwrap_or_default();
    let Some((method, rest)) = head.first().and_then(|line| line.split_once(' ')) else { return };
    let target = rest.split(' ').next().unwrap();
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let request = {
        let mut log = log.lock().unwrap();
        let earlier = log.iter().filter(|request| request.path == path).count();
        let headers = head[1..].to_vec();
        log.push(Request {
            method: method.into(),
            path: path.into(),
            query: query.into(),
            headers,
            body,
            earlier,
        });
        log[log.len() - 1].clone()
    };
    let (status, body) = match answer(&request).unwrap_or_else(|| Reply::Json(empty_cluster(path))) {
        Reply::Json(value) => ("200 OK", value.to_string()),
        Reply::Raw(status, body) => (status, body),
        Reply::Silence => return reader.lines().map_while(Result::ok).for_each(drop),
        Reply::HangUp => return,
    };
    let _ = write!(
        stream,
        "HTTP/1.1 {status}\r\ncontent-length: {}\r\nconnection: close\r\n\r\n{body}",
        body.len()
    );
}

fn empty_cluster(path: &str) -> Value {
    match path {
        "/version" => json!({"gitVersion": "v1.34.2-eks-1"}),
        "/api" => discovery(&[group("", &["Pod", "Service", "Secret", "ConfigMap"])]),
        "/apis" => discovery(&[group("apps", &["Deployment", "ReplicaSet"])]),
        _ => page(&[], ""),
    }
}

pub fn discovery(groups: &[Value]) -> Value {
    json!({"kind": "APIGroupDiscoveryList", "items": groups})
}

pub fn group(name: &str, kinds: &[&str]) -> Value {
    let resources = kinds.iter().map(|kind| {
        let plural = kind.to_lowercase() + "s";
        json!({"resource": plural, "responseKind": {"kind": kind}, "scope": "Namespaced", "verbs": ["list"]})
    });
    let version =
        json!({"version": "v1", "freshness": "Current", "resources": resources.collect::<Vec<_>>()});
    json!({"metadata": {"name": name}, "versions": [version]})
}

pub fn page(items: &[Value], token: &str) -> Value {
    json!({"metadata": {"continue": token}, "items": items})
}
