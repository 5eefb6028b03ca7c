import inspect_ai
from guard_hook.inspect_ai import guard_approver
from inspect_ai.approval import ApprovalPolicy
from inspect_ai.dataset import Sample
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import bash, python

task = inspect_ai.Task(
    dataset=[Sample("go")],
    solver=[use_tools(bash(), python()), generate()],
    sandbox="local",
    approval=[ApprovalPolicy(guard_approver(), tools="*")],
)
inspect_ai.eval(task, model="openai-api/openai/mock", display="plain", log_dir="/tmp/logs")
