"""What students do to suit their own machines is made harmless in a submission's kernel."""

from types import CodeType

from IPython.core.error import UsageError
from IPython.core.interactiveshell import ExecutionResult, InteractiveShell


def forgive(shell: InteractiveShell) -> None:
    """Ignore exits, restarts and resets, draw every figure inline, and outlive a failed import."""

    def do_nothing(*_: object, **__: object) -> None:
        pass

    run_statement = shell.run_code
    choose_backend = shell.enable_matplotlib
    forgiven: list[ExecutionResult] = []

    async def run_and_go_on(
        code: CodeType, result: ExecutionResult | None = None, *, async_: bool = False
    ) -> bool:
        """IPython calls this for each statement of a cell, and stops when it returns True."""
        if not await run_statement(code, result, async_=async_):
            return False
        error = result and result.error_in_exec
        if result and isinstance(error, ImportError | OSError | UsageError):
            forgiven.append(result)
        # What should have been imported or read is missing from the lines that follow, too.
        is_forgiven = any(result is earlier for earlier in forgiven)
        return not (is_forgiven and isinstance(error, Exception))

    vars(shell).update(
        ask_exit=do_nothing,
        reset=do_nothing,
        run_code=run_and_go_on,
        enable_matplotlib=lambda _backend=None: choose_backend("inline"),
    )
    shell.kernel.do_shutdown = do_nothing  # type: ignore[attr-defined]
