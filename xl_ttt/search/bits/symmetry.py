"""One key for all the positions that are rotations or reflections of each other.

A position's *images* are its marks under each symmetry of the board, two bits a square, side by side
in one integer. A move updates them all with one addition, and the smallest image is the key.
"""

from functools import lru_cache
from operator import ne

from xl_ttt.rules import Position, Shape

FAR = 15
"""A position is far from a rotation of itself if they differ in more squares than this."""


class Symmetry:
    def __init__(self, shape: Shape, only_itself: bool = False) -> None:
        permutations = shape.symmetries[: 1 if only_itself else None]
        self._permutations = permutations
        self._shifts = [2 * shape.size * index for index in range(len(permutations))]
        self._one_image = (1 << 2 * shape.size) - 1
        self._stamp = [0] * (shape.size + 1)
        for shift, permutation in zip(self._shifts, permutations, strict=True):
            for square, target in enumerate(permutation, 1):
                self._stamp[square] |= 1 << (shift + 2 * target)

    def images(self, position: Position) -> int:
        # The sides are told apart by whether they move on an odd or an even number of empty squares.
        empty = len(position.empty_squares)
        return sum(
            self._stamp[square] << (empty + (position.mark_at(square) != position.player)) % 2
            for square in set(position.shape.squares).difference(position.empty_squares)
        )

    def after(self, images: int, empty: int, square: int) -> int:
        """The images once the side to move has taken one square of the set `empty`."""
        return images + (self._stamp[square] << empty.bit_count() % 2)

    def key(self, images: int) -> int:
        least = one_image = self._one_image
        for shift in self._shifts:
            if (image := images >> shift & one_image) < least:
                least = image
        return least

    def transformed(self, squares: tuple[int, ...], images: int, onto: int) -> tuple[int, ...]:
        """Where the squares of one position lie in a rotation or reflection of it."""
        views = [images >> shift & self._one_image for shift in self._shifts]
        permutation = self._permutations[views.index(onto & self._one_image)]
        return tuple(permutation[square - 1] + 1 for square in squares)


symmetry_of = lru_cache(maxsize=8)(Symmetry)


def symmetry_near(position: Position) -> Symmetry:
    """On a large board, a search that starts far from any symmetry meets none, so it need not look."""
    shape, marks, _ = position
    is_far = shape.size > 100 and all(
        sum(map(ne, marks, map(marks.__getitem__, turn))) > FAR for turn in shape.symmetries[1:]
    )
    return symmetry_of(shape, is_far)
