//! Policies and host lists as people and their editors save them.

use super::*;

fn verdicts(sandbox: &Sandbox) -> [String; 5] {
    assert_eq!(guard(sandbox, &["validate"]).status, 0);
    [
        "a.example",
        "x.b.example",
        "192.0.2.7",
        "c.example",
        "localhost",
    ]
    .map(|host| verdict(hook(sandbox, &format!("curl {host}"))))
}

const EXPECTED: [&str; 5] = ["r", "r", "r", "allow", "allow"];

#[test]
fn a_messy_policy_reads_as_a_clean_one() {
    let clean = format!("{RULE}hosts = [\"a.example\", \"*.b.example\", \"192.0.2.0/24\"]\n");
    for text in [
        clean.clone(),
        format!("\u{FEFF}{}", clean.replace('\n', "\r\n")),
        clean
            .replace("a.example", " A.Example. ")
            .replace("*.b", "*.B")
            .replace("/24", " / 24"),
        clean
            .replace("a.example", "a.example:443")
            .replace(" = ", "\t=\t"),
    ] {
        assert_eq!(verdicts(&with_policy(&text)), EXPECTED, "{text}");
    }
}

#[test]
fn a_messy_host_list_reads_as_a_clean_one() {
    let sandbox = with_policy(format!("{RULE}hosts_file = 'hosts.txt'"));
    for list in [
        &b"a.example\n*.b.example\n192.0.2.0/24\n"[..],
        b"\xEF\xBB\xBFa.example\r\n*.b.example\r\n192.0.2.0/24",
        b"a.example\r*.b.example\r192.0.2.7\r",
        b"# caf\xE9: c.example\n\n  A.EXAMPLE.\t# old\n \n*.B.example \n192.0.2.7\n",
        b"127.0.0.1 localhost\n::1 ip6-localhost\n0.0.0.0 z.example a.example\n127.0.0.1\tx.b.example\n192.0.2.7\n",
        b"a.example:443\n*.b.example\n192.0.2.7:22\n",
    ] {
        sandbox.write("hosts.txt", list);
        assert_eq!(verdicts(&sandbox), EXPECTED, "{}", list.escape_ascii());
    }
}

#[test]
fn a_host_list_that_cannot_be_read_as_meant_names_the_cause() {
    let sandbox = with_policy(format!("{RULE}hosts_file = 'hosts.txt'"));
    for (list, cause) in [
        (&b"\xFF\xFEa\0.\0e\0x\0"[..], "UTF-16"),
        (
            "z.example\n“a.example”\n".as_bytes(),
            "hosts.txt:2: `“a.example”` holds curly quotes",
        ),
        (
            b"z.example\nhttps://a.example/\n",
            "hosts.txt:2: this is a URL",
        ),
        ("z.example\ndb–1.example\n".as_bytes(), "U+2013"),
        (b"z.example,a.example\n", "is not a host"),
    ] {
        sandbox.write("hosts.txt", list);
        let denial = hook(&sandbox, "curl c.example").unwrap();
        assert!(denial.contains(cause), "{denial}");
    }
}

#[test]
fn a_list_of_100_000_names_is_searched_to_its_end() {
    let sandbox = with_policy(format!("{RULE}hosts_file = 'hosts.txt'"));
    let names: String = (0..100_000).map(|n| format!("host{n}.example\n")).collect();
    sandbox.write("hosts.txt", names);
    let hosts = [
        "host0.example",
        "host99999.example",
        "host100000.example",
        "ost1.example",
    ];
    let verdicts = hosts.map(|host| verdict(hook(&sandbox, &format!("curl {host}"))));
    assert_eq!(verdicts, ["r", "r", "allow", "allow"]);
}
