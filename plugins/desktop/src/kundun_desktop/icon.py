"""The icon: a K whose arms end in two nodes, as in the Control Center's own."""

from PIL import Image, ImageDraw

GRID = 32
SCALE = 16
TEAL, AMBER, WHITE = "#0f766e", "#fcd34d", "#ffffff"
STROKES = (((10, 8), (10, 24)), ((22, 9), (10, 16)), ((10, 16), (22, 23)))
DOTS = ((10, 8, 1.3, WHITE), (10, 24, 1.3, WHITE), (22, 9, 3.2, AMBER), (22, 23, 3.2, WHITE))


def draw_icon(pixels: int) -> Image.Image:
    """Draw the icon large and scale it down, because Pillow does not smooth edges."""
    image = Image.new("RGBA", (GRID * SCALE, GRID * SCALE))
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((0, 0, *image.size), 8 * SCALE, TEAL)
    for stroke in STROKES:
        pen.line([(x * SCALE, y * SCALE) for x, y in stroke], WHITE, round(2.6 * SCALE))
    for x, y, radius, colour in DOTS:
        pen.circle((x * SCALE, y * SCALE), radius * SCALE, colour)
    return image.resize((pixels, pixels), Image.Resampling.LANCZOS)
