//! Stands for a load balancer, and for the network before it. It also carries a Unix socket.

use std::collections::HashMap;
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::fd::OwnedFd;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::{io, thread};

#[derive(Clone)]
pub struct Proxy {
    /// Like a target, an `http://` address or a socket's path.
    pub address: String,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    target: Option<String>,
    open: HashMap<usize, Arc<UnixStream>>,
}

impl Proxy {
    pub fn on_loopback() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        Self::start(format!("http://{}", listener.local_addr().unwrap()), move || plain(listener.accept()?.0))
    }

    pub fn at(path: &Path) -> Self {
        let listener = UnixListener::bind(path).unwrap();
        Self::start(path.display().to_string(), move || Ok(listener.accept()?.0))
    }

    fn start(address: String, accept: impl Fn() -> io::Result<UnixStream> + Send + 'static) -> Self {
        let proxy = Self { address, state: Arc::default() };
        let serving = proxy.clone();
        thread::spawn(move || {
            for (number, client) in std::iter::repeat_with(accept).flatten().enumerate() {
                let serving = serving.clone();
                thread::spawn(move || serving.carry(number, Arc::new(client)));
            }
        });
        proxy
    }

    fn carry(&self, number: usize, client: Arc<UnixStream>) {
        let mut state = self.state.lock().unwrap();
        let Some(target) = state.target.clone() else { return };
        state.open.insert(number, client.clone());
        drop(state);
        let server = match target.strip_prefix("http://") {
            Some(address) => TcpStream::connect(address).and_then(plain),
            None => UnixStream::connect(target),
        };
        if let Ok(server) = server {
            thread::scope(|scope| {
                scope.spawn(|| pour(&client, &server));
                pour(&server, &client);
            });
        }
        self.state.lock().unwrap().open.remove(&number);
    }

    /// Where new connections go. With no target they are closed at once.
    pub fn point(&self, target: Option<&str>) {
        self.state.lock().unwrap().target = target.map(str::to_owned);
    }

    /// Drops the open connections, and says whether there were any.
    pub fn cut(&self) -> bool {
        let open = std::mem::take(&mut self.state.lock().unwrap().open);
        open.values().for_each(|client| drop(client.shutdown(Shutdown::Both)));
        !open.is_empty()
    }
}

/// Reading, writing and shutting down are the same calls on any stream socket.
fn plain(stream: TcpStream) -> io::Result<UnixStream> {
    stream.set_nodelay(true)?;
    Ok(OwnedFd::from(stream).into())
}

fn pour(mut from: &UnixStream, mut to: &UnixStream) {
    io::copy(&mut from, &mut to).ok();
    to.shutdown(Shutdown::Both).ok();
}
