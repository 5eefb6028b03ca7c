//! The clients of Redis and MongoDB.

use super::*;

pub fn redis(call: &mut Call) {
    if call.has(opt!("redis-cli -s")) {
        // A socket outranks a host.
        call.contacts = Default::default();
    }
    let words = call.take_rest();
    let statements = if call.has(opt!("redis-cli --cluster")) {
        for node in words.iter().filter(|word| word.contains(':')) {
            call.contacts.host(node);
        }
        match &words[..] {
            [verb, _node, command @ ..] if verb == "call" => sql::redis::statements(command),
            _ => Vec::new(),
        }
    } else if let Some(file) = call.value(opt!("redis-cli --eval")) {
        let scripts = call.read(file);
        (scripts.iter().flat_map(|code| sql::redis::called_by(code))).collect()
    } else if words.is_empty() {
        let inputs = call.read("-");
        (inputs.iter().flat_map(|input| sql::redis::typed(input))).collect()
    } else {
        sql::redis::statements(&words)
    };
    scripts::hand_over(call, &statements);
}

/// The shell's `host[:port]/database`, which the other tools would read as a path.
pub fn mongo(call: &mut Call) {
    let address = call.operands().first().copied();
    match address.filter(|word| !word.contains("://") && !word.ends_with(".js")) {
        Some(address) if address.contains(['/', ':', '.']) => call.contacts.hosts(address),
        Some(address) => call.contacts.connection(address),
        None => {}
    }
    let mut files = call.operands();
    files.retain(|word| word.ends_with(".js"));
    files.iter().for_each(|file| call.apply(Read, file));
    files.extend(call.values(opt!("mongosh -f")));
    let mut scripts = Vec::from_iter(call.values(opt!("mongosh --eval")).map(Text::from));
    if files.is_empty() && scripts.is_empty() {
        scripts = call.read("-");
        scripts.retain(|code| !code.is_wholly_unknown());
        (scripts.iter()).for_each(|code| call.inline(Other, code, &[]));
    }
    if call.around.asks(Topic::Sql) {
        scripts.extend(files.iter().flat_map(|file| call.read(file)));
    }
    for code in scripts {
        scripts::hand_over(call, &sql::mongo::statements(&code));
    }
    call.noisy = true;
}

/// The tools that load data, and may first drop what is there.
pub fn mongo_load(call: &mut Call) {
    for word in call
        .operands()
        .into_iter()
        .chain(call.values(opt!("mongoimport -f")))
    {
        call.apply(
            if word.contains("://") {
                DatabaseUrl
            } else {
                Sent
            },
            word,
        );
    }
    if call.has(opt!("mongorestore --drop")) && !call.has(opt!("mongorestore --dryRun")) {
        scripts::hand_over(call, &["DROP COLLECTION".to_owned()]);
    }
}
