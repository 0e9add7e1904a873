//! VAPID (RFC 8292): the key by which push services know this desk.

use std::collections::HashMap;
use std::io;
use std::sync::Mutex;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ring::rand::SystemRandom;
use ring::signature::{ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair, KeyPair};
use sayso_protocol::clock;
use serde_json::json;
use url::Url;

use crate::store::Store;
use crate::{Error, lock};

/// Kept for good: a new key would need new subscriptions.
const KEPT: &str = "push-key";
/// Apple wants a token reused for an hour or more, and valid for a day at most.
const PERIOD_SECONDS: i64 = 6 * 60 * 60;
/// Apple refuses a contact at `localhost`.
const NO_CONTACT: &str = "mailto:sayso@example.com";

pub struct Signer {
    key: EcdsaKeyPair,
    /// This period's end, and its headers by their claims.
    signed: Mutex<(i64, HashMap<String, String>)>,
}

impl Signer {
    pub async fn open(store: &Store) -> Result<Self, Error> {
        let (algorithm, random) = (&ECDSA_P256_SHA256_FIXED_SIGNING, SystemRandom::new());
        let pkcs8: Vec<u8> = match store.kept(KEPT).await? {
            Some(kept) => kept,
            None => {
                let made =
                    EcdsaKeyPair::generate_pkcs8(algorithm, &random).map_err(broken)?.as_ref().to_vec();
                // Another desk may be starting too.
                store.keep_first(KEPT, &made).await?;
                store.kept(KEPT).await?.unwrap_or(made)
            }
        };
        Ok(Self {
            key: EcdsaKeyPair::from_pkcs8(algorithm, &pkcs8, &random).map_err(broken)?,
            signed: Mutex::default(),
        })
    }

    pub fn public_key(&self) -> String {
        URL_SAFE_NO_PAD.encode(self.key.public_key())
    }

    /// The value of the `Authorization` header. `app` is the app's origin, which serves as the contact.
    pub fn authorization(&self, endpoint: &Url, app: &str) -> Result<String, Error> {
        let expires = (clock::now() / 1000 / PERIOD_SECONDS + 2) * PERIOD_SECONDS;
        let is_named =
            |url: Url| url.scheme() == "https" && url.domain().is_some_and(|name| name.contains('.'));
        let contact = if Url::parse(app).is_ok_and(is_named) { app } else { NO_CONTACT };
        let claims = json!({"aud": endpoint.origin().ascii_serialization(), "exp": expires, "sub": contact});
        let parts =
            [r#"{"typ":"JWT","alg":"ES256"}"#, &claims.to_string()].map(|part| URL_SAFE_NO_PAD.encode(part));
        let message = parts.join(".");

        let (period, headers) = &mut *lock(&self.signed);
        if std::mem::replace(period, expires) != expires {
            headers.clear();
        }
        if let Some(header) = headers.get(&message) {
            return Ok(header.clone());
        }
        let signature = self.key.sign(&SystemRandom::new(), message.as_bytes()).map_err(broken)?;
        let header =
            format!("vapid t={message}.{}, k={}", URL_SAFE_NO_PAD.encode(signature), self.public_key());
        headers.insert(message, header.clone());
        Ok(header)
    }
}

fn broken(error: impl std::fmt::Display) -> Error {
    io::Error::other(format!("the push key cannot be used: {error}")).into()
}
