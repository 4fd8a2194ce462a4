//! A TLS front for a mock, and a proxy. Both listen on loopback, and connect only to loopback.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use rustls::pki_types::PrivateKeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value, json};

use crate::support::mock::{Mock, Reply, Request};

static CERTIFICATE: LazyLock<rcgen::CertifiedKey<rcgen::KeyPair>> = LazyLock::new(|| {
    rcgen::generate_simple_self_signed(["localhost", "127.0.0.1", "0.0.0.0"].map(str::to_owned)).unwrap()
});

/// The self-signed certificate of these servers.
pub fn authority() -> String {
    CERTIFICATE.cert.pem()
}

pub fn base64(text: &str) -> String {
    BASE64_STANDARD.encode(text)
}

pub struct TlsMock {
    pub mock: Mock,
    pub port: u16,
}

impl TlsMock {
    pub fn start(answer: impl Fn(&Request) -> Option<Reply> + Send + Sync + 'static) -> Self {
        let mock = Mock::start(answer);
        Self { port: tls_front(port_of(&mock.url)), mock }
    }

    pub fn url(&self) -> String {
        format!("https://127.0.0.1:{}", self.port)
    }

    /// The entry for a kubeconfig.
    pub fn cluster(&self) -> Value {
        json!({"server": self.url(), "certificate-authority-data": base64(&authority())})
    }

    /// The `Authorization` header of each request so far.
    pub fn authorizations(&self) -> Vec<String> {
        self.mock.requests().iter().map(|request| header(&request.headers, "authorization")).collect()
    }
}

/// Empty if there is none.
pub fn header(lines: &[String], name: &str) -> String {
    let mut headers = lines.iter().filter_map(|line| line.split_once(": "));
    headers.find(|(own, _)| own.eq_ignore_ascii_case(name)).map_or("", |(_, value)| value).to_owned()
}

pub fn port_of(url: &str) -> u16 {
    url.rsplit(':').next().unwrap().split('/').next().unwrap().parse().unwrap()
}

/// Returns the port on which it takes TLS connections for the given one.
pub fn tls_front(port: u16) -> u16 {
    let key = PrivateKeyDer::Pkcs8(CERTIFICATE.signing_key.serialize_der().into());
    #[allow(deprecated, reason = "loopback needs no post-quantum key exchange")]
    let builder = ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
    let builder = builder.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let config = Arc::new(builder.with_single_cert(vec![CERTIFICATE.cert.der().clone()], key).unwrap());
    listen(move |mut client| {
        let mut tls = ServerConnection::new(config.clone()).unwrap();
        tls.complete_io(&mut client)?;
        client.set_read_timeout(POLL)?;
        let mut client = StreamOwned::new(tls, client);
        relay(&mut client, port, b"")?;
        client.conn.send_close_notify();
        client.flush()
    })
}

/// Speaks HTTP and SOCKS5. Whatever host it is asked for, it connects to that port on loopback.
pub struct Proxy {
    pub port: u16,
    log: Arc<Mutex<Vec<String>>>,
}

impl Proxy {
    pub fn start() -> Self {
        let log = Arc::new(Mutex::new(Vec::new()));
        let shared = log.clone();
        let port = listen(move |mut client| {
            let (entry, port, forwarded) = match read(&mut client, 1)?[0] {
                5 => accept_socks(&mut client)?,
                first => accept_http(&mut client, first)?,
            };
            shared.lock().unwrap().push(entry);
            client.set_read_timeout(POLL)?;
            relay(&mut client, port, forwarded.as_bytes())
        });
        Self { port, log }
    }

    /// How it was used since the last call, such as `CONNECT ann:secret`. Empty if it was not.
    pub fn take_use(&self) -> String {
        let mut log = std::mem::take(&mut *self.log.lock().unwrap());
        log.dedup();
        log.join(", ").trim().to_owned()
    }
}

fn accept_http(client: &mut TcpStream, first: u8) -> io::Result<(String, u16, String)> {
    let mut head = String::from(char::from(first));
    while !head.ends_with("\r\n\r\n") {
        head.push(read(client, 1)?[0].into());
    }
    let lines: Vec<String> = head.lines().map(str::to_owned).collect();
    let login = BASE64_STANDARD.decode(header(&lines, "proxy-authorization").trim_start_matches("Basic "));
    let words: Vec<&str> = lines[0].split(' ').collect();
    let entry = format!("{} {}", words[0], String::from_utf8(login.unwrap()).unwrap());
    if words[0] == "CONNECT" {
        client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        return Ok((entry, port_of(words[1]), String::new()));
    }
    let host = header(&lines, "host");
    assert!(words[1].starts_with(&format!("http://{host}/")), "{head}");
    Ok((entry, port_of(&host), head.replacen(&format!("http://{host}"), "", 1)))
}

fn accept_socks(client: &mut TcpStream) -> io::Result<(String, u16, String)> {
    const WITH_PASSWORD: u8 = 2;
    let counted = |client: &mut TcpStream| read(client, 1).and_then(|length| read(client, length[0].into()));
    let mut login = Vec::new();
    if counted(client)?.contains(&WITH_PASSWORD) {
        client.write_all(&[5, WITH_PASSWORD])?;
        read(client, 1)?;
        login = [counted(client)?, counted(client)?].join(&b':');
        client.write_all(&[1, 0])?;
    } else {
        client.write_all(&[5, 0])?;
    }
    // An IPv4 address, or a name.
    if read(client, 4)?[3] == 1 { read(client, 4) } else { counted(client) }?;
    let port = u16::from_be_bytes(read(client, 2)?.try_into().unwrap());
    client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;
    Ok((format!("SOCKS {}", String::from_utf8(login).unwrap()), port, String::new()))
}

const POLL: Option<Duration> = Some(Duration::from_millis(2));

fn read(stream: &mut TcpStream, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    stream.read_exact(&mut bytes).map(|()| bytes)
}

fn listen(serve: impl Fn(TcpStream) -> io::Result<()> + Clone + Send + 'static) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let serve = serve.clone();
            std::thread::spawn(move || serve(client));
        }
    });
    port
}

/// Copies in both directions, in turns, until either side closes.
fn relay(client: &mut (impl Read + Write), port: u16, first: &[u8]) -> io::Result<()> {
    let mut server = TcpStream::connect(("127.0.0.1", port))?;
    server.set_read_timeout(POLL)?;
    server.write_all(first)?;
    let is_open = |from: &mut dyn Read, to: &mut dyn Write| {
        io::copy(from, to).is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
    };
    while is_open(client, &mut server) && is_open(&mut server, client) {}
    Ok(())
}
