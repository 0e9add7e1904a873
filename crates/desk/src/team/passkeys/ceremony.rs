//! Checks what a browser and an authenticator say in a WebAuthn ceremony. No attestation is asked for, and
//! browsers hand over a new key already decoded, so there is no CBOR to read.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ring::digest::{SHA256, digest};
use ring::signature::{self, UnparsedPublicKey};
use serde::Deserialize;
use url::Url;

pub const CREATE: &str = "webauthn.create";
pub const GET: &str = "webauthn.get";
const PRESENT_AND_VERIFIED: u8 = 0b101;

/// What comes before the key in a SubjectPublicKeyInfo. DER allows only one spelling of each.
const P256: &[u8] =
    b"\x30\x59\x30\x13\x06\x07\x2a\x86\x48\xce\x3d\x02\x01\x06\x08\x2a\x86\x48\xce\x3d\x03\x01\x07\x03\x42\x00";
const ED25519: &[u8] = b"\x30\x2a\x30\x05\x06\x03\x2b\x65\x70\x03\x21\x00";
/// Between two lengths of two bytes each.
const RSA: &[u8] = b"\x30\x0d\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x01\x01\x05\x00\x03\x82";

/// A refusal says why, as the end of a sentence.
pub type Checked<T> = Result<T, &'static str>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ClientData {
    r#type: String,
    challenge: String,
    origin: String,
    #[serde(default)]
    cross_origin: bool,
}

/// A ceremony that took place on the desk's own page, with the person verified.
pub struct Ceremony {
    pub challenge: String,
    pub counter: u32,
    signed: Vec<u8>,
}

impl Ceremony {
    pub fn read(kind: &str, origin: &str, client_data: &str, authenticator_data: &str) -> Checked<Self> {
        let (client_data, mut signed) = (decode(client_data)?, decode(authenticator_data)?);
        let client: ClientData =
            serde_json::from_slice(&client_data).map_err(|_| "its client data cannot be read")?;
        let (site, rest) = signed.split_first_chunk::<32>().ok_or("its data is cut short")?;
        let &[flags, counter @ ..] = rest.first_chunk::<5>().ok_or("its data is cut short")?;
        let host = Url::parse(origin).ok().and_then(|url| url.host_str().map(str::to_owned));
        let is_our_site = host.is_some_and(|host| digest(&SHA256, host.as_bytes()).as_ref() == site);
        if client.r#type != kind {
            return Err("it is from another kind of ceremony");
        } else if client.origin != origin || client.cross_origin || !is_our_site {
            return Err("it was made for another site");
        } else if flags & PRESENT_AND_VERIFIED != PRESENT_AND_VERIFIED {
            return Err("the authenticator did not verify the person");
        }
        signed.extend(digest(&SHA256, &client_data).as_ref());
        Ok(Self { challenge: client.challenge, counter: u32::from_be_bytes(counter), signed })
    }

    pub fn verify(&self, key: &str, signature: &str) -> Checked<()> {
        public_key(key)?.verify(&self.signed, &decode(signature)?).map_err(|_| "its signature is wrong")
    }
}

pub fn public_key(text: &str) -> Checked<UnparsedPublicKey<Vec<u8>>> {
    let info = decode(text)?;
    if let Some(key) = info.strip_prefix(P256) {
        Ok(UnparsedPublicKey::new(&signature::ECDSA_P256_SHA256_ASN1, key.to_vec()))
    } else if let Some(key) = info.strip_prefix(ED25519) {
        Ok(UnparsedPublicKey::new(&signature::ED25519, key.to_vec()))
    } else if let Some([_, _, 0, key @ ..]) = info.get(4..).and_then(|rest| rest.strip_prefix(RSA)) {
        Ok(UnparsedPublicKey::new(&signature::RSA_PKCS1_2048_8192_SHA256, key.to_vec()))
    } else {
        Err("its key is not for ES256, Ed25519 or RS256")
    }
}

pub fn encode(bytes: impl AsRef<[u8]>) -> String {
    URL_SAFE_NO_PAD.encode(bytes)
}

pub fn decode(text: &str) -> Checked<Vec<u8>> {
    URL_SAFE_NO_PAD.decode(text).map_err(|_| "it is not in base64url")
}

#[cfg(test)]
mod tests {
    use ring::signature::{Ed25519KeyPair, KeyPair};
    use serde_json::json;

    use super::*;

    const ORIGIN: &str = "https://desk.example";

    fn check(kind: &str, origin: &str, site: &str, flags: u8, signer: u8) -> Checked<u32> {
        let pair = |seed| Ed25519KeyPair::from_seed_unchecked(&[seed; 32]).unwrap();
        let client = json!({ "type": kind, "challenge": "c", "origin": origin }).to_string();
        let data = [digest(&SHA256, site.as_bytes()).as_ref(), &[flags, 0, 0, 1, 2]].concat();
        let signature = pair(signer).sign(&[&data, digest(&SHA256, client.as_bytes()).as_ref()].concat());
        let ceremony = Ceremony::read(GET, ORIGIN, &encode(client), &encode(data))?;
        ceremony.verify(&encode([ED25519, pair(1).public_key().as_ref()].concat()), &encode(signature))?;
        Ok(ceremony.counter)
    }

    #[test]
    fn only_a_verified_person_on_our_page_with_the_key_passes() {
        let elsewhere = Err("it was made for another site");
        let unverified = Err("the authenticator did not verify the person");
        let cases = [
            (check(GET, ORIGIN, "desk.example", 0b101, 1), Ok(258)),
            (check(GET, ORIGIN, "desk.example", 0b101, 2), Err("its signature is wrong")),
            (check(GET, ORIGIN, "desk.example", 0b001, 1), unverified),
            (check(GET, ORIGIN, "desk.example", 0b100, 1), unverified),
            (check(GET, ORIGIN, "example", 0b101, 1), elsewhere),
            (check(GET, "https://a.desk.example", "desk.example", 0b101, 1), elsewhere),
            (check(CREATE, ORIGIN, "desk.example", 0b101, 1), Err("it is from another kind of ceremony")),
        ];
        for (number, (found, wanted)) in cases.into_iter().enumerate() {
            assert_eq!(found, wanted, "case {number}");
        }
    }
}
