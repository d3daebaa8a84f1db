"""All that WeasyPrint may read: the request's files and `data:` addresses."""

import mimetypes
import ssl
from typing import Any
from urllib.parse import unquote
from urllib.request import DataHandler, Request

from polycop.engines.weasyprint.compat import URLFetcher, URLFetcherResponse

#: The same wherever the course is, as addresses end up in the PDF's bytes. It is never contacted.
BASE = "https://polycop.invalid/"


class Fetcher(URLFetcher):  # type: ignore[misc]
    """Serves a document's files from memory. WeasyPrint logs each failure, with its address."""

    def __init__(self, files: dict[str, bytes]) -> None:
        # Nothing is fetched from the network, and the default context would load every certificate.
        super().__init__(ssl_context=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
        self._files = {unquote(BASE + address): content for address, content in files.items()}

    def fetch(self, url: str, headers: object = None) -> Any:
        if url.startswith("data:"):
            response = DataHandler().data_open(Request(url))
            return URLFetcherResponse(url, response.read(), response.headers)
        if unquote(url) not in self._files:
            raise FileNotFoundError("a PDF can only use the course's own files")
        suffix = "." + url.rpartition(".")[2].lower()
        kind = mimetypes.types_map.get(suffix, "application/octet-stream")
        return URLFetcherResponse(url, self._files[unquote(url)], {"Content-Type": kind})
