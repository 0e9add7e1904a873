// The browser's side of making and using a passkey. A failure is an Error with a message fit to show.

import { bytesOf, textOf } from "../api/base64url";
import { PRODUCT } from "../names";
import { say } from "../words";
import type { Challenge, NewPasskey } from "./types";

/** ES256, Ed25519 and RS256. */
const ALGORITHMS = [-7, -8, -257];
/** Within the life of a challenge. */
const TIMEOUT_MS = 100_000;

const listed = (ids: string[]) => ids.map((id) => ({ type: "public-key" as const, id: bytesOf(id) }));

async function ceremony<Response>(begin: () => Promise<Credential | null>) {
  if (!window.PublicKeyCredential) throw new Error(say("team-passkey-unsupported"));
  const credential = await begin().catch(({ name }: DOMException) => {
    if (name === "SecurityError") throw new Error(say("team-passkey-needs-name"));
    if (name === "InvalidStateError") throw new Error(say("team-passkey-known"));
  });
  if (!(credential instanceof PublicKeyCredential)) throw new Error(say("team-passkey-cancelled"));
  return { id: credential.id, response: credential.response as Response };
}

export async function makePasskey(
  { challenge, passkeys, user }: Challenge,
  member: string,
  name: string,
): Promise<NewPasskey> {
  const publicKey: PublicKeyCredentialCreationOptions = {
    challenge: bytesOf(challenge),
    rp: { name: PRODUCT },
    user: { id: bytesOf(user), name: member, displayName: member },
    pubKeyCredParams: ALGORITHMS.map((alg) => ({ type: "public-key", alg })),
    excludeCredentials: listed(passkeys),
    authenticatorSelection: { residentKey: "preferred", userVerification: "required" },
    timeout: TIMEOUT_MS,
  };
  const { id, response } = await ceremony<AuthenticatorAttestationResponse>(() =>
    navigator.credentials.create({ publicKey }),
  );
  const key = response.getPublicKey?.();
  if (!key) throw new Error(say("team-passkey-unsupported"));
  return {
    name,
    id,
    public_key: textOf(key),
    client_data: textOf(response.clientDataJSON),
    authenticator_data: textOf(response.getAuthenticatorData()),
  };
}

/** The value of the header `Sayso-Passkey`. */
export async function assertion({ challenge, passkeys }: Challenge): Promise<string> {
  if (passkeys.length === 0) throw new Error(say("team-passkey-missing"));
  const publicKey: PublicKeyCredentialRequestOptions = {
    challenge: bytesOf(challenge),
    allowCredentials: listed(passkeys),
    userVerification: "required",
    timeout: TIMEOUT_MS,
  };
  const { id, response } = await ceremony<AuthenticatorAssertionResponse>(() =>
    navigator.credentials.get({ publicKey }),
  );
  const { clientDataJSON, authenticatorData, signature } = response;
  return [id, ...[clientDataJSON, authenticatorData, signature].map(textOf)].join(".");
}
