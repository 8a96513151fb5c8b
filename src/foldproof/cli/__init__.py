"""The command line. Each command is a module here that holds one `command` and calls the API."""

import atexit
import gc
import pkgutil
import signal
from contextlib import suppress
from importlib import import_module
from typing import Any

import click

from foldproof import __version__
from foldproof.errors import InputError, Problem
from foldproof.memory import collect_seldom


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [m.name for m in pkgutil.iter_modules(__path__) if not m.name.startswith("_")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return import_module(f"{__name__}.{cmd_name}").command

    def invoke(self, ctx: click.Context) -> Any:
        # A CI job's time limit then ends workers and removes scratch copies, as Ctrl-C does.
        with suppress(ValueError):  # Only the main thread may set a handler.
            signal.signal(signal.SIGTERM, signal.default_int_handler)
        # Python's last search for garbage, among the libraries' objects, only delays the end.
        atexit.register(gc.freeze)
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(str(error), err=True)
        except BrokenPipeError:
            raise
        except OSError as error:
            remedy = "check the path, its permissions and the free space, then run again"
            file = str(error.filename) if error.filename else None
            click.echo(str(Problem(error.strerror or str(error), remedy, file)), err=True)
        except KeyboardInterrupt:
            click.echo("\ninterrupted", err=True)
            raise SystemExit(130) from None
        raise SystemExit(2)


@click.group(cls=Commands)
@click.version_option(__version__, prog_name="foldproof")
def main() -> None:
    """Run a prediction study from its protocol, test it for leakage, then report it.

    Exit status: 0 the gate passed; 1 an unwaived error; 2 bad input; 3 a rule is unverified.
    """
    collect_seldom()
