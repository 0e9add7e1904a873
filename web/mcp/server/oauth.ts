// A mock authorisation server, whose user agrees to everything at once.
import { createHash, randomUUID } from "node:crypto";

const TOKEN = randomUUID();
/** The PKCE challenge of each code that has not been used. */
const codes = new Map<string, string | null>();

/** The response to a step of the login, or to a request with no token. Nothing, if the request may go on. */
export async function authorize(request: Request): Promise<Response | undefined> {
  const { origin, pathname, searchParams } = new URL(request.url);
  if (pathname.startsWith("/.well-known/oauth-protected-resource")) {
    return Response.json({ resource: `${origin}/mcp`, authorization_servers: [origin] });
  }
  switch (pathname) {
    case "/.well-known/oauth-authorization-server":
      return Response.json({
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ["code"],
        code_challenge_methods_supported: ["S256"],
      });
    case "/register":
      return Response.json({ ...((await request.json()) as object), client_id: "client" }, { status: 201 });
    case "/authorize": {
      const [back, code] = [new URL(searchParams.get("redirect_uri") ?? ""), randomUUID()];
      codes.set(code, searchParams.get("code_challenge"));
      back.search = new URLSearchParams({ code, state: searchParams.get("state") ?? "" }).toString();
      return Response.redirect(back);
    }
    case "/token": {
      const form = new URLSearchParams(await request.text());
      const [code, verifier] = [form.get("code") ?? "", form.get("code_verifier") ?? ""];
      const isProved = codes.get(code) === createHash("sha256").update(verifier).digest("base64url");
      codes.delete(code);
      if (!isProved) return Response.json({ error: "invalid_grant" }, { status: 400 });
      return Response.json({ access_token: TOKEN, token_type: "Bearer", expires_in: 3600 });
    }
  }
  if (request.headers.get("authorization") === `Bearer ${TOKEN}`) return undefined;
  const challenge = `Bearer resource_metadata="${origin}/.well-known/oauth-protected-resource/mcp"`;
  return new Response(null, { status: 401, headers: { "www-authenticate": challenge } });
}
