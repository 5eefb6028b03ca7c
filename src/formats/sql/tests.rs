use super::Dialect::*;
use super::*;
use crate::model::text::{OVERFLOW, Partial, UNKNOWN};

/// Each case reads `script => steps`. `⏎` is a line break and `…` an unknown.
#[track_caller]
fn check(dialect: Dialect, cases: &str) {
    let mut wrong = Vec::new();
    for case in cases.lines().map(str::trim).filter(|case| !case.is_empty()) {
        let (script, expected) = case.rsplit_once(" =>").unwrap();
        let script = script.replace('…', &UNKNOWN.to_string());
        for (start, line_break) in [("", "\n"), ("\u{FEFF}", "\r\n")] {
            let script = [start, &script.replace('⏎', line_break)].concat();
            let shown = steps(&script, dialect).into_iter().map(|step| match step {
                Step::Statement(statement) => statement,
                Step::Include { file, .. } => format!("include {file}"),
                Step::Shell(code) => format!("shell {code}"),
                Step::Input(file) => format!("input {file}"),
                Step::Output(file) => format!("output {file}"),
                Step::Connect(server) => format!("connect {server}"),
            });
            let found = shown.collect::<Vec<_>>().join("; ");
            if found.shown() != expected.trim() {
                wrong.push(format!("{case}\n  found {}", found.shown()));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn strings_and_comments_are_data_as_each_dialect_has_them() {
    check(
        Postgres,
        r#"
        a 'it''s; b'; c => a ''; c
        a '\'; b => a ''; b
        a E'\'; b' => a ''
        a $$; b$$, $x$ $$; c $x$; d => a '' , ''; d
        a $1; b$$; c => a $1; b$$; c
        a /* /* ; */ ; b */ c -- ; d⏎e => a c e
        a s."b", "c;d" # e; f => a s."b" , "" # e; f
        COPY t FROM stdin;⏎it's; DROP⏎\.⏎b => COPY t FROM stdin; b
        COPY t FROM stdin;⏎b => COPY t FROM stdin; b
        …; a … => a …
        "#,
    );
    check(
        MySql,
        r#"
        a '\'; b', "; c"; d => a '' , ''; d
        a # ; b⏎c -- ; d⏎1--1; e => a c 1 - - 1; e
        /*!40000 DROP TABLE `t` */; /* /* */ b => DROP TABLE "t"; b
        a $$; b $$ => a $$; b $$
        "#,
    );
    check(Sqlite, r#"a [b;c], '\'; /* /* */ d => a "" , ''; d"#);
    check(BigQuery, "a '''it's; b'''; c # d => a ''; c");
    check(Snowflake, "a $$;b$$ // ; c => a ''");
    check(Any, r"a 'it\'s; b'; c => a ''; c");
}

#[test]
fn clients_have_commands_of_their_own() {
    check(
        Postgres,
        r"
        \set a 1⏎b \g⏎c => b; c
        \echo it's⏎a => a
        \x \\ a => a
        \i f.sql⏎\! x \y⏎\o |z⏎\o g => include f.sql; shell x \y; shell z; output g
        \c d u h.example⏎\c d⏎\c postgres://i.example => connect host=h.example; connect postgres://i.example
        SELECT 'DROP TABLE ' || n FROM t WHERE s = 'x' \gexec => DROP TABLE …; SELECT '' | | n FROM t WHERE s = ''
        ",
    );
    check(
        MySql,
        r"
        use d⏎a\G b => a; b
        source f.sql; \. g.sql⏎system x y => include f.sql; include g.sql; shell x y
        DELIMITER $$⏎a$$b; c$$⏎DELIMITER ;⏎d$$ => a; b; c; d$$
        ",
    );
    check(
        Sqlite,
        ".mode it's⏎a;⏎.read 'f g'⏎.shell x⏎.once -x => include f g; shell x; a",
    );
    check(SqlServer, "a⏎go 2⏎b⏎:r f⏎!! x => a; include f; shell x; b");
}

#[test]
fn files_of_data_are_named_by_commands_and_functions() {
    check(
        Postgres,
        r"\copy t (a) FROM 'f' csv⏎\copy t from stdin => input f",
    );
    check(
        MySql,
        "LOAD DATA LOCAL INFILE 'f' => LOAD DATA LOCAL INFILE ''; input f",
    );
    check(
        Sqlite,
        ".import --skip 1 f t⏎a readfile('g') => input f; a readfile ( '' ); input g",
    );
    check(
        DuckDb,
        "FROM 'f' JOIN read_csv('g') ON 'h' => FROM '' JOIN read_csv ( '' ) ON ''; input f; input g",
    );
}

#[test]
fn statements_within_statements_run() {
    check(
        Postgres,
        "
        WITH a AS (DELETE FROM t RETURNING f(x)) SELECT 1 => DELETE FROM t RETURNING f ( x ); WITH a AS ( ); SELECT 1
        WITH a AS (SELECT 1) DELETE FROM t => WITH a AS ( SELECT 1 ); DELETE FROM t
        EXPLAIN (ANALYZE) DELETE FROM t => EXPLAIN ( ANALYZE ); DELETE FROM t
        EXPLAIN DELETE FROM t => EXPLAIN DELETE FROM t
        DO $$ BEGIN IF a THEN DROP TABLE t; END IF; END $$ => DO ''; BEGIN IF a THEN; DROP TABLE t; END IF; END
        EXECUTE format('TRUNCATE %I', n) => EXECUTE format ( '' , n ); TRUNCATE % I … …
        EXECUTE plan('DROP TABLE t') => EXECUTE plan ( '' )
        BEGIN GRANT DELETE, TRUNCATE ON t TO u => BEGIN; GRANT DELETE , TRUNCATE ON t TO u
        BEGIN ALTER TABLE t DROP c, ADD d REFERENCES u ON DELETE CASCADE => BEGIN; ALTER TABLE t DROP c , ADD d REFERENCES u ON DELETE CASCADE
        … DROP TABLE t => DROP TABLE t
        ",
    );
    check(
        SqlServer,
        "
        USE d IF f('t') = 1 DROP TABLE t => USE d IF f ( '' ) = 1; DROP TABLE t
        DELETE t SELECT 1 WHERE a => DELETE t; SELECT 1 WHERE a
        EXEC sp_executesql N'DELETE t WHERE a = ''b''' => EXEC sp_executesql ''; DELETE t WHERE a = ''
        EXEC note 'DROP TABLE t' => EXEC note ''
        ",
    );
    check(
        MySql,
        "PREPARE s FROM 'TRUNCATE t' => PREPARE s FROM ''; TRUNCATE t",
    );
}

#[test]
fn the_body_of_a_routine_does_not_run() {
    check(
        Sqlite,
        "
        CREATE TRIGGER g BEGIN a CASE END; DELETE FROM t; END; b => CREATE TRIGGER g BEGIN a CASE END DELETE FROM t END; b
        CREATE TRIGGER g BEGIN a; DELETE FROM t => CREATE TRIGGER g BEGIN a; DELETE FROM t
        CREATE TABLE event (begin); a; END => CREATE TABLE event ( begin ); a; END
        ",
    );
    check(
        Postgres,
        "CREATE FUNCTION f() AS $$ TRUNCATE t; $$; a => CREATE FUNCTION f ( ) AS ''; a",
    );
    check(
        SqlServer,
        "CREATE PROC p AS a; DELETE t⏎GO⏎b => CREATE PROC p AS a DELETE t; b",
    );
}

#[test]
fn strings_nested_too_deeply_may_be_anything() {
    let nested = (0..70).fold("a".to_owned(), |inner, n| {
        format!("DO $t{n}${inner} $t{n}$")
    });
    assert_eq!(statements(&nested).last(), Some(OVERFLOW.into()));
}

#[test]
fn no_jumble_panics_or_lets_a_string_through() {
    let pieces = "' \" ` $$ $a$ [ ] ( ) ; \\ \\g \\! /* */ /*! -- # // \n . : ! é E N GO BEGIN END \
        CREATE TRIGGER DO EXEC WITH DELETE DELIMITER FROM STDIN \\d source";
    let pieces: Vec<&str> = pieces.split(' ').chain([" "; 9]).collect();
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..3000 {
        let jumble: String = (0..12)
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        for dialect in [Any, Postgres, MySql, Sqlite, SqlServer, BigQuery, Snowflake] {
            for step in steps(&jumble, dialect) {
                if let Step::Statement(statement) = step {
                    assert!(
                        !statement.replace("''", "").contains(['\'', ';']),
                        "{jumble:?}"
                    );
                }
            }
        }
        mongo::statements(&jumble);
        redis::typed(&jumble);
    }
}

#[test]
fn mongo_and_redis_have_statements_too() {
    let code = "db.a.drop(); print('db.dropDatabase()'); db.a.deleteMany({ }) // db.b.drop()
        db['b'].remove({a: 1}); db.runCommand({dropDatabase: 1}); db.runCommand({find: 'drop'})";
    assert_eq!(
        mongo::statements(code),
        ["DROP COLLECTION", "DELETE", "DELETE WHERE", "DROP DATABASE"]
    );
    let typed = "get flushall\r\n2 config set a b\neval \"redis.pcall('flushdb')\" 0";
    assert_eq!(
        redis::typed(typed),
        ["get", "config set", "eval", "flushdb"]
    );
    assert_eq!(
        redis::typed("*2\r\n$3\r\nGET\r\n$7\r\nFLUSHDB\r\n"),
        ["GET"]
    );
}
