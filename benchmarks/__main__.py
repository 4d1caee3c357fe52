"""Run the benchmarks and print their results as Markdown."""

import argparse
import os
import pkgutil
import platform
from importlib import import_module
from pathlib import Path

FOLDER = Path(__file__).parent


def benchmark_names() -> list[str]:
    """The modules that define `run`. They are read, not imported, since some need optional packages."""
    names = [module.name for module in pkgutil.iter_modules([str(FOLDER)]) if not module.ispkg]
    return [name for name in names if "\ndef run(" in (FOLDER / f"{name}.py").read_text(encoding="utf-8")]


def main() -> None:
    available = benchmark_names()
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(available)} (default: all)")
    names = parser.parse_args().names or available
    for name in names:
        if name not in available:
            parser.error(f"there is no benchmark named {name}; choose from {', '.join(available)}")
    os.environ["XL_TTT_SLOW_TESTS"] = "1"  # or the tests' driver of Calc would decline to start it
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}")
    for name in names:
        print(f"\n## {name}\n", flush=True)
        try:
            import_module(f"benchmarks.{name}").run()
        except ModuleNotFoundError as error:
            parser.exit(1, f'{name} needs {error.name}: run pip install -e ".[benchmarks,test]"\n')


if __name__ == "__main__":
    main()
