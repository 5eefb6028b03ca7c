//! `commands`.

use super::*;

#[test]
fn commands() {
    under("commands = 'git push --force'\nexcept = 'git push --dry-run'", run)
        .gives(Yes, "git push --force; /usr/bin/git -C x push -uf origin ¿; git ¿ push -f; git ¿ ¿ ¿ push -f")
        .gives(No, "git push; git push ¿; git push --force-with-lease; git --no-pager log push --force; git push -f --dry-run; echo git push --force");
    under("commands = ['acme deploy prod-* now', 'acme --mode=unsafe', 'wipe*', 'acme rm ~/x']", run)
        .gives(Yes, "acme deploy a prod-1 b now; acme --profile p deploy prod-¿ now; acme x --mode=unsafe; acme ¿ ¿ deploy prod-1 now; wipe2 a; acme rm /home/me/x")
        .gives(Maybe, "acme deploy ∞ now")
        .gives(No, "acme deploy now prod-1; acme help deploy prod-1 now; acme deploy ¿ now; acme --mode=safe; ¿ deploy");
}

#[test]
fn a_plain_name_meets_versioned_ones() {
    under("commands = ['pip install', 'python2', 'acme']", run)
        .gives(Yes, "pip3 install x; /bin/pip3.12 install x; python2 x")
        .gives(No, "pip3 list; python3 x; acme2");
}

#[test]
fn a_flag_that_is_switched_off_is_absent() {
    under("commands = 'docker run --privileged'", run)
        .gives(
            Yes,
            "docker run --privileged x; docker run --privileged=true x",
        )
        .gives(No, "docker run --privileged=false x");
}

#[test]
fn a_first_word_may_stand_anywhere_if_it_is_no_subcommand() {
    let rule = "commands = ['make deploy', 'rm -r data', 'acme /srv']";
    under(rule, run)
        .gives(Yes, "make clean deploy; rm -fr a data; acme wipe /srv")
        .gives(No, "make clean; rm data");
}

#[test]
fn an_option_and_its_value_match_in_either_spelling_without_a_table() {
    for rule in [
        "commands = 'acme --env prod'",
        "commands = 'acme --env=prod'",
    ] {
        under(rule, run)
            .gives(Yes, "acme up --env prod; acme --env=prod up")
            .gives(No, "acme up --env test; acme --env=test");
    }
}

#[test]
fn only_a_bare_long_option_takes_the_next_word_as_its_value() {
    under("commands = ['acme --env=prod up', 'acme -f down']", run)
        .gives(Yes, "acme up --env=prod; acme down -f")
        .gives(No, "acme --env=prod=up; acme -f=down");
}

#[test]
fn a_hit_names_the_pattern_that_fits_best_and_no_argument() {
    let machine = machine();
    for (entries, subject) in [
        ("['acme up', 'acme']", "acme up"),
        ("['*', 'acme up']", "acme up"),
        ("['acme', '*']", "acme"),
        ("['*', 'other']", "*"),
        ("'re:acme .*'", "acme"),
    ] {
        let policy = policy(&format!("commands = {entries}"), &machine);
        let rules = Rules::new(&policy, &[], &machine);
        let effect = run("acme up s3cret").into();
        let hits = rules.hits(&effect);
        assert_eq!(hits[0].as_ref().unwrap().subject, subject, "{entries}");
    }
}

#[test]
fn a_word_that_the_table_knows_as_a_subcommand_keeps_its_place() {
    under("commands = ['docker compose push', 'terraform state rm', 'git push main']", run)
        .gives(Yes, "docker compose -f a push; docker --new a compose --new b push web; docker ¿ compose ¿ push; terraform state rm a; git push origin main")
        .gives(No, "docker compose exec web pnpm prisma db push; docker compose exec app git push; docker compose logs push; docker compose --new logs push; terraform state show rm");
}

#[test]
fn a_script_name_keeps_its_place() {
    under("commands = ['npm run deploy', 'pnpm run deploy']", run)
        .gives(Yes, "npm run -w a deploy; npm run ¿ deploy; npm run --tag a deploy; pnpm run deploy a")
        .gives(No, "npm run build -- deploy; npm run ¿ -- deploy; npm run --new build -- deploy; pnpm run build deploy");
}

#[test]
fn a_cloud_command_is_sought_in_the_command_path() {
    under("commands = ['aws * delete-*', 'az * delete', 'gcloud * delete']", run)
        .gives(Yes, "aws --region r ec2 --no-paginate delete-vpc; aws ¿ ec2 ¿ delete-vpc; aws ¿ delete-vpc; az --debug network vnet delete -n a; gcloud compute addresses --global delete a; gcloud --new a sql --project p instances -q delete b")
        .gives(No, "aws lambda get-function --function-name delete-user; aws logs tail delete-user-fn; aws s3 cp delete-me s3://a; az keyvault set-policy -n v --secret-permissions get list delete; gcloud compute ssh a -- kubectl delete pod b");
    under("commands = ['aws s3 rm s3://prod/*', 'aws logs tail prod', 'gcloud sql instances delete prod']", run)
        .gives(Yes, "aws s3 rm --quiet s3://prod/a; aws logs tail --follow prod; gcloud sql instances delete --new prod")
        .gives(No, "aws s3 rm s3://test/a; gcloud sql instances list --filter delete prod");
}

#[test]
fn the_value_of_an_option_is_no_goal_and_no_other_option() {
    under(
        "commands = ['mvn deploy', 'gradle publish', 'git -c user.*']",
        run,
    )
    .gives(
        Yes,
        "mvn -pl a -am -fae clean deploy; gradle -x test publish; git -c user.name=a log",
    )
    .gives(
        No,
        "mvn test -P deploy; mvn -pl deploy test; gradle build -x publish; git grep -c user.name",
    );
}

#[test]
fn a_program_is_met_under_another_name() {
    under("commands = ['alembic upgrade', 'docker compose down', 'podman-compose up', 'yarn publish']\nexcept = 'alembic --sql'", run)
        .gives(Yes, "python -m alembic upgrade head; python3.12 -um alembic.__main__ upgrade; docker-compose -f a down; podman compose up; yarn workspace a publish; yarn workspaces foreach -A publish")
        .gives(No, "python -m alembic history; python -m alembic upgrade --sql; python a.py -m alembic upgrade; python -m pytest alembic upgrade; docker-compose logs down; podman run a compose up; yarn workspace publish build; yarn workspace a run publish");
}

#[test]
fn a_management_command_and_its_shortcut_are_one() {
    under("commands = ['docker run --privileged', 'docker rm', 'docker container stop', 'podman rmi', 'docker image *']", run)
        .gives(Yes, "docker container run --privileged a; docker container remove a; docker stop a; podman image rm a; docker image push a")
        .gives(No, "docker container run a; docker volume rm a; docker compose rm; docker container logs stop; podman container rm a");
}

#[test]
fn a_resource_type_or_task_is_met_under_each_of_its_names() {
    under("commands = ['kubectl delete namespace', 'kubectl delete prod-db', 'kubectl * svc/web', 'gradle publish', 'gradle :a:run']", run)
        .gives(Yes, "kubectl delete ns a; kubectl delete Namespaces a; kubectl delete pod/a ns/b; kubectl delete po,ns a; kubectl delete sts prod-db; kubectl delete sts.apps/prod-db; kubectl edit svc/web; gradle :lib:publish; gradle :a:run")
        .gives(No, "kubectl delete pod ns; kubectl get ns; kubectl delete namespaces.acme.example a; gradle :publish:test; gradle :b:run");
}

#[test]
fn one_of_too_many_values_may_be_any_words() {
    under("commands = ['git push --force', 'git reset --hard', 'git -c user.*', 'docker run --privileged']", run)
        .gives(Yes, "git push -f ∞")
        .gives(Maybe, "git ∞; git ∞ --force; git pu∞ --force; git push ∞; git push --∞; git -C ∞; docker container ∞; docker run --rm ∞ a")
        .gives(No, "git add ∞; git grep ∞; git reset -- ∞; git push origin topic-∞; docker run a ∞; docker logs ∞");
}

#[test]
fn no_number_of_words_before_the_subcommand_hides_it() {
    for padding in ["¿ ", "--new a ", "¿ --new a "].map(|words| words.repeat(100)) {
        let lines =
            format!("git {padding} push -f; acme {padding} up; docker compose {padding} push");
        under(
            "commands = ['git push --force', 'acme up', 'docker compose push']",
            run,
        )
        .gives(Yes, &lines)
        .gives(
            No,
            &format!("git {padding} log push -f; acme {padding} help up"),
        );
    }
}

#[test]
fn a_value_may_follow_an_option_that_no_table_lists() {
    under("commands = ['git push --new=prod', 'acme -m=prod']", run)
        .gives(Yes, "git push --new prod; acme -m prod")
        .gives(No, "git push --new test prod; acme -m test prod");
}

#[test]
fn a_file_name_or_a_capital_is_no_subcommand() {
    under("commands = ['acme prod.db', 'acme Prod']", run)
        .gives(Yes, "acme wipe prod.db; acme wipe Prod")
        .gives(No, "acme wipe test.db");
}

#[test]
fn no_word_of_a_pattern_is_dropped() {
    under(
        "commands = ['tar .env', 'tar *.pem', 'tar secrets', 'tar xP']",
        run,
    )
    .gives(
        Yes,
        "tar czf a.tgz .env; tar -cf a.tar src k.pem; tar cf a.tar secrets; tar -x -Pf a.tar",
    )
    .gives(No, "tar czf a.tgz src; tar -xf a.tar; tar --version");
    under("commands = ['cargo +nightly', 'rm -*', 'cp --']", run)
        .gives(Yes, "cargo +nightly build; rm -f a; cp -- a b")
        .gives(No, "cargo build; cargo +stable build; rm a; cp a b");
}

#[test]
fn the_packs_spell_the_word_after_a_program_in_the_usual_way() {
    use crate::policy::matchers::commands::{has, second_word, words};
    let catalog = crate::programs::Catalog::default();
    let (mut unusual, mut count) = (Vec::new(), 0);
    for document in crate::policy::load::every_pack() {
        let mut previous = None;
        for item in document.items.iter() {
            let text = &document.text[item.value.range()];
            let entry = match item.key {
                Key::Commands | Key::Except => Some(text),
                Key::Secrets => text.strip_prefix("$(").and_then(|it| it.strip_suffix(')')),
                _ => None,
            };
            let word = entry
                .filter(|it| !it.starts_with('*'))
                .and_then(second_word);
            if let Some((word, Ok(words))) = word.zip(entry.map(words)) {
                count += 1;
                let readings = catalog.pattern_outlines(&words);
                // Another spelling of the entry before it adds nothing.
                let is_repeat = previous.as_ref() == Some(&readings);
                if !is_repeat && !readings.iter().all(|reading| has(reading, word)) {
                    unusual.push(text.to_owned());
                }
                previous = Some(readings);
            }
        }
    }
    assert!(count > 500 && unusual.is_empty(), "{count} {unusual:?}");
}
