//! What the API takes and gives about passkeys. Bytes are in base64url, without padding.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Passkey {
    pub id: String,
    pub name: String,
    pub created_at: i64,
    #[schema(required)]
    pub used_at: Option<i64>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewChallenge {
    /// Absent when the challenge is for making a passkey.
    pub call: Option<IntendedCall>,
}

/// A call exactly as it will be sent, from the same device and about the same space.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct IntendedCall {
    pub method: String,
    /// Such as `/api/space/settings`, with the query if it has one.
    pub path: String,
    /// Empty if it has none.
    pub body: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Challenge {
    pub challenge: String,
    /// The ids of the member's passkeys.
    pub passkeys: Vec<String>,
    /// The member's handle, for a new passkey.
    pub user: String,
}

/// From the response of `navigator.credentials.create`.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewPasskey {
    pub name: String,
    pub id: String,
    /// A SubjectPublicKeyInfo for ES256, Ed25519 or RS256.
    pub public_key: String,
    pub client_data: String,
    pub authenticator_data: String,
}
