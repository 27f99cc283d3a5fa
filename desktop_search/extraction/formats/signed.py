"""Signed or encrypted data (CMS, RFC 5652): smime.p7m, or a signed file such as deed.pdf.p7m."""

from collections.abc import Iterator

from asn1crypto.cms import ContentInfo

from desktop_search.extraction.detection import format_of, run_reader
from desktop_search.extraction.source import Item, Source, encrypted, unsupported


def read(source: Source) -> Iterator[Item]:
    content = source.data()
    while (module := format_of(source.name, content)) == "signed":  # Each signer may add a layer.
        content = signed_content(content)
    inner = Source(
        source.name.removesuffix(".p7m"), content, None, source.options, source.allowance
    )
    is_mail = source.name.lower() == "smime.p7m"
    yield from run_reader(module if is_mail else format_of(inner.name, content), "read", inner)


def signed_content(data: bytes) -> bytes:
    """What was signed. The signature is not checked."""
    info = ContentInfo.load(data)
    if info["content_type"].native != "signed_data":
        raise encrypted()
    content = info["content"]["encap_content_info"]["content"].native
    if not isinstance(content, bytes):
        raise unsupported()  # It is a signature alone, or a list of certificates.
    return content
