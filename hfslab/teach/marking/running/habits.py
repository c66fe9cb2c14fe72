"""What students do to suit their own machines is made harmless in a submission's kernel."""

from types import CodeType

from IPython.core.interactiveshell import ExecutionResult, InteractiveShell


def forgive(shell: InteractiveShell) -> None:
    """Ignore exits, restarts and resets, draw every figure inline, and go on past a failed line."""

    def do_nothing(*_: object, **__: object) -> None:
        pass

    run_statement = shell.run_code
    choose_backend = shell.enable_matplotlib

    async def run_and_go_on(
        code: CodeType, result: ExecutionResult | None = None, *, async_: bool = False
    ) -> bool:
        """IPython calls this for each statement of a cell, and stops when it returns True."""
        has_failed = await run_statement(code, result, async_=async_)
        return has_failed and bool(result and isinstance(result.error_in_exec, KeyboardInterrupt))

    vars(shell).update(
        ask_exit=do_nothing,
        reset=do_nothing,
        run_code=run_and_go_on,
        enable_matplotlib=lambda _backend=None: choose_backend("inline"),
    )
    shell.kernel.do_shutdown = do_nothing  # type: ignore[attr-defined]
