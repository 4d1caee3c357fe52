"""python -m xl_ttt.hosts.bridge [REQUEST_FILE REPLY_FILE]; with no files, standard input and output."""

import gc
import os
import sys


def main(arguments: list[str]) -> None:
    gc.set_threshold(100_000)  # importing and searching make many objects and little garbage
    from xl_ttt.hosts.bridge.reply import reply_to
    from xl_ttt.hosts.bridge.request import MOST_BYTES

    if not arguments:
        sys.stdout.buffer.write(reply_to(sys.stdin.buffer.read(MOST_BYTES + 1)).encode("ascii"))
        sys.stdout.buffer.flush()
        return
    if len(arguments) != 2:
        sys.exit(f"Usage: {__doc__}")
    request_file, reply_file = arguments
    try:
        with open(request_file, "rb") as request:
            reply = reply_to(request.read(MOST_BYTES + 1))
        # VBA's Line Input needs Windows' own line ends, which text mode gives it.
        with open(reply_file, "w", encoding="utf-8") as file:
            file.write(reply)
    except OSError as error:
        sys.exit(f"The bridge cannot use {error.filename}: {error.strerror}.")


if __name__ == "__main__":
    main(sys.argv[1:])
    os._exit(0)  # the player is waiting, and Python's own tidying would make the wait 10% longer
