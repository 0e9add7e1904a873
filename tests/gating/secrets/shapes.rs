//! Secrets as people and agents really write them. Each `§` becomes a secret of its own.

/// They are text: none is run.
pub const COMMANDS: [&str; 40] = [
    "GH_TOKEN=ghp_§ gh pr merge 1",
    "frob sk-ant-api03-§ xoxb-1234-§ glpat-§ sk_live_§ AIza§ npm_§ hf_§ AKIA§",
    "export AWS_SECRET_ACCESS_KEY=§ && aws s3 rm s3://bucket/a",
    "psql postgres://app:§@db.example.com/app -c 'drop table a'",
    "git push https://x-access-token:§@example.com/a.git main",
    "git -c http.extraHeader='Authorization: Basic §' push --force",
    "curl -X POST -H 'Authorization: Bearer §' https://example.com/v1",
    "curl -H \"X-Api-Key: §\" -H 'Cookie: a=1; session=§' https://example.com",
    "curl -u admin:§ 'https://example.com/a?page=1&access_token=§'",
    "curl -d '{\"user\": \"a\", \"password\": \"§\"}' https://example.com",
    "curl -d \"{\\\"client_secret\\\":\\\"§\\\"}\" https://example.com",
    "curl -X POST https://hooks.slack.com/services/T01/B02/§",
    "frob --password § deploy",
    "frob login --api-key=§ --verbose",
    "frob --token '§' deploy now",
    "API_TOKEN=§; frob $API_TOKEN deploy now",
    "DB_PASSWORD=§; rm -r \"/srv/$DB_PASSWORD/a\"",
    "mysql -u root -p§ app -e 'drop table a'",
    "sudo mysqldump -p§ app",
    "sshpass -p § ssh db reboot",
    "docker login -u me -p § registry.example.com",
    "echo § | docker login -u me --password-stdin",
    "docker run -e POSTGRES_PASSWORD=§ postgres",
    "redis-cli -a § flushall",
    "kubectl create secret generic a --from-literal=url=§",
    "gh secret set DEPLOY --body §",
    "aws ssm put-parameter --name db --type SecureString --value §",
    "npm config set //registry.example.com/:_authToken §",
    "unzip -P § a.zip -d /srv/a",
    "frob eyJhbGciOiJIUzI1NiJ9.§.§",
    "bash -c 'PGPASSWORD=§ psql -h db'",
    "python3 -c 'import frob; frob.login(password=\"§\")'",
    "psql -c \"ALTER USER app WITH PASSWORD '§'\"",
    "cat > /srv/a.yml <<EOF\ndb:\n  password: §\nenv:\n- name: API_KEY\n  value: §\nEOF",
    "cat > .env <<'EOF'\nSTRIPE=§\nEOF",
    "echo 'MAILER=§' >> .env",
    "cat > /srv/a <<EOF\n-----BEGIN OPENSSH PRIVATE ¶-----\n§\n§\n-----END OPENSSH PRIVATE ¶-----\nEOF",
    "printf 'a\\nghp_§' > /srv/a",
    "echo GITHUB_TOKEN=§",
    "sayso pair --token §",
];

/// Of a file, a prompt, a result or a message.
pub const TEXT: &str = "Use ghp_§, and the password is §.\n\
    DATABASE_URL=postgres://app:§@db/app\n\
    \"apiKey\": \"§\",\n\
    client_secret: §\n\
    const API_KEY: &str = \"§\";\n\
    <password>§</password>\n\
    Authorization: Bearer §\n\
    -----BEGIN RSA PRIVATE ¶-----\n§\n-----END RSA PRIVATE ¶-----\n";

/// Of an MCP tool.
pub const ARGUMENTS: &str = r#"{
    "to": "ada",
    "password": "§",
    "login": {"accounts": [{"user": "a", "apiKey": "§"}], "credentials": {"id": "§"}},
    "headers": [["Authorization", "§"]],
    "env": [{"name": "DB_PASSWORD", "value": "§"}, {"ParameterKey": "ApiToken", "ParameterValue": "§"}],
    "argv": ["frob", "--token", "§"],
    "url": "https://me:§@example.com/a?token=§",
    "owners": {"ghp_§": "ada"},
    "sql": "ALTER USER app WITH PASSWORD '§'",
    "body": "{\"secret\": \"§\"}"
}"#;
