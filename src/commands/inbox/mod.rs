//! `sayso inbox`: the live queue in a terminal.

mod desk;
mod draw;
mod input;
mod keys;
mod queue;
mod reach;
mod state;
#[cfg(test)]
mod tests;

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::ensure;
use clap::Args;
use ratatui::crossterm::event::{self, DisableBracketedPaste, EnableBracketedPaste, Event};
use ratatui::crossterm::execute;
use sayso_desk::views::{LiveEvent, Status};
use sayso_protocol::paths::Paths;
use tokio::signal::unix::{SignalKind, signal};

use self::desk::Reply;
use self::state::State;
use crate::client::Client;

/// How often the clocks are redrawn.
const TICK: Duration = Duration::from_millis(250);
/// A flood of news is drawn after this many.
const NEWS_AT_ONCE: usize = 1000;

#[derive(Args)]
pub struct Inbox {
    /// Print how many requests wait, for a status bar; nothing if Sayso is not running
    #[arg(long)]
    count: bool,
}

/// Everything that the screen reacts to.
enum News {
    /// With the moment at which it was typed.
    Typed(Event, Instant),
    Live(Box<LiveEvent>),
    Offline(String),
    Replied(Result<Reply, String>),
    Quit,
}

impl Inbox {
    pub fn run(self, paths: &Paths) -> anyhow::Result<()> {
        if !self.count {
            return show(paths);
        }
        if let Ok(client) = Client::connect(paths) {
            writeln!(io::stdout(), "{}", client.get::<Status>("status")?.pending)?;
        }
        Ok(())
    }
}

fn show(paths: &Paths) -> anyhow::Result<()> {
    ensure!(
        io::stdin().is_terminal() && io::stdout().is_terminal(),
        "the inbox needs a terminal. Without one, use `sayso pending`, `sayso approve` and `sayso deny`."
    );
    let (sender, news) = mpsc::channel();
    quit_on_signals(sender.clone())?;
    let _restore = Restore;
    let mut terminal = ratatui::try_init()?;
    execute!(io::stdout(), EnableBracketedPaste)?;
    read_keys(sender.clone());
    desk::follow(paths.clone(), sender.clone());

    let mut state = State::default();
    while !state.is_closed {
        terminal.draw(|frame| draw::draw(frame, &mut state))?;
        state.drawn(Instant::now());
        for news in news.recv_timeout(TICK).into_iter().chain(news.try_iter()).take(NEWS_AT_ONCE) {
            if let Some(order) = state.hear(news) {
                desk::send(paths.clone(), order, sender.clone());
            }
        }
    }
    Ok(())
}

/// Gives the terminal back, however the inbox ends.
struct Restore;

impl Drop for Restore {
    fn drop(&mut self) {
        // The terminal may be gone, and then there is nobody to tell.
        execute!(io::stdout(), DisableBracketedPaste).ok();
        ratatui::try_restore().ok();
    }
}

fn read_keys(news: Sender<News>) {
    thread::spawn(move || {
        while event::read().is_ok_and(|event| news.send(News::Typed(event, Instant::now())).is_ok()) {}
        news.send(News::Quit).ok();
    });
}

fn quit_on_signals(news: Sender<News>) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    for kind in [SignalKind::terminate(), SignalKind::interrupt(), SignalKind::hangup(), SignalKind::quit()] {
        let _inside = runtime.enter();
        let (mut signals, news) = (signal(kind)?, news.clone());
        runtime.spawn(async move {
            signals.recv().await;
            news.send(News::Quit).ok();
        });
    }
    thread::spawn(move || runtime.block_on(std::future::pending::<()>()));
    Ok(())
}
