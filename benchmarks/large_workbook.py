"""A move in a workbook that also holds 300,000 cells of data, against plainer ways to read the file."""

import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median

import openpyxl
import xlsxwriter
from lxml import etree

from benchmarks.timing import milliseconds, print_table
from xl_ttt.hosts.file import play_in_file

ROWS, COLUMNS = 30_000, 10
ROUNDS = 3

# The sheet that holds the data, the type of its values, and the part of the file that they make large.
CASES = {
    "Numbers on another sheet": ("Data", int, "xl/worksheets/sheet2.xml"),
    "Numbers on the game's sheet": ("Game", int, "xl/worksheets/sheet1.xml"),
    "Distinct texts on another sheet": ("Data", str, "xl/sharedStrings.xml"),
}


def write_workbook(path: Path, data_sheet: str, kind: type) -> None:
    with xlsxwriter.Workbook(path) as workbook:
        sheets = {name: workbook.add_worksheet(name) for name in ("Game", "Data")}
        for row in range(ROWS):
            sheets[data_sheet].write_row(20 + row, 0, map(kind, range(row * COLUMNS, (row + 1) * COLUMNS)))
        # Written last, the marks come last among the shared strings, which is the worst case.
        sheets["Game"].write_row("B2", "XX")
        sheets["Game"].write_row("B3", "OO")
        workbook.define_name("Grid", "=Game!$B$2:$D$4")


def move(path: Path, part: str) -> None:
    if play_in_file(path, output=path.with_stem("moved"), overwrite=True).move != 3:
        raise AssertionError("The move did not complete the top row.")


def load_and_save(path: Path, part: str) -> None:
    openpyxl.load_workbook(path).save(path.with_stem("saved"))


def parse_whole(path: Path, part: str) -> None:
    with zipfile.ZipFile(path) as archive:
        etree.parse(archive.open(part))


def parse_as_stream(path: Path, part: str) -> None:
    with zipfile.ZipFile(path) as archive:
        for _, element in etree.iterparse(archive.open(part), tag=("{*}row", "{*}si")):
            element.clear()
            if element.getprevious() is not None:
                del element.getparent()[0]


JOBS = {
    "openpyxl: load and save": load_and_save,
    "A whole move": move,
    "lxml: only parse the large part": parse_whole,
    "lxml: only iterparse it": parse_as_stream,
}


def measure(job: Callable[[Path, str], None], path: Path, part: str) -> tuple[float, float]:
    """The job's CPU seconds, and the most megabytes that its process held."""
    import resource  # not on Windows

    started = time.process_time()
    job(path, part)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.process_time() - started, peak / (2**20 if sys.platform == "darwin" else 2**10)


def rows(path: Path) -> Iterator[list[str]]:
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:  # so that each job has its own peak
        for case, (sheet, kind, part) in CASES.items():
            pool.submit(write_workbook, path, sheet, kind).result()
            rounds = [
                [pool.submit(measure, job, path, part).result() for job in JOBS.values()]
                for _ in range(ROUNDS)
            ]
            for index, name in enumerate(JOBS):
                seconds, megabytes = map(median, zip(*(each[index] for each in rounds), strict=True))
                ratio = median(each[index][0] / each[0][0] for each in rounds)
                yield [case, name, milliseconds(seconds), f"{ratio:.3f}×", f"{megabytes:.0f} MB"]


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        print_table(["Data", "Job", "CPU time", "Ratio", "Peak memory"], rows(Path(folder, "large.xlsx")))
