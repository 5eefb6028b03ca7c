//! `hosts` and `hosts_file`.

use super::*;

#[test]
fn host_names() {
    under("hosts = 'db.example'", host)
        .gives(Yes, "db.example")
        .gives(Maybe, "¿; db.¿; ¿.example; ∞")
        .gives(No, "a.db.example; db.example.org; №; ¤; db№.example");
    under(
        "hosts = '*.prod.example'\nexcept = 'status.prod.example'",
        host,
    )
    .gives(
        Yes,
        "a.prod.example; a.b.prod.example; ¿.prod.example; a.status.prod.example",
    )
    .gives(Maybe, "¿; api.¿; ¿prod.example; api.¿.example")
    .gives(
        No,
        "prod.example; xprod.example; status.prod.example; ¿.staging.example; 10.0.0.№",
    );
}

#[test]
fn host_entries_are_normalised() {
    let rule = "hosts = [' DB.Example. ', '*.Bücher.example', 'c.example:443', '0xC0000207', '0xc0000209', '[2001:DB8:0::1]']";
    under(rule, host)
        .gives(
            Yes,
            "db.example; a.xn--bcher-kva.example; c.example; 192.0.2.7; 192.0.2.9; 2001:db8::1",
        )
        .gives(No, "192.0.2.8");
}

#[test]
fn address_ranges() {
    under("hosts = '192.0.2.0/24'", host)
        .gives(Yes, "192.0.2.0; 192.0.2.255; 192.0.2.№; 192.0.2.1¿")
        .gives(Maybe, "¿; №; 192.¿; 19¿; 192.0.№.7; ¿.2.7; 192.№; 0300.0.2.№")
        .gives(No, "192.0.3.0; 10.0.0.№; 10.¿; 20¿; ¿.3.7; ¿.staging.example; api.¿; 192.0.2.7.example; ::1");
    under("hosts = '192.0.2.16/28'", host)
        .gives(Yes, "192.0.2.31")
        .gives(Maybe, "192.0.2.№; 192.0.2.2№")
        .gives(No, "192.0.2.32; 192.0.2.4№");
    under("hosts = '::ffff:192.0.2.0/120'", host)
        .gives(Yes, "192.0.2.9")
        .gives(No, "192.0.3.9");
    under("hosts = '2001:db8::/32'", host)
        .gives(Yes, "2001:db8::1; 2001:db8:¿")
        .gives(Maybe, "¿; 2001:¿; ¿::1")
        .gives(No, "2001:db9::1; fe80::¿; db¿; ¿.example; 10.0.0.№");
}

#[test]
fn a_partly_known_address_keeps_each_label_in_its_place() {
    under("hosts = '192.0.2.0/24'", host)
        .gives(Yes, "::ffff:192.0.2.№")
        .gives(Maybe, "192.0.№; 0xc0.0.2.№; 0xc0.¿; 192.0.0x№.1; 192.0.5№")
        .gives(
            No,
            "192.1.№; 193.№; 192.0.2.7.№; 192.0.2.¤; 0y0.0.2.№; c0.¿; 0xg0.¿; 0a.¿",
        );
    under("hosts = '0.0.0.0/0'", host)
        .gives(Yes, "10.¿")
        .gives(Maybe, "№.1.1.1; ¿.1")
        .gives(No, "¿.example");
    under("hosts = '::/0'", host)
        .gives(Yes, "2001:¿; ::1")
        .gives(Maybe, "¿::1; ¿:1.2.3.4")
        .gives(No, "¿:g; ¿.1; ¤:1");
}

#[test]
fn an_allow_list_is_unsure_only_of_what_it_might_allow() {
    under(
        "hosts = '*'\nexcept = ['*.ok.example', '127.0.0.0/8']",
        host,
    )
    .gives(Yes, "a.example; ::1; ¿.other.example")
    .gives(Maybe, "¿; api.¿")
    .gives(No, "a.ok.example; ¿.ok.example; 127.0.0.№");
}

#[test]
fn a_host_list_answers_alike_however_often_it_is_asked() {
    let machine = machine().with_file("/conf/list", "a.example\n*.b.example\n192.0.2.0/24\n");
    let policy = policy("hosts_file = 'list'\nexcept = 'ok.b.example'", &machine);
    let values = [
        "a.example",
        "x.b.example",
        "¿.b.example",
        "192.0.2.1",
        "a.¿",
        "b.example",
        "ok.b.example",
        "¿.c.example",
    ];
    for _ in 0..20 {
        let answers = values.map(|value| answer(&policy, &machine, &host(value)));
        assert_eq!(answers, [Yes, Yes, Yes, Yes, Maybe, No, No, No]);
    }
}

#[test]
fn a_hosts_file_lists_no_name_of_this_machine() {
    let machine = machine().with_file(
        "/conf/list",
        "::1 localhost ip6-loopback ip6-a.example db\n",
    );
    under("hosts_file = 'list'", host)
        .on(&machine)
        .gives(Yes, "ip6-a.example; db")
        .gives(No, "localhost; ip6-loopback");
}

#[test]
fn a_host_list_past_its_limit_is_never_matched_by_its_start() {
    let machine = machine().with_file("/conf/list", vec![b'#'; (64 << 20) + 1]);
    let policy = policy("hosts_file = 'list'", &machine);
    let rules = Rules::new(&policy, &[], &machine);
    let effect = host("a.example").into();
    let hits = rules.hits(&effect);
    assert!(matches!(hits[..], [Err(_)]), "{hits:?}");
}
