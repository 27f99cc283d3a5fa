"""A file's broad type, from its name alone."""

from desktop_search.extraction.document import Kind

_EXTENSIONS = {
    Kind.PDF: "pdf",
    Kind.DOCUMENT: "doc dot docx docm dotx dotm odt ott fodt odg rtf epub pages wpd mobi djvu xps",
    Kind.SPREADSHEET: "xls xlt xlsx xlsm xlsb xltx xltm ods ots fods csv tsv numbers",
    Kind.PRESENTATION: "ppt pps pptx pptm ppsx ppsm potx odp otp fodp key",
    Kind.MAIL: "eml emlx mbox mbx msg pst ost",
    Kind.WEB: "html htm xhtml shtml mht mhtml",
    Kind.TEXT: """txt text md markdown rst adoc org tex bib log ini cfg conf toml yaml yml json
        jsonl ndjson xml ipynb srt vtt ics vcf sql diff patch c h cc cpp cxx hpp s cs java kt go rs
        py pyi rb pl php js mjs jsx ts tsx vue css scss sh bash zsh bat ps1 lua r swift scala hs
        dts dtsi mk cmake""",
    Kind.IMAGE: """jpg jpeg png gif bmp tif tiff webp heic heif avif svg ico psd xcf pbm pgm ppm
        raw dng cr2 cr3 nef arw orf rw2 raf pef""",
    Kind.AUDIO: "mp3 m4a m4b aac flac wav ogg oga opus wma aif aiff mid midi",
    Kind.VIDEO: "mp4 m4v mov avi mkv webm wmv flv mpg mpeg mts m2ts 3gp ogv",
    Kind.ARCHIVE: "zip tar gz tgz bz2 tbz tbz2 xz txz zst tzst 7z rar iso dmg cab",
}
KINDS = {extension: kind for kind, names in _EXTENSIONS.items() for extension in names.split()}


def extension_of(name: str) -> str:
    """The extension in lower case, without its dot."""
    stem, _, extension = name.rpartition(".")
    return extension.lower() if stem else ""


def kind_by_name(name: str) -> Kind:
    return KINDS.get(extension_of(name), Kind.OTHER)
