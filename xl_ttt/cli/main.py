"""Gathers the commands, and turns every refusal into one line on standard error."""

import io
import sys
from typing import Annotated, Any

import typer

from xl_ttt.cli.doctor import doctor
from xl_ttt.cli.engines import brain, engine, match
from xl_ttt.cli.games import analyse, export, move, review
from xl_ttt.cli.play import play
from xl_ttt.cli.web import web
from xl_ttt.cli.workbooks import add, new, vba
from xl_ttt.rules import Refusal

app = typer.Typer(
    help="Tic-tac-toe, four and five in a row in Excel, by Monte Carlo Tree Search. Start with: xl-ttt play",
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (play, new, add, move, analyse, review, export, match, brain, doctor, vba, web):
    # Board text may begin with "-" for an empty square, which must not be taken for an option.
    app.command(context_settings={"ignore_unknown_options": command in (analyse, review, export)})(command)
app.add_typer(engine, name="engine")


@app.callback(invoke_without_command=True)
def _options(version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False) -> None:
    if version:
        from importlib import metadata  # slow to import

        print(f"xl-ttt {metadata.version('xl-ttt')}")
        raise typer.Exit


# Typer does not export this class, and its versions keep it in different modules.
_UsageError: type[Any] = typer.BadParameter.__bases__[0]


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows pipe cannot carry every file name
    try:
        sys.exit(app(None if sys.argv[1:] else ["--help"], prog_name="xl-ttt", standalone_mode=False))
    except Refusal as refusal:
        problem = str(refusal)
    except _UsageError as error:
        problem = error.format_message()
    except typer.Abort:
        problem = "Stopped, since the question got no answer."
    sys.exit(" ".join(problem.splitlines()))


def pbrain() -> None:
    """Run `xl-ttt brain` as pbrain-xl-ttt, since Piskvork loads only programs with such a name."""
    sys.argv.insert(1, "brain")
    main()
