//! Which files and variables hold secrets, by their names.

use std::path::Path;

use super::word::{base_name, could_match, is_mark};
use crate::wildcard::listed;

const TEMPLATE_WORDS: &str = "example examples sample template tmpl tpl dist defaults schema";

/// Extensions of source code and prose, which may be about secrets without holding any.
const SOURCE_EXTENSIONS: &str = "rs go py pyi js jsx mjs cjs ts tsx mts cts java kt scala cs fs rb php c h \
    cc cpp hpp swift m dart ex exs erl hs lua zig vue svelte css scss html md mdx rst proto pub lock";

const SECRET_NAMES: &str = ".env .env.* .env-* .env_* *.env .envrc .dev.vars .flaskenv .netrc _netrc .pgpass \
    .my.cnf .mylogin.cnf .git-credentials .htpasswd .npmrc .pypirc .vault-token .vault_pass* .s3cfg .boto \
    .terraformrc .dockercfg .secret .secrets .secrets.* .token id_rsa* id_dsa* id_ecdsa* id_ed25519* *_rsa \
    *_ed25519 ssh_host_*_key *.pem *.key *.p12 *.pfx *.p8 *.jks *.keystore *.ppk *.kdbx *.keychain \
    *.keychain-db *.tfstate *.tfstate.*backup terraform.tfvars *.auto.tfvars *secret*.tfvars prod*.tfvars* \
    *.secret *.secrets kubeconfig kubeconfig.y*ml *.kubeconfig talosconfig credentials .credentials* \
    credentials.json credentials.y*ml credentials.toml credentials.csv credentials.ini *-credentials.json \
    *_credentials.json credentials.tfrc.json secrets.json secrets.y*ml secrets.toml secrets.ini secrets.txt \
    secrets.properties secret.json secret.txt *service-account*.json *service_account*.json \
    *serviceaccount*.json client_secret*.json *adminsdk*.json wp-config.php .*_history token.json token.txt \
    token.pickle api_key api_key.txt api-key.txt apikey.txt *-key.json *_key.json key.properties \
    keystore.properties local.settings.json .pg_service.conf .sentryclirc *.secrets.json *.ovpn \
    .authinfo netrc *.env.local env.prod* secrets.xcconfig *.secret.exs";

/// In a folder named `secrets`, these are code, or are encrypted.
const NOT_SECRET_AMONG_SECRETS: &str = "*.tf *.hcl *.nix *.sh *.j2 *.age *.gpg *.sops.* *.enc *.enc.* \
    *sealed* *external* kustomization.y*ml makefile .git*";

/// In these, `auth.json` is the wording of a sign-in screen.
const WORDING_FOLDERS: &str = "locale locales i18n l10n intl lang langs languages messages translations";

/// In a tool's own folder, a file with one of these words in its name.
const HOME_SECRET_WORDS: &str = "token tokens credential credentials creds secret secrets auth oauth key \
    apikey password passwords";

const SETTINGS_EXTENSIONS: &str =
    "json jsonc toml yaml yml conf cfg ini xml properties plist local sh zsh bash fish";
/// Below the home folder: a file, or a folder with everything in it.
pub const HOME_SECRETS: &str = ".ssh .gnupg .aws .azure .kube .talos .oci .docker/config.json .config/gcloud \
    .config/gh/hosts.yml .config/glab-cli .config/hub .config/op .config/doctl .config/rclone .config/sops \
    .config/containers/auth.json .config/github-copilot .config/stripe .config/netlify .config/configstore \
    .config/.wrangler .wrangler .fly .pulumi/credentials.json .password-store .local/share/keyrings \
    .m2/settings.xml .m2/settings-security.xml .gradle/gradle.properties .composer/auth.json \
    .config/composer/auth.json .bundle/config .yarnrc.yml .nuget/nuget/nuget.config .cache/huggingface/token \
    .codex/auth.json .gemini/oauth_creds.json .claude.json .mozilla .config/google-chrome .config/chromium \
    .local/share/fish/fish_history .local/share/com.vercel.cli .local/share/opencode/auth.json \
    .config/hcloud .config/argocd .config/ngrok .ngrok2 .config/helm/registry .config/scw .config/linode-cli \
    .dbt/profiles.yml .snowflake .snowsql .kaggle .hex/hex.config .subversion/auth .mc/config.json \
    .databrickscfg .expo/state.json .railway .doppler .config/turso .android/adbkey \
    library/preferences/netlify library/preferences/.wrangler library/keychains library/cookies";

/// A project's settings that often hold a token.
const PROJECT_SETTINGS: &str = "*/.git/config */.mcp.json */.vscode/mcp.json */.cursor/mcp.json \
    */.claude/settings*.json */.codex/config.toml */.gemini/settings.json *.tfvars \
    */appsettings.Production.json */bootstrap/cache/config.php";

const NOT_SECRET_IN_HOME: &str = "*.pub .ssh/known_hosts* .ssh/config .ssh/authorized_keys .aws/config";

const SYSTEM_SECRETS: &str = "/etc/shadow* /etc/gshadow* /etc/master.passwd /etc/ssl/private/* \
    /run/secrets/* /var/run/secrets/* /proc/*/environ /proc/*/mem /etc/kubernetes/*.conf \
    /etc/rancher/k3s/k3s.yaml /etc/wireguard/* */.ssh/* */.aws/credentials */.kube/config \
    */.docker/config.json */.gnupg/* */.secrets/* */.auth/*.json \
    */com.vercel.cli/auth.json */policies/zz-sayso.toml \
    */library/application*support/google/chrome/* */library/application*support/firefox/*";

/// Whether a file's own name, or the folder that it is in, says that it holds secrets.
pub fn may_hold_secrets(path: &Path) -> bool {
    let path = path.to_string_lossy().to_lowercase();
    let path = path.strip_prefix("/private").unwrap_or(&path);
    let name = base_name(path);
    if is_source_name(name) && !listed("wp-config.php *.secret.exs", name) || is_template(name) {
        return false;
    }
    let is_public =
        listed("known_hosts* authorized_keys ca.pem cacert.pem cert.pem fullchain.pem public*", name)
            || path.ends_with("/.ssh/config")
            || path.starts_with("/etc/ssl/certs/");
    let folder = base_name(path.strip_suffix(name).unwrap_or_default());
    // A chart's template only says where the values go.
    let is_chart = folder == "templates" && listed("*.yaml *.yml", name);
    let is_among_secrets =
        folder == "secrets" && !listed(NOT_SECRET_AMONG_SECRETS, name) && !name.contains(is_mark);
    // Composer's tokens, or a browser test's saved session.
    let is_login = name == "auth.json" && !path.split('/').any(|step| listed(WORDING_FOLDERS, step));
    let is_manifest = listed("secret.y*ml *-secret.y*ml", name)
        && folder != "workflows"
        && !listed(NOT_SECRET_AMONG_SECRETS, name);
    !is_public
        && !is_chart
        && (is_among_secrets
            || is_login
            || is_manifest
            || listed(SECRET_NAMES, name)
            || listed(SYSTEM_SECRETS, path))
}

pub fn is_project_setting(file: &Path) -> bool {
    let path = file.to_string_lossy();
    listed(PROJECT_SETTINGS, &path) && !is_template(base_name(&path))
}

/// `.env.example` and `secrets.sample.yml`, but not `example.com.key`.
fn is_template(name: &str) -> bool {
    let mut words =
        name.rsplit(['.', '-', '_']).take(if listed("*.pem *.key *.p12 *.pfx", name) { 0 } else { 2 });
    words.any(|word| listed(TEMPLATE_WORDS, word))
}

pub fn is_source_name(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| listed(SOURCE_EXTENSIONS, extension))
}

/// Such as `.config/tool/token`, below the home folder. Further down lie caches of other people's code.
fn is_tool_secret(path: &str) -> bool {
    let name = base_name(path);
    path.starts_with('.')
        && path.matches('/').count() < 3
        && !is_source_name(name)
        && !is_template(name)
        && name.split(['.', '-', '_']).any(|word| listed(HOME_SECRET_WORDS, word))
}

/// Such as `~/.zshrc` or `~/.config/tool/config.json`.
pub fn is_home_setting(path: &Path, home: &Path) -> bool {
    let Some(rest) = path.strip_prefix(home).ok().and_then(Path::to_str) else { return false };
    let is_settings = |kind: &std::ffi::OsStr| listed(SETTINGS_EXTENSIONS, &kind.to_string_lossy());
    listed(".* Library/*", rest)
        && rest.matches('/').count() < 5
        && path.extension().is_none_or(is_settings)
        && !listed(".cache/* .cargo/registry/* */bin/*", rest)
}

/// Whether a path, which may be a pattern, is a secret or is aimed at one.
pub fn is_secret(path: &Path, home: &Path) -> bool {
    let text = path.to_string_lossy().to_lowercase();
    let below_home =
        text.strip_prefix(&home.to_string_lossy().to_lowercase()).and_then(|rest| rest.strip_prefix('/'));
    let in_secret_place = below_home.filter(|rest| listed(".* library/*", rest)).is_some_and(|rest| {
        let holds =
            |place| rest.strip_prefix(place).is_some_and(|tail| tail.is_empty() || tail.starts_with('/'));
        (HOME_SECRETS.split_ascii_whitespace().any(holds) || is_tool_secret(rest))
            && !listed(NOT_SECRET_IN_HOME, rest)
    });
    if in_secret_place || may_hold_secrets(path) {
        return true;
    }
    let name = base_name(&text);
    let usual = [".env", ".env.local", ".env.production", "id_rsa", "id_ed25519", "credentials"];
    name.contains(is_mark)
        && (may_hold_secrets(Path::new(&text.replace(is_mark, "")))
            || name.starts_with(['.', 'i']) && usual.iter().any(|usual| could_match(name, usual)))
}

pub fn is_secret_variable(name: &str) -> bool {
    const SECRET_WORDS: &str = "*TOKEN *SECRET SECRETS *PASSWORD PASSWD PASS PASSPHRASE KEY APIKEY PRIVATEKEY SECRETKEY ACCESSKEY \
        CREDENTIALS CREDS AUTH PAT DSN COOKIE JWT BEARER WEBHOOK";
    const ABOUT_A_SECRET: &str = "*_FILE *_PATH *_DIR *_SOCK *_NAME *_COUNT *_ENABLED *PUBLIC*";
    const CONNECTIONS: &str = "*DATABASE_UR* *DB_UR* *POSTGRES*_UR* *MYSQL_UR* *MONGO*_UR* *REDIS_UR* \
        *AMQP_UR* *BROKER_UR* *CONNECTION_STRING *_PWD *_PW";
    let name = name.to_ascii_uppercase();
    listed(CONNECTIONS, &name)
        || name.split('_').any(|word| listed(SECRET_WORDS, word)) && !listed(ABOUT_A_SECRET, &name)
}
