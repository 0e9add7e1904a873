//! Has the gate do something for a person, and waits for what it gives.

use std::collections::HashMap;
use std::io;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use sayso_protocol::errand::{Done, Errand};
use sayso_protocol::link::{Down, Edit};
use sayso_protocol::trust::{Control, Controls};
use serde::de::DeserializeOwned;
use tokio::sync::oneshot;
use tokio::time::timeout;

use crate::{Desk, Error, lock};

const PATIENCE: Duration = Duration::from_secs(10);

/// The errands that the gate has yet to answer.
#[derive(Default)]
pub struct Errands {
    asked: AtomicU64,
    waiting: Mutex<HashMap<u64, oneshot::Sender<Done>>>,
}

impl Errands {
    pub fn answer(&self, number: u64, done: Done) {
        if let Some(waiter) = lock(&self.waiting).remove(&number) {
            waiter.send(done).ok();
        }
    }
}

impl Desk {
    pub(crate) async fn errand<T: DeserializeOwned>(&self, errand: Errand) -> Result<T, Error> {
        let (number, (waiter, done)) =
            (self.errands.asked.fetch_add(1, Ordering::Relaxed), oneshot::channel());
        lock(&self.errands.waiting).insert(number, waiter);
        self.down.send(Down::Errand { number, errand }).ok();
        let done = timeout(PATIENCE, done).await.ok().and_then(Result::ok);
        let given =
            done.ok_or_else(|| io::Error::other("the gate did not answer"))?.map_err(Error::Invalid)?;
        Ok(serde_json::from_value(given)?)
    }

    pub(crate) async fn edit(&self, id: &str, command: String) -> Result<Edit, Error> {
        if command.trim().is_empty() || command.contains('\0') {
            return Err(Error::Invalid("The command is empty, or holds a NUL character.".into()));
        }
        if self.while_pending(id, |live| live.request.is_practice()).await? {
            return Err(Error::Invalid(
                "This is practice. In a real request, your edit is judged again.".into(),
            ));
        }
        let edit: Edit = self.errand(Errand::Edit { id: id.to_owned(), command: command.clone() }).await?;
        self.while_pending(id, |live| live.add_edit(&edit, command)).await?;
        Ok(edit)
    }

    /// When this returns, the control is in force and every screen has been told.
    pub(crate) async fn control(&self, control: Control) -> Result<Controls, Error> {
        control.check().map_err(Error::Invalid)?;
        self.errand::<()>(Errand::Control { control }).await?;
        self.catch_up().await;
        Ok(self.policy.borrow().controls.clone())
    }
}
