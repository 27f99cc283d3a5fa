"""How much is read. Each limit is higher than ordinary files need."""

MB = 1024 * 1024

TEXT_CHARACTERS = 50_000_000
"""Text kept for one document."""
TEXT_BYTES = 100 * MB
"""Bytes decoded from the start of a plain text file."""
WHOLE_FILE_BYTES = 256 * MB
"""Size of a file whose reader needs all of it in memory."""
MARKUP_BYTES = 64 * MB
"""Size of a page or an XML part that is parsed into a tree."""
MEMBER_BYTES = 4096 * MB
"""Unpacked size of one member, or of one part of a document."""
MEMBERS = 500_000
"""Entries read from one archive."""
NESTING = 8
"""Levels of members inside members."""
EXPANSION_RATIO = 200
EXPANSION_FLOOR = 512 * MB
"""A file may unpack to this much, plus `EXPANSION_RATIO` times its size."""
OCR_PAGE_SECONDS = 100
OCR_PAGE_PIXELS = 25_000_000
"""A larger page or picture is scaled down for OCR."""
IMAGE_PIXELS = 150_000_000
