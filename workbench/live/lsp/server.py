"""The language server's requests and notifications."""

from __future__ import annotations

from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from ... import __version__
from ..service import Service


def serve(timeout: float) -> int:
    server, service = LanguageServer("workbench", __version__), Service(timeout)

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def check(params: types.DidOpenTextDocumentParams) -> None:
        document = server.workspace.get_text_document(params.text_document.uri)
        snapshot = service.check(Path(document.path), document.source, lambda _: None)
        found = [
            types.Diagnostic(types.Range(types.Position(line - 1, 0), types.Position(line, 0)), mark.message)
            for line, mark in snapshot.marks.items()
            if mark.kind not in ("holds", "cited", "waiting")
        ]
        server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(document.uri, found))

    server.start_io()
    return 0
