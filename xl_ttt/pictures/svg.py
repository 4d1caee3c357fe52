"""What the pictures share: the colours, and the few elements that they are made of."""

from html import escape

# Those of the web page, in its light scheme.
INK, MUTED, EDGE, RULE, PANEL, PAPER = "#1f2937", "#636a77", "#868e9b", "#d9dee5", "#f3f5f8", "#ffffff"
GOOD, MIDDLING = "#cdebd6", "#fbf0c9"
MARK_COLOURS = {"X": "#1d4ed8", "O": "#c2410c"}
FRAME = "#2456c4"
COUNTER_COLOURS = {"X": ("#c81e1e", PAPER), "O": ("#fcd34d", INK)}
"""A counter's colour and that of its text. One is dark and one light, for the colour-blind."""


def element(tag: str, content: str = "", **attributes: float | str) -> str:
    """An underscore in an attribute's name stands for a hyphen."""
    written = "".join(
        f' {name.replace("_", "-")}="{escape(value) if isinstance(value, str) else round(value, 2)}"'
        for name, value in attributes.items()
    )
    return f"<{tag}{written}>{content}</{tag}>"


def text(words: str, x: float, y: float, size: float, fill: str = INK, **attributes: float | str) -> str:
    """Words that are centred on a point, unless `text_anchor` says otherwise."""
    return element("text", escape(words), x=x, y=y + size * 0.35, font_size=size, fill=fill, **attributes)


def box(x: float, y: float, width: float, height: float, fill: str, **attributes: float | str) -> str:
    return element("rect", "", x=x, y=y, width=width, height=height, fill=fill, **attributes)


def stroke(path: str, colour: str, width: float = 1, **attributes: float | str) -> str:
    return element("path", "", d=path, fill="none", stroke=colour, stroke_width=width, **attributes)


def disc(x: float, y: float, size: float, share: float, fill: str, **attributes: float | str) -> str:
    """A circle in the square that has this corner and size. `share` is its diameter as a part of that."""
    return element(
        "circle", "", cx=x + size / 2, cy=y + size / 2, r=size * share / 2, fill=fill, **attributes
    )


def mark(side: str, x: float, y: float, size: float, colour: str = "") -> str:
    """An X or an O in the square that has this corner and size."""
    colour, width = colour or MARK_COLOURS[side], size * 0.11 + 0.3
    if side == "O":
        return disc(x, y, size, 0.52, "none", stroke=colour, stroke_width=width)
    left, right, top, bottom = (f"{edge + size * share:.1f}" for edge in (x, y) for share in (0.24, 0.76))
    path = f"M{left} {top}L{right} {bottom}M{right} {top}L{left} {bottom}"
    return stroke(path, colour, width, stroke_linecap="round")


def stone(side: str, number: int, x: float, y: float, size: float) -> str:
    """A move's number: on a full disc for X, and in a ring for O."""
    colour = MARK_COLOURS[side]
    fill, ink = (colour, PAPER) if side == "X" else (PAPER, colour)
    figure = text(str(number), x + size / 2, y + size / 2, size * (0.46 if number < 100 else 0.36), ink)
    return disc(x, y, size, 0.82, fill, stroke=colour, stroke_width=size / 16) + figure


def slot(
    content: str, x: float, y: float, size: float, number: int | None = None, ringed: bool = False
) -> str:
    """A square of the frame into which counters drop, with its counter if it holds one."""
    fill, ink = COUNTER_COLOURS.get(content, (PAPER, ""))
    parts = box(x, y, size, size, FRAME, stroke=FRAME, stroke_width=0.5)
    parts += disc(x, y, size, 0.82, fill, stroke=PAPER if ringed else "none", stroke_width=size / 11)
    if number:
        return parts + text(str(number), x + size / 2, y + size / 2, size * 0.38, ink, font_weight=600)
    return parts + (ink and mark(content, x + size / 5, y + size / 5, size * 0.6, ink))


def no_entry(x: float, y: float, size: float) -> str:
    bar = box(x + size * 0.33, y + size * 0.455, size * 0.34, size * 0.09, PAPER)
    return element("g", element("title", "Forbidden") + disc(x, y, size, 0.52, MUTED) + bar)


def picture(parts: list[str], width: float, height: float, description: str) -> str:
    """A whole SVG picture. Its background is white, so that it can be read on a dark page too."""
    return element(
        "svg",
        box(0, 0, width, height, PAPER, rx=6) + "".join(parts),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width:g} {height:g}",
        width=width,
        height=height,
        role="img",
        aria_label=description,
        font_family="system-ui, Segoe UI, Helvetica, Arial, sans-serif",
        text_anchor="middle",
    )
