//! A web server and a proxy on loopback, for as long as the test runs.

use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

/// A name in the server's certificate that only the proxy knows the way to.
pub const REMOTE: &str = "plugins.test";

#[derive(Clone)]
pub struct Server {
    port: u16,
    /// Its certificate as PEM, which is empty for plain HTTP.
    pub certificate: String,
    responses: Arc<Mutex<HashMap<String, Vec<u8>>>>,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    pub fn http() -> Self {
        Self::start(String::new(), |server, client| server.answer(client))
    }

    pub fn https() -> Self {
        let names = ["127.0.0.1", REMOTE].map(String::from);
        let made = rcgen::generate_simple_self_signed(names).unwrap();
        let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
        // Naming the provider, as rustls would have it, is deprecated too for ring.
        #[allow(deprecated)]
        let config = ServerConfig::builder().with_no_client_auth();
        let config = config.with_single_cert(vec![made.cert.der().clone()], key.into());
        let config = Arc::new(config.unwrap());
        Self::start(made.cert.pem(), move |server, client| {
            let connection = ServerConnection::new(config.clone()).unwrap();
            server.answer(StreamOwned::new(connection, client))
        })
    }

    /// A proxy that tunnels to this server, whichever host is asked for.
    pub fn proxy(&self) -> Self {
        let port = self.port;
        Self::start(String::new(), move |proxy, mut client| {
            proxy.read_request(&mut client)?;
            let mut server = TcpStream::connect(("127.0.0.1", port))?;
            client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
            let (mut from, mut to) = (client.try_clone()?, server.try_clone()?);
            thread::spawn(move || {
                let _ = io::copy(&mut from, &mut to);
                to.shutdown(Shutdown::Write)
            });
            io::copy(&mut server, &mut client)?;
            client.shutdown(Shutdown::Write)
        })
    }

    fn start(
        certificate: String,
        serve: impl Fn(&Self, TcpStream) -> io::Result<()> + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            port: listener.local_addr().unwrap().port(),
            certificate,
            responses: Arc::default(),
            requests: Arc::default(),
        };
        let running = server.clone();
        // A client that refuses what it gets hangs up, which is no error of the server's.
        thread::spawn(move || {
            (listener.incoming().flatten()).for_each(|it| drop(serve(&running, it)))
        });
        server
    }

    fn read_request(&self, client: &mut impl Read) -> io::Result<String> {
        let (mut head, mut byte) = (String::new(), [0]);
        while !head.ends_with("\r\n\r\n") {
            client.read_exact(&mut byte)?;
            head.push(byte[0].into());
        }
        self.requests.lock().unwrap().push(head.clone());
        Ok(head)
    }

    fn answer(&self, mut client: impl Read + Write) -> io::Result<()> {
        let head = self.read_request(&mut client)?;
        let path = head.split([' ', '?']).nth(1).unwrap();
        let response = self.responses.lock().unwrap().get(path).cloned();
        let missing = b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n";
        client.write_all(response.as_deref().unwrap_or(missing))?;
        client.flush()
    }

    pub fn url(&self, path: &str) -> String {
        let secure = if self.certificate.is_empty() { "" } else { "s" };
        format!("http{secure}://127.0.0.1:{}{path}", self.port)
    }

    /// Serves a file, and returns its URL.
    pub fn file(&self, path: &str, bytes: &[u8]) -> String {
        self.respond(
            path,
            &format!("200 OK\r\nContent-Length: {}", bytes.len()),
            bytes,
        )
    }

    pub fn redirect(&self, path: &str, to: &str) -> String {
        self.respond(
            path,
            &format!("302 Found\r\nContent-Length: 0\r\nLocation: {to}"),
            b"",
        )
    }

    pub fn respond(&self, path: &str, head: &str, body: &[u8]) -> String {
        let response = [format!("HTTP/1.1 {head}\r\n\r\n").as_bytes(), body].concat();
        self.responses.lock().unwrap().insert(path.into(), response);
        self.url(path)
    }

    /// The heads of the requests since this was last asked.
    pub fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}
