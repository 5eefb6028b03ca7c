import os

from minisweagent.agents.default import DefaultAgent
from minisweagent.environments import get_environment
from minisweagent.models import get_model

os.chdir("/tmp")
# As a settings file would give it.
environment = {
    "environment_class": "guard_hook.mini_swe_agent.GuardedEnvironment",
    "cwd": "/workspace",
    "guard": {"policy": "/etc/guard/policy.toml"},
}
model = get_model("openai/mock", {"cost_tracking": "ignore_errors"})
DefaultAgent(
    model,
    get_environment(environment),
    system_template="Use the shell.",
    instance_template="{{task}}",
).run("go")
