"""Train the network's weights. Stop it at any time: it goes on from the last whole generation."""

import argparse
from pathlib import Path

from training.generations import train

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("file", type=Path, help="the weights to go on from; a new file starts from nothing")
    parser.add_argument("generation", type=int, help="the number of the generation to stop after")
    arguments = parser.parse_args()
    train(arguments.file, arguments.generation)
