"""The files of the `app` fixture."""

TWELVE = "red orange yellow green blue indigo violet black white grey brown pink"
FILES = {
    "note.txt": "boiler warranty boiler " + "word " * 7,
    "manual.txt": "boiler " * 9 + "word " * 300 + "warranty " * 3,
    "boiler care.txt": "bleed the boiler once a year",
    "paint.txt": " ".join(f"{word} " * (at + 1) for at, word in enumerate(TWELVE.split())),
    "other.txt": "garden red",
}
