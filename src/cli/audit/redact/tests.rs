use super::MASK;

/// Each line is a command with its secrets between `«` and `»`. `⏎` is a line break.
const EXAMPLES: &str = r#"
curl https://«dev:p@ss»@git.example/x
git clone https://«t0k3n»@git.example/x.git
psql postgres://«app:p&w»@db.example:5432/app
psql postgres://«app:a+b/c/d=»@db.example/app
curl localhost:80/@a http://localhost:80/@a http://localhost:$P/@a 'http://[::1]/@a'
curl 'https://files.example/a?X-Sig=«abc»&page=«2»' -o out
curl https://app.example/#access=«abc» && A=1 make
curl -H 'Authorization: Bearer «abc.def»' api.example
curl -H "authorization: Basic «ZGV2OnB3==»" api.example
curl -H "X-Api-Key:«abc»" -H 'Cookie: «a=1; b=2»' api.example
curl -u dev:«pw» api.example
curl -u «abc»: api.example
curl -udev:«pw» api.example
curl --user "dev:«two words»" api.example
curl --user=dev:«pw» -b '«id=1»' api.example
curl -d '{"user":"dev","password": "«p\"w»"}' api.example
curl -d "{\"apiKey\":\"«abc»\"}" api.example
tool --password «pw» --token=«abc» --client-secret '«a b»' run
tool --api-key \⏎  «abc» run
mysql -h db.example -p«pw» app; mkdir -p out
sshpass -p «pw» ssh -p 22 host.example
docker login -u dev -p '«pw»' registry.example
redis-cli -a «pw» ping
aws configure set aws_secret_access_key «abc/def»
PGPASSWORD=«pw» psql; export DB_PASS="«a b»" MY_KEY=$'«a\'b»'
TOKEN=«a\&b»;make
TOKEN=«abc»$(cat more) make
TOKEN='«a`b$(c»' make
docker run -e "SECRET=«a;b»" image
bash -c 'TOKEN=«abc» curl api.example'
cat > app.yml <<E⏎password: «pw»⏎port: 1⏎E
python -c 'os.environ["API_TOKEN"] = "«abc»"; f(password="«pw»")'
echo «ghp_0000000000000000000000» | tool
echo '-----BEGIN PRIVATE KEY-----«⏎AAAA⏎BB==⏎»-----END PRIVATE KEY-----'
TOKEN="«unclosed» rest
curl -su dev:«pw» a.example; curl -sSu 'dev:«pw»' a.example; curl -fsSLudev:«pw» a.example
$FETCH -su dev:«pw» a.example; curl -u"dev:«pw»" -sb «id=1» a.example
curl -u 12345:«pw» a.example; docker run -u 1000:1000 image
curl -H 'Accept: a; q=1' -d "a=1&b=2" https://a.example/login -u 1:«2»
docker run curlimages/curl sh -c 'mysql -p«1»'
docker exec http /usr/bin/mysql -p«1»
docker exec http /usr/sbin/mysql -p«1»; docker exec http ./mysql -p«1»; docker exec http $DIR/mysql -p«1»
mysql -h http -p«1»
mysqlbinlog -p«1»; mariadb-admin -p«1»; 7z x -p«1» f; mosquitto_pub -P «1»; $CURL -u 1:«2»
pdm publish -P «1»; hatch publish -a «1»; nuget push -k «1»; echo «a:b» | chpasswd
curl -o zip -b «id=1» a.example; curl a.example/login -b «id=1»; wget https://a.example/zip -P out
curl -H X-Api-Key:«abc» -HX-Token:«abc» -sH Cookie:«a=1» a.example
wget --header=X-Api-Key:«123» a.example
http -a 1:«pw» a.example Authorization:«abc» Accept:text/plain
twine upload -u __token__ -p «abc» x; uv publish -p «abc»; ldapsearch -w «pw»
gh secret set NAME --body «abc»
npm config set //r.example/:_authToken «abc»; npm set -g "//r.example/:_authToken" '«abc»'
git config --global github.token «abc»; poetry config pypi-token.pypi «abc»
tool login -password «pw» -token «abc» -storepass '«pw»' -passin «pass:pw» run
PASSWORD1=«a» TOKEN2=«a» API_KEYS=«a,b» GH_TOKENS=«a» DBPASS=«a» DBPWD=«a» make
: "${API_TOKEN:=«abc»}" ${DB_PASS:-«a b»} ${TOKEN-«a»} ${TOKEN="«a»"} ${TOKEN:-${PW:-«a»}}
echo «pw» | docker login -u a --password-stdin; echo done | tee log
printf '%s\n' "«a; b»" |⏎  gh auth login --with-token
ssh a.example 'echo -n «pw» | sudo -S true'
docker login --password-stdin <<< «pw»; cat <<< text
docker login --password-stdin <<E⏎«pw»⏎E⏎ls
sh -c 'TOKEN='\''«a b»'\'' curl -u '\''dev:«pw»'\'' a.example' && ls 'é'
sh -c 'tool --password '"'"'«a b»'"'"' run'; python3 -c 'f(password=«'\''pw'\''»)'
TOKEN='«it'\''s»' PW='«it'\''s é»' curl -u 'dev:«it'\''s»' a.example
sh -c 'sh -c '\''TOKEN='\''\'\'''\''«a b»'\''\'\'''\'' make'\'''
TOKEN+=«abc» make
cat > credentials <<E⏎aws_secret_access_key = «abc/1+defg=»⏎region = eu-west-1⏎E
psql -c "ALTER USER a WITH PASSWORD '«pw»'"; mysql -e "create user a identified by '«pw»'"
grep PASSWORD '.env'; psql -c "select 1 order by 'a'"; echo 'it'\''s a token'
python - <<E⏎token = sha256(a)⏎api_key = other_name⏎MY_KEY = 1⏎E
echo "$TOKEN" | docker login --password-stdin; cat f | gh auth login --with-token
BYPASS=1 GIT_ASKPASS=./ask OLDPWD=/a MAX_TOKENS=5 key1=a sort -u f
echo "${TOKEN:+set} ${TOKEN:?missing} ${TOKEN:0:4} ${TOKEN:-} ${TOKEN:-$OTHER} ${HOST:-a}"
curl auth:8080/a auth.example:443 https://a.example/token:check; docker run auth:latest
echo "uses mysql" && mkdir -p "out"; sh -c 'twine check x; mkdir -p out'
cargo publish -p name; rsync -avu a.example:src .; docker exec -itu app:app c sh
openssl req -newkey rsa:2048 -key k.pem; jq --sort-keys . f; git config credential.helper store
GIT_AUTHOR_NAME=Dev AGENT_ID=7 PWD=/app git commit -m 'check the token'
TOKEN=$(curl vault.example) SECRET="$(cat f)" KEY=`cat f` make
curl -H "Authorization: Bearer $TOKEN" -u "dev:${PW}" api.example
docker login --password-stdin registry.example
docker run -u 1000:1000 -e TOKEN_FILE=/run/t image
git push -u origin main; git clone ssh://git@git.example/x
grep "TOKEN=" .env; echo "done"
mysql -p -h db.example; tool --password --verbose -token -v
python -c 'sorted(a, key=len); token == 1; f(primary_key=True, a=1)'
"#;

#[test]
fn secrets_go_and_everything_else_stays() {
    let mut wrong = Vec::new();
    for example in EXAMPLES.lines().map(|line| line.replace('⏎', "\n")) {
        let expected: String = (example.split(['«', '»']).enumerate())
            .map(|(index, piece)| if index % 2 == 0 { piece } else { MASK })
            .collect();
        let redacted = redact(&example.replace(['«', '»'], ""));
        if redacted != expected {
            wrong.push(format!("{example}\n  gave {redacted}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn any_mix_of_pieces_is_redacted_without_a_panic_or_a_lost_line_start() {
    let pieces: Vec<&str> = "TOKEN,=,:,://,@,',\",\\,$,(,`, , ,\n,é,-u,-p,mysql,?,Bearer,a,],\
        ${,},<<,<,echo ,| sudo -S ,set ,curl ,-su,-H,'\\'',é'\\'' "
        .split(',')
        .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let tail: String = (0..10)
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        assert!(redact(&format!("ls\n{tail}")).starts_with("ls\n"), "{tail}");
    }
}

#[test]
fn long_text_that_invites_looking_ahead_comes_back_unchanged() {
    for piece in [
        "curl ",
        "curl 'a;' ",
        "echo ",
        "echo 'a|' ",
        "set -/",
        "<<",
        "${",
    ] {
        let text = piece.repeat(50_000);
        assert!(redact(&text) == text, "{piece}");
    }
}

fn redact(text: &str) -> String {
    super::redact(text, &crate::programs::Catalog::default())
}
