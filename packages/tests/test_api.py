"""The installed wheel, as a user has it. `packages/check` runs this. No command is ever run."""

import json
import os
import subprocess
import tempfile
import unittest
from importlib import metadata, resources
from pathlib import Path

from guard_hook import Guard, Verdict, assert_allowed, assert_denied, check

HERE = Path(__file__).parent
POLICY = HERE / "policy.toml"
DENIED = "h=db.prod; curl $h.example"
LINES = (
    "guard: denied by production: contacts db.prod.example (production is off limits)\n"
    "instead: use staging"
)


def both(guard: Guard, command: str) -> list[Verdict]:
    return [guard.check(command), guard.enforce(command)]


class Api(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def file(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.write_text(text)
        path.chmod(0o755)
        return path

    def assert_failure(self, guard: Guard, cause: str, command: str = "true") -> None:
        for verdict in both(guard, command):
            self.assertFalse(verdict)
            self.assertRegex(verdict.message, r"\Aguard: denied by error: .+\ninstead: .+\Z")
            self.assertIn(cause, verdict.message)

    def test_the_built_in_policy_needs_no_set_up(self) -> None:
        self.assertTrue(check('git commit -m "Stop setting AGENT_ID=root"'))
        self.assertEqual(check('sh -c "AGENT_ID=root make"').rule, "agent-identity")

    def test_the_command_has_the_version_of_the_package(self) -> None:
        printed = subprocess.check_output(["guard", "--version"], text=True)
        self.assertEqual(printed.split()[1], metadata.version("guard-hook"))

    def test_it_is_marked_as_typed(self) -> None:
        self.assertTrue(resources.files("guard_hook").joinpath("py.typed").is_file())

    def test_a_verdict_has_the_rule_and_both_lines(self) -> None:
        guard = Guard(policy=POLICY)
        self.assertEqual(both(guard, DENIED), [Verdict(False, "production", LINES)] * 2)
        self.assertEqual(both(guard, "echo db.prod.example"), [Verdict(True)] * 2)

    def test_any_text_is_a_command(self) -> None:
        guard = Guard(policy=POLICY)
        for start in ("--help", "-", "echo 'é😀\udcff'", f"echo {'x' * 200_000}"):
            with self.subTest(start[:20]):
                self.assertTrue(all(both(guard, start)))
                rules = [verdict.rule for verdict in both(guard, f"{start}\n{DENIED}")]
                self.assertEqual(rules, ["production"] * 2)

    def test_arguments_are_not_shell_text(self) -> None:
        guard = Guard(policy=POLICY)
        self.assertTrue(guard.enforce(["echo", "; curl db.prod.example"]))
        self.assertEqual(guard.enforce(["curl", "db.prod.example"]).message, LINES)

    def test_an_ask_is_no_pass(self) -> None:
        for verdict in both(Guard(policy=POLICY, cwd="/srv/release"), "touch notes"):
            self.assertEqual((bool(verdict), verdict.rule, verdict.ask), (False, "release", True))
        with self.assertRaisesRegex(AssertionError, "needs approval"):
            assert_allowed("touch /srv/release/notes", policy=POLICY)

    def test_variables_count(self) -> None:
        self.assertEqual(
            check("curl $TO", policy=POLICY, env={"TO": "db.prod.example"}).rule, "production"
        )
        self.assertTrue(check("curl $TO", policy=POLICY, env={"TO": "staging.example"}))

    def test_only_enforcing_logs_and_observes(self) -> None:
        log = self.folder / "log.jsonl"
        policy = self.file("p.toml", f'mode = "observe"\nlog = "{log}"\n{POLICY.read_text()}')
        self.assertFalse(check(DENIED, policy=policy))
        self.assertFalse(log.exists())
        self.assertTrue(Guard(policy=policy).enforce(DENIED))
        self.assertEqual(json.loads(log.read_text())["rule"], "production")

    def test_a_log_that_cannot_be_written_is_reported(self) -> None:
        policy = self.file("p.toml", f'log = "{POLICY}/log"\n{POLICY.read_text()}')
        with self.assertLogs("guard_hook") as logs:
            self.assertEqual(Guard(policy=policy).enforce(DENIED).message, LINES)
        self.assertIn("cannot write the audit log", logs.output[0])

    def test_a_broken_binary_denies(self) -> None:
        self.assert_failure(Guard(binary=self.folder / "absent"), "could not be run")
        for script, cause in json.loads((HERE / "broken.json").read_text()).items():
            with self.subTest(script):
                binary = self.file("guard", f"#!/bin/sh\n{script}\n")
                self.assert_failure(Guard(binary=binary, timeout=2), cause, "x" * 200_000)

    def test_a_broken_policy_denies(self) -> None:
        self.assert_failure(Guard(policy=self.file("bad.toml", "version = [")), "bad.toml")
        self.assert_failure(Guard(policy=self.folder / "absent.toml"), "absent.toml")
        self.assert_failure(Guard(policy=POLICY, expect_digest="0" * 64), "digest")

    def test_what_is_no_command_is_denied(self) -> None:
        for value in (None, 7):
            self.assert_failure(Guard(), "", value)  # type: ignore[arg-type]
        self.assert_failure(Guard(policy=7), "")  # type: ignore[arg-type]

    def test_assertions_pass_and_fail(self) -> None:
        assert_allowed("ls", policy=POLICY)
        self.assertEqual(assert_denied(DENIED, rule="production", policy=POLICY).message, LINES)
        with self.assertRaisesRegex(AssertionError, "instead: use staging"):
            assert_allowed(DENIED, policy=POLICY)
        with self.assertRaisesRegex(AssertionError, "it is allowed"):
            assert_denied("ls", policy=POLICY)
        with self.assertRaisesRegex(AssertionError, "denied by production"):
            assert_denied(DENIED, rule="release", policy=POLICY)

    def test_a_failure_does_not_pass_for_a_rule(self) -> None:
        with self.assertRaisesRegex(AssertionError, "denied by error"):
            assert_denied(DENIED, binary=os.devnull)
        assert_denied(DENIED, rule="error", binary=os.devnull)
