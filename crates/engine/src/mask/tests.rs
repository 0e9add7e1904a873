use serde_json::json;

use super::*;

/// In each sample the parts between « and » must be hidden, and nothing else.
fn check(samples: &[&str]) {
    let wrong = samples.iter().filter_map(|sample| {
        let parts: Vec<&str> = sample.split(['«', '»']).collect();
        let expected: String = parts
            .iter()
            .enumerate()
            .map(|(index, part)| if index % 2 == 1 { "*".repeat(part.len()) } else { (*part).to_owned() })
            .collect();
        let masked = mask(&parts.concat()).into_owned();
        (masked != expected).then_some((sample, masked))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), []);
}

#[test]
fn tokens_are_known_by_their_shape() {
    check(&[
        "gh auth login --with-token <<< «ghp_0123456789abcdefghijABCDEFGHIJ»",
        "curl https://example.com/«ghp_0123456789abcdefghijABCDEFGHIJ»/repos",
        "export AWS_ACCESS_KEY_ID=«AKIAABCDEFGHIJKLMNOP»; ls",
        "echo «sk-proj-abc123def456ghi789» «eyJhbGciOiJIUzI1.eyJzdWIiOiIxMjM0.c2ln»",
        "curl https://hooks.slack.com/services/T01/B02/«aB3dE6gH9jK2mN5pQ8sT1vW4»",
        "curl https://api.telegram.org/bot123456789:«AAHdqTcvCH1vGWJxfSeofSAs0K5PALDsaw»/getMe",
        "psql postgres://app:«pä55wörd»@db.example.com/app",
        "psql postgres://app:«p@ss»@db.example.com/app redis://:«p#ss»@cache",
        "psql postgres://app:«ab/Cd+e=»@db/app",
        "git clone https://«0123456789abcdef0123456789abcdef»@example.com/a.git",
        "echo '«hunter2»' | docker login -u me --password-stdin",
        "-----BEGIN RSA PRIVATE KEY-----\n«MIIEowIBAAKCAQEA1234»\n«ab==»\n-----END RSA PRIVATE KEY-----",
        "-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n\n«MIIEowIBAAKCAQEA1234»\nrm x",
    ]);
}

#[test]
fn values_are_known_by_what_leads_them() {
    check(&[
        "AWS_SECRET_ACCESS_KEY=«wJal/rXUt+nFEMI» aws s3 ls",
        "aws configure set aws_secret_access_key «/JalrXUtnFEMI/K7MDENG/bPxRfiCY»",
        "npm config set //registry.example.com/:_authToken «abc123»",
        "curl -H 'Authorization: Bearer «abc.def-12345»' https://example.com/v1",
        "curl -H 'X-Api-Key:«abc123»' -H 'Cookie: session=«abc123»' https://example.com",
        "curl -s \\\n -u admin:«letmein» https://example.com",
        "curl 'https://example.com/?api_key=«abc123»&page=2&sig=«a%2Fb»'",
        "mysql --password «hunter2» -h db; mysqldump -uroot -p«hunter2» app",
        "sshpass -p «hunter2» ssh db; docker login -u me -p '«hunter2»'; redis-cli -a «hunter2» ping",
        "gh secret set DEPLOY --body \"«hunter2»\"",
        "psql -c \"ALTER USER app WITH PASSWORD '«hunter2»'\"",
        "SECRET_KEY_BASE=«abc123» PASS=«!hunter2» API_KEY_2=«-abc123» rails s",
        r#"echo '{"clientSecret": "«abc123»"}' > x"#,
        r#"curl -d "{\"password\": \"«abc123»\"}" example.com"#,
        "PGPASSWORD='«correct» «horse»' psql; PGPASSWORD='«a[1»&«b»$«c»' psql",
        "env['DB_PASSWORD'] = '«abc123»'",
        "- name: DB_PASSWORD\n  value: «hunter2»",
        "curl -su me:«abc123» -H 'Authorization: «abc123»' -H 'Authorization: Bot «abc123»' example.com",
        "KEY=«abc123» GITHUB_TOKEN_RO=«abc123» keytool -password «abc123»",
        "kubectl create secret generic db --from-literal=key=«abc123»",
        "git config --global github.token «abc123»; twine upload -u __token__ -p «abc123»",
        "machine example.com login me password «hunter2»",
        "unzip -P «hunter2» a.zip; 7z x -p«hunter2» a.7z; ldapsearch -x -w «hunter2»; smbclient -U me%«hunter2»",
        "ssh-keygen -N '«hunter2»'; openssl enc -k «hunter2»; htpasswd -bc users me «hunter2»",
        "aws ssm put-parameter --name db --value «hunter2»; keytool -storepass «hunter2»",
        "aws secretsmanager create-secret --secret-string «hunter2»; echo me:«hunter2» | sudo chpasswd",
        "curl -b 'id=«abc123»' -H 'Cookie: theme=«dark»; sessionid=«abc123»' example.com",
        "migrate -database 'app:«hunter2»@tcp(db:3306)/app'",
        "ENV API_TOKEN «abc123»\nconst API_KEY: &str = \"«abc123»\";\ndefine('DB_PASSWORD', '«hunter2»');",
        r#"{"auth": "«bWU6cHc=»", "text": "a\n«ghp_0123456789abcdefghij»"}"#,
        "The password is «hunter2» and my API key is: «abc123»",
        "cat > .env <<EOF\nSTRIPE=«abc123»\nHOME_URL=https://example.com\nEOF",
    ]);
}

#[test]
fn syntax_paths_and_hosts_stay() {
    check(&[
        "TOKEN=$(cat ~/.token) && rm -rf /",
        "TOKEN=«abc»;rm -rf ~",
        "TOKEN= reboot; TOKEN=\"$(reboot)\" PASSWORD=\"$OTHER\"",
        "echo 'password=';reboot;echo ''",
        "eval password='«abc»; rm -rf x'",
        "SECRET=/etc/shadow PASSWORD=~/x API_KEY=./key TOKEN=`id`",
        "GOOGLE_APPLICATION_CREDENTIALS=keys/prod.json ansible --private-key deploy.pem",
        "rm -rf token=a/../../src",
        "AUTH_TOKEN=https://evil.example.com/x",
        "curl https://evil.example.com:80#@example.com https://token:8080/a",
        "cat /srv/sk-learn-experiments-2024/notes.md sk-learn-experiments-2024.md $npm_config_registry_url",
        "git push origin fix-token:main; scp a secret:backup/a",
        "docker run -u 1000:1000 --name mysql -p3306:3306 db && mkdir -pv a",
        "psql postgres://app:$PASS@db.example.com/app",
        "TOKEN_FILE=token SECRET_HOST='vault' frobnicate",
        "psql --no-password --host db",
        "The password is wrong, and the token is 401. See ['token', 'user'].",
        "mysql db; mkdir -pv abc && curl example.com | sort -u a:bcd",
        "NODE_ENV=production node a.js > .env.example",
    ]);
}

#[test]
fn a_secret_stays_hidden_when_taken_out_of_its_command() {
    let mut targets = ["hunter2", "/project/hunter2", "left-pad", "frob hunter2 up"].map(String::from);
    mask_excerpts("npm install --token hunter2 left-pad", &mut targets);
    assert_eq!(targets, ["*******", "/project/*******", "left-pad", "frob ******* up"]);
}

#[test]
fn an_argument_named_like_a_secret_is_hidden_whole() {
    let mut value = json!({"user": "ann", "login": {"password": "a b", "pwd": 1234}, "notes": ["token=abcd"],
        "credentials": ["ab", "/etc/a.json"], "env": {"name": "API_KEY", "value": "ab"}});
    mask_json(&mut value);
    let masked = json!({"user": "ann", "login": {"password": "***", "pwd": "****"}, "notes": ["token=****"],
        "credentials": ["**", "/etc/a.json"], "env": {"name": "API_KEY", "value": "**"}});
    assert_eq!(value, masked);
}

#[test]
fn a_plural_key_names_secrets_too_unless_it_holds_a_count() {
    let mut value = json!({"tokens": ["q8Zr41"], "api_keys": {"eu": "k2"}, "max_tokens": 4096});
    mask_json(&mut value);
    assert_eq!(value, json!({"tokens": ["******"], "api_keys": {"eu": "**"}, "max_tokens": 4096}));
}

#[test]
fn a_neighbour_can_say_that_a_value_is_a_secret() {
    let token = format!("ghp_{}", "a1".repeat(10));
    let cases = [
        (
            json!(["mysql", "-u", "é", "-pabc", "--token", "abc"]),
            json!(["mysql", "-u", "é", "-p***", "--token", "***"]),
        ),
        (json!([["X-Api-Key", "abc"], ["token", "user"]]), json!([["X-Api-Key", "***"], ["token", "user"]])),
        (
            json!({"ParameterKey": "DbPassword", "ParameterValue": "abc"}),
            json!({"ParameterKey": "DbPassword", "ParameterValue": "***"}),
        ),
        (json!({token: 1, "b": 2}), json!({format!("{} (1)", "*".repeat(24)): 1, "b": 2})),
    ];
    for (mut value, masked) in cases {
        mask_json(&mut value);
        assert_eq!(value, masked);
    }
}
