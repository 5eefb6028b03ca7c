//! Clusters and clouds.

mod aws;
mod clouds;
pub mod context;
pub mod google;
mod kubeconfig;
mod kubernetes;
mod terraform;
mod uploads;

use super::containers::files::copy_remote;
use super::databases::hosted;
use super::notation::*;
pub use clouds::partly_known;

const S3_COPY: Spec = row("cp mv sync")
    .parameters("--include --exclude")
    .values(
        "--acl --grants --sse --sse-c --sse-c-key --sse-kms-key-id --sse-c-copy-source \
         --sse-c-copy-source-key --storage-class --website-redirect --content-type --cache-control \
         --content-disposition --content-encoding --content-language --expires --source-region \
         --page-size --request-payer --metadata --metadata-directive --copy-props --expected-size \
         --checksum-mode --checksum-algorithm",
    )
    .flags("--delete --quiet")
    .operands(&[Parameter])
    .does(clouds::bucket_copy);

const GOOGLE_COPY: Spec = row("cp mv")
    .values("-a -j -L -s -z")
    .flags("-n|--no-clobber")
    .operands(&[Parameter])
    .does(clouds::bucket_copy);

const GOOGLE_SYNC: Spec = row("rsync")
    .parameters("-x -y --exclude")
    .values("-a -j")
    .flags("--delete|-d|--delete-unmatched-destination-objects")
    .operands(&[Parameter])
    .does(clouds::bucket_copy);

const GOOGLE_SSH: Spec = row("ssh")
    .options(StartOf(Words), "--")
    .parameters("--command --ssh-flag --network")
    .reads("--ssh-key-file")
    .values(
        "--container --strict-host-key-checking --dest-group --ssh-key-expiration \
         --ssh-key-expire-after",
    )
    .flags(
        "--dry-run --force-key-file-overwrite --plain --troubleshoot --internal-ip \
         --tunnel-through-iap --authorize-session",
    )
    .operands(&[Parameter])
    .does(clouds::google_ssh);

/// The groups of gcloud, which each of its release tracks has too.
const GOOGLE_GROUPS: [Spec; 9] = [
    row("storage")
        .flags("-r|-R|--recursive")
        .operands(&[Value])
        .subcommands(&[
            GOOGLE_COPY,
            GOOGLE_SYNC.flags("--dryrun|--dry-run -n|--no-clobber"),
        ]),
    row("compute cloud-shell").subcommands(&[
        GOOGLE_SSH,
        row("scp")
            .reads("--ssh-key-file")
            .options(Argument, "--scp-flag")
            .flags("--recurse --compress --internal-ip --tunnel-through-iap")
            .operands(&[Parameter])
            .does(copy_remote),
    ]),
    row("container").subcommands(&[
        row("clusters").subcommands(&[text("get-credentials").does(google::get_credentials)])
    ]),
    row("secrets")
        .options(Written, "--out-file")
        .options(Sent, "--data-file")
        .values("--secret")
        .operands(&[Value])
        .does(|call| {
            call.contacts
                .assume_receiver("secretmanager.googleapis.com")
        }),
    row("sql spanner")
        .options(Statements, "--sql --ddl")
        .options(StatementFile, "--ddl-file")
        .credentials("--password --root-password")
        .does(google::query),
    row("auth").subcommands(&[text("configure-docker")]),
    row("dns domains logging iam projects services certificate-manager")
        .operands(&[Value])
        .values("--dns-name --rrdatas --type --ttl --domains --member --role"),
    text("config")
        .network(Offline)
        .flags("--no-activate")
        .does(google::configure),
    text("help topic version").network(Offline),
];

const GOOGLE_TRACKS: [Spec; GOOGLE_GROUPS.len() + 1] = {
    let mut all = [row("alpha beta").subcommands(&GOOGLE_GROUPS); GOOGLE_GROUPS.len() + 1];
    all.split_at_mut(GOOGLE_GROUPS.len())
        .0
        .copy_from_slice(&GOOGLE_GROUPS);
    all
};

/// A command of aws that runs shell code on a machine that it finds by an id.
const AWS_REMOTE: Spec = text("")
    .with(Elsewhere)
    .options(Source(Shell), "--command")
    .reads("--key-pair-file")
    .does(|call| hosted::served_by(call, &aws::service_host(call)));

const RELEASE: Spec = row("install upgrade")
    .operands(&[Package])
    .does(kubernetes::helm);

const CHART: Spec = row("template pull|fetch package")
    .parameters("-d|--destination --output-dir --untardir")
    .values("-s|--show-only -a|--api-versions --kube-version --app-version")
    .flags("--validate --untar")
    .operands(&[Package])
    .does(kubernetes::chart);

pub const ROWS: &[Spec] = &[
    row("kubectl oc")
        .first_word(Subcommand)
        .note(StartUp, "kubectl=completion")
        .matched(kubernetes::MATCHING)
        .network(Online)
        .with(FindsServer)
        .does(kubernetes::kubectl)
        .options(Argument, "--filename|-f -k|--kustomize")
        .options(Image, "--image")
        .sharing(HELP)
        .parameters("-s|--server --context --cluster --kubeconfig --user --dry-run? -o|--output --patch-file")
        .credentials("--token --password")
        .reads("--certificate-authority --client-certificate --client-key")
        .values(
            "-n|--namespace --username --as --as-group --as-uid --profile \
             --profile-output --request-timeout --cache-dir --kuberc \
             --tls-server-name -v|--v --vmodule \
             --log-flush-frequency -l|--selector -c|--container --field-selector --grace-period \
             --timeout -p|--patch --type --replicas --template --sort-by --raw \
             -L|--label-columns --chunk-size --subresource --field-manager --prune-allowlist --for \
             --pod-running-timeout --pod-selector --to-revision --port",
        )
        .flags(
            "-A|--all-namespaces --all --force --insecure-skip-tls-verify -i|--stdin -t|--tty \
             -q|--quiet --rm --command --local --client -R|--recursive -w|--watch --show-labels \
             --prune",
        )
        .subcommands(&[
            row("exec rsh")
                .with(RunsAnyCode)
                .with(Elsewhere)
                .options(StartOf(Command), "--")
                .operands(&[Value, StartOf(Command)]),
            row("run debug")
                .with(RunsAnyCode)
                .with(Elsewhere)
                .options(StartOf(Command), "--")
                .options(Assignment, "--env")
                .values(
                    "--restart --overrides --override-type --target --labels --annotations \
                     --image-pull-policy --copy-to --custom",
                )
                .operands(&[Value]),
            row("set").operands(&[Value]).subcommands(&[
                text("env").parameters("-e|--env --prefix").values("--from --keys").does(kubernetes::set_env),
                text("image").does(kubernetes::set_image),
            ]),
            text("logs").flags("-f|--follow -p|--previous"),
            text("cp").values("--retries").does(copy_remote),
            text("config")
                .network(Offline)
                .parameters("--proxy-url --exec-command --exec-arg --exec-env")
                .values("--auth-provider --auth-provider-arg --exec-api-version --exec-interactive-mode")
                .flags("--current --raw")
                .does(kubeconfig::configure),
            row("create")
                .with(Elsewhere)
                .options(StartOf(Command), "--")
                .credentials("--from-literal --docker-password")
                .parameters("--from-file --from-env-file --cert --key")
                .values(
                    "--docker-server --docker-username \
                     --docker-email --external-name --clusterip --tcp --rule \
                     --annotation --class --default-backend --schedule --from",
                )
                .operands(&[Value]),
            row("get describe apply delete replace patch scale rollout drain cordon")
                .operands(&[Value]),
            text(
                "annotate label expose explain edit autoscale certificate cluster-info top uncordon \
                 taint attach port-forward proxy auth events diff wait api-resources api-versions \
                 version",
            ),
            row("kustomize").network(Offline).options(Written, "-o|--output"),
            row("login").network(Offline).options(Url, "-s|--server").operands(&[Url]),
            text("completion plugin options help").network(Offline),
            // Plug-ins that leave the cluster alone. The first is itself started by a kubeconfig.
            row("oidc-login krew").network(Offline),
            text("ctx").network(Offline).does(kubeconfig::kubectx),
        ])
        .examples(&[
            "kubectl -n ns exec -it pod -c app -- x -n y => remote run x -n y",
            "kubectl run p --image r.example/a --env A=1 -- x => host r.example; set A; remote run \
             x",
            "kubectl --server=https://k.example:6443 get pods => host k.example",
            "kubectl apply -f https://a.example/x.yaml => host a.example",
            "kubectl set env deploy/x A=1 B- => set A; unset B",
            "kubectl config set-cluster c --server=https://k.example => maybe nothing",
            "kubectl -s k.example version --client =>",
            "kubectl -s k.example create secret generic s --dry-run=client =>",
            "kubectl -s k.example apply -f f --dry-run=client => host k.example",
            "kubectl get ingress a.example -l host=a.example => maybe nothing",
            "kubectl set env deploy/x --prefix=A_ B=1 => set A_B",
            "kubectl set image deploy/x c=r.example/a => host r.example",
            "kubectl cp ns/p:/x f => write f",
            "kubectl create job j --image i -- x y => remote run x y",
        ]),
    text("kubectx")
        .does(kubeconfig::kubectx)
        .examples(&["KUBECONFIG=f kubectx a => write f", "KUBECONFIG=f kubectx -c =>"]),
    row("helm")
        .first_word(Subcommand)
        .note(StartUp, "completion")
        .network(Online)
        .options(Url, "--repo")
        .options(Argument, "-f|--values")
        .options(Hook, "--post-renderer")
        .sharing(HELP)
        .parameters(
            "--kube-apiserver --kube-context --kubeconfig --dry-run? --set --set-string --set-json \
             --set-file --set-literal",
        )
        .credentials("--kube-token -p|--password")
        .options(AsksCredential, "--password-stdin")
        .reads("--kube-ca-file --registry-config --repository-config")
        .values(
            "-n|--namespace -l|--labels --post-renderer-args --kube-as-user --kube-as-group \
             --kube-tls-server-name --repository-cache --version --timeout -o|--output \
             -u|--username --description",
        )
        .flags("--debug --wait -i|--install")
        .operands(&[Package])
        .does(kubernetes::helm)
        .subcommands(&[
            RELEASE,
            CHART,
            text("uninstall|delete|del|un list|ls status get history|hist rollback test")
                .does(kubernetes::helm),
            row("push show|inspect dependency|dep|dependencies lint").operands(&[Package]),
            row("repo plugin").operands(&[Package]).subcommands(&[text("index")]),
            row("registry").subcommands(&[row("login").operands(&[Host]), text("logout")]),
            row("search").operands(&[Value]),
            text("completion create env help verify version").network(Offline),
        ])
        .examples(&[
            "helm install x oci://r.example/c --set u=https://a.example => host r.example",
            "helm repo add n https://r.example => host r.example",
            "helm repo index d --url https://r.example => maybe nothing",
            "HELM_KUBEAPISERVER=https://k.example helm ls => host k.example",
            "HELM_KUBEAPISERVER=https://k.example helm template c =>",
            "HELM_KUBEAPISERVER=https://k.example helm template c --validate => host k.example",
            "helm pull c -d d => folder d; write d/…",
            "helm install x c --set-literal u=https://a.example --post-renderer y => shell y",
        ]),
    single_dash("vault bao")
        .network(Online)
        .options(
            Url,
            "-address|$VAULT_ADDR|$BAO_ADDR -agent-address|$VAULT_AGENT_ADDR",
        )
        .options(Proxy, "$VAULT_PROXY_ADDR|$VAULT_HTTP_PROXY")
        .options(Inert, "-version -help|-h")
        .values("-namespace -format -field -mount -method -path")
        .operands(&[Value])
        .does(|call| {
            call.contacts.assume_receiver("127.0.0.1");
            uploads::marked_files(call);
        })
        .subcommands(&[text("version").network(Offline), text("login").operands(&[Credential])])
        .examples(&[
            "VAULT_ADDR=https://v.example vault kv get k => host v.example",
            "VAULT_ADDR=https://v.example vault read --address=https://w.example k => host \
             w.example",
            "VAULT_ADDR=https://v.example vault version =>",
        ]),
    single_dash("consul nomad")
        .with(WorksOnServer)
        .options(Url, "-http-addr|-address|$CONSUL_HTTP_ADDR|$NOMAD_ADDR")
        .examples(&["consul members -http-addr=c.example:8500 => host c.example"]),
    row("etcdctl")
        .with(WorksOnServer)
        .options(Host, "--endpoints|$ETCDCTL_ENDPOINTS")
        .operands(&[Value])
        .examples(&[
            "etcdctl --endpoints a.example:1,b.example:1 get k => host a.example; host b.example",
        ]),
    gnu("aws")
        .first_word(Subcommand)
        .matched(clouds::AWS)
        .network(Online)
        .with(FindsServer)
        .with(IgnoresInput)
        .does(aws::connect)
        .options(Url, "$AWS_EC2_METADATA_SERVICE_ENDPOINT $AWS_CONTAINER_CREDENTIALS_FULL_URI")
        .options(Inert, "--version")
        .parameters("--endpoint-url --profile --generate-cli-skeleton?")
        .values(
            "--region --output --query --color --ca-bundle --cli-read-timeout \
             --cli-connect-timeout --cli-binary-format --value --message --message-body \
             --description --cli-error-format --name --names --filters --tags --bucket --key \
             --domain-name --subject --text --html --payload --function-name",
        )
        .flags("--debug --recursive --force --dryrun --cli-auto-prompt")
        .subcommands(&[
            row("s3").subcommands(&[S3_COPY, text("presign").network(Offline)]),
            text("s3api").options(Sent, "--body").subcommands(&[row("get-object")
                .values(
                    "--range --version-id --if-match --if-none-match --if-modified-since \
                     --if-unmodified-since --part-number --request-payer --checksum-mode \
                     --expected-bucket-owner --sse-customer-algorithm --sse-customer-key",
                )
                .does(aws::save_reply)]),
            row("lambda").subcommands(&[row("invoke")
                .values("--invocation-type --log-type --client-context --qualifier")
                .operands(&[Parameter])
                .does(aws::save_reply)]),
            row("ssm").subcommands(&[row("send-command").parameters("--parameters").values("--comment").does(aws::send_command)]),
            row("emr ecs").subcommands(&[AWS_REMOTE.named("ssh execute-command")]),
            row("eks").subcommands(&[text("update-kubeconfig")
                .parameters("--kubeconfig --alias --name")
                .flags("--dry-run")
                .does(aws::update_kubeconfig)]),
            row("rds-data redshift-data athena").subcommands(&[text("execute-statement batch-execute-statement start-query-execution")
                .options(Statements, "--sql --sqls --query-string")
                .does(aws::query)]),
            // These services only keep names and data.
            text("acm cloudwatch dynamodb iam logs route53 route53domains secretsmanager ses sesv2 sqs"),
            text("configure").network(Offline).does(aws::configure),
        ])
        .note(StartUp, "configure")
        .examples(&[
            "aws s3 cp s3://b/d/x.sh d/ => write d/x.sh",
            "aws s3 cp s3://b/x f => write f",
            "aws s3 cp f s3://b/x =>",
            "aws s3 cp --recursive s3://b/x d => folder d; write d/…",
            "aws s3 sync --exclude '*' --include '*.csv' s3://b d => folder d; write d/….csv",
            "aws s3 sync --delete s3://b d => remove d; folder d; write d/…",
            "aws s3 sync --delete d s3://b =>",
            "aws s3 mv f s3://b/x => remove f",
            "AWS_ENDPOINT_URL_S3=https://a.example aws s3 cp f s3://b => host a.example",
            "aws s3 ls s3://b.example --endpoint https://a.example => host a.example",
            "AWS_ENDPOINT_URL_SECRETS_MANAGER=https://a.example aws secretsmanager x => host \
             a.example",
            "AWS_ENDPOINT_URL_S3=https://a.example aws s3api x => host a.example",
            "AWS_ENDPOINT_URL_S3=https://a.example aws sts x =>",
            "AWS_ENDPOINT_URL_SFN=https://a.example aws stepfunctions x => host a.example",
            "AWS_ENDPOINT_URL=https://a.example AWS_ENDPOINT_URL_S3=https://b.example aws s3 ls => \
             host b.example",
            "AWS_ENDPOINT_URL=https://a.example aws s3 ls help =>",
            "aws ec2 describe-hosts --filter a.example b.example => maybe nothing",
            "aws ssm send-command --parameters 'commands=[\"rm f\"]' => maybe shell rm f",
            "aws emr ssh --cluster-id … --command 'grep a.example f' => remote shell grep a.example f; maybe nothing",
            "aws rds-data execute-statement --sql 'drop table t' => sql drop table t",
            "aws lambda invoke --function-name a f --log-type Tail => write f",
            "aws route53 list-hosted-zones-by-name --dns-name a.example => maybe nothing",
        ]),
    partly_known("sam cdk aws-cdk eksctl")
        .note(Verb, "sam cdk")
        .sharing(HELP)
        .parameters("--profile")
        .does(aws::name_profile)
        .examples(&["cdk deploy --profile a.example => maybe nothing"]),
    online("az")
        .sharing(HELP)
        .first_word(Subcommand)
        .matched(clouds::AZURE)
        .does(uploads::azure)
        .parameters("-n|--name")
        .values("--subscription -g|--resource-group -o|--output --query --location --tags --value")
        .flags("-y|--yes --debug --verbose --only-show-errors")
        .subcommands(&[
            row("ssh").options(Host, "--ip|--hostname"),
            row("storage keyvault").parameters("-f|--file -s|--source").does(uploads::azure_store),
            row("aks").subcommands(&[text("get-credentials").parameters("--file|-f --context").flags("-a|--admin").does(clouds::azure_credentials)]),
            row("network").does(clouds::quiet_look_up).subcommands(&[row("dns private-dns")
                .values("-z|--zone-name --record-set-name -a|--ipv4-address -c|--cname")]),
        ])
        .examples(&[
            "az rest --url https://a.example => host a.example",
            "az ssh vm --ip 192.0.2.1 => host 192.0.2.1",
            "az network dns record-set list -g g -z a.example => maybe nothing",
        ]),
    online("gcloud")
        .sharing(HELP)
        .first_word(Subcommand)
        .matched(clouds::GOOGLE)
        .with(FindsServer)
        .does(clouds::google_endpoints)
        .options(Proxy, "$CLOUDSDK_PROXY_ADDRESS")
        .options(Image, "--image")
        .parameters("--project --configuration --zone --region --location")
        .reads("--flags-file --access-token-file --key-file")
        .values(
            "--account --billing-project --flatten --format --verbosity --trace-token \
             --impersonate-service-account --platform --name --filter --sort-by --limit --labels",
        )
        .flags("-q|--quiet --async --log-http --user-output-enabled --no-user-output-enabled")
        .subcommands(&GOOGLE_TRACKS)
        .examples(&[
            "gcloud storage rsync gs://b d => folder d; write d/…",
            "gcloud storage cp f gs://b =>",
            "gcloud beta compute ssh vm --command 'x y' -- -t => run ssh -N  -t; remote shell x y",
            "gcloud sql connect i --user u <<< 'drop table t' => sql drop table t",
            "gcloud spanner databases execute-sql d --sql a => sql a",
            "gcloud dns record-sets describe a.example --type A => maybe nothing",
            "CLOUDSDK_API_ENDPOINT_OVERRIDES_SQL=https://a.example gcloud sql x => host a.example",
            "CLOUDSDK_API_ENDPOINT_OVERRIDES_SQL=https://a.example gcloud run x =>",
        ]),
    online("gsutil")
        .with(FindsServer)
        .does(|call| google::name_project(call, None))
        .values("-h -o -u -i")
        .flags("-q -m -r|-R|--recursive")
        .subcommands(&[GOOGLE_COPY, GOOGLE_SYNC.flags("--dryrun|-n")])
        .examples(&[
        "gsutil -m cp -n gs://b/x 'gs://b/*.csv' d => write d/x; folder d; write d/….csv",
        "gsutil cp -r gs://b/x d/ => folder d/x; write d/x/…",
        "gsutil rsync -n gs://b d =>",
    ]),
    terraform::TERRAFORM,
    partly_known("flux istioctl linkerd stern k9s velero helmfile skaffold kubeseal")
        .note(Verb, "flux stern")
        .note(StartUp, "completion")
        .parameters("--context|--kube-context|--kubecontext --kubeconfig")
        .does(kubernetes::name_context)
        .examples(&["helmfile --kube-context a.example apply => maybe nothing"]),
    partly_known("kind k3d minikube")
        .note(Verb, "kind minikube")
        .note(StartUp, "minikube=docker-env")
        .parameters("--name|-n|--profile|-p --kubeconfig")
        .flags("--keep-context")
        .does(kubernetes::local_cluster)
        .examples(&["KUBECONFIG=f kind get clusters =>"]),
];
