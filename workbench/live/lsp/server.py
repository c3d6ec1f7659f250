"""The language server's requests and notifications."""

from __future__ import annotations

import asyncio
import gc
import os
import re
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from operator import attrgetter
from typing import Any
from uuid import uuid4

from lsprotocol import types
from lsprotocol.types import CompletionItemKind as ItemKind
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from ... import __version__
from ...runtime.pool import valid_limit
from ...runtime.serving import describe_fault
from ..fixes import fixes_for
from ..names import Kind, Name, completions, name_at
from ..service import Service
from ..snapshots import Snapshot
from .buffers import Buffer, path_of
from .checks import Checks
from .diagnostics import diagnostics
from .hovers import name_text, state_text, verbatim

_ITEM_KINDS: dict[Kind, ItemKind] = {
    "step": ItemKind.Field,
    "claim": ItemKind.Reference,
    "rule": ItemKind.Method,
    "theorem": ItemKind.Reference,
    "chapter": ItemKind.Module,
    "keyword": ItemKind.Keyword,
    "function": ItemKind.Function,
    "variable": ItemKind.Variable,
}
_ANSWER_SECONDS = 1


def serve(timeout: float) -> int:
    """Returns the exit status that the protocol asks for."""
    valid_limit(timeout)
    gc.set_threshold(10_000, 10, 10)  # a short command leaves its garbage lying; this one runs for days
    # Whatever else is printed goes to standard error.
    output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python would first wait for a line of input
    session = _Session(Service(timeout))
    try:
        session.server.start_io(stdout=output)
    finally:
        session.checks.close()
    return 0 if session.was_shut_down else 1


class _Session:
    def __init__(self, service: Service) -> None:
        # Whole texts are sent, since pygls takes more characters for line breaks than editors do.
        self.server = LanguageServer("workbench", __version__, types.TextDocumentSyncKind.Full)
        self.service, self.checks = service, Checks(service, self._tell, self._busy)
        self.buffers: dict[str, Buffer] = {}
        self.was_shut_down = False
        self._serve(types.TEXT_DOCUMENT_DID_OPEN, self._opened)
        self._serve(types.TEXT_DOCUMENT_DID_CHANGE, self._changed)
        self._serve(types.TEXT_DOCUMENT_DID_SAVE, self._saved)
        self._serve(types.TEXT_DOCUMENT_DID_CLOSE, self._closed)
        self._serve(types.TEXT_DOCUMENT_HOVER, self._hover)
        self._serve(types.TEXT_DOCUMENT_COMPLETION, self._complete, types.CompletionOptions())
        self._serve(types.TEXT_DOCUMENT_DEFINITION, self._definition)
        self._serve(
            types.TEXT_DOCUMENT_CODE_ACTION,
            self._actions,
            types.CodeActionOptions([types.CodeActionKind.QuickFix]),
        )
        self._serve(types.SHUTDOWN, self._shut_down)

    def _serve(self, method: str, handler: Any, options: object = None) -> None:
        # pygls sets attributes on a handler, which a bound method does not allow.
        self.server.feature(method, options)(lambda params: handler(params))

    def _client(self, capability: str) -> Any:
        with suppress(AttributeError):
            return attrgetter(capability)(self.server.client_capabilities)
        return None

    def _opened(self, params: types.DidOpenTextDocumentParams) -> None:
        item, codec = params.text_document, self.server.workspace.position_codec
        self._hold(Buffer(item.uri, path_of(item.uri, item.language_id), item.version, item.text, codec))

    def _changed(self, params: types.DidChangeTextDocumentParams) -> None:
        if (buffer := self.buffers.get(params.text_document.uri)) and params.content_changes:
            self._hold(buffer.changed(params.text_document.version, params.content_changes[-1].text), True)

    def _saved(self, params: types.DidSaveTextDocumentParams) -> None:
        if saved := self.buffers.get(params.text_document.uri):
            for buffer in list(self.buffers.values()):
                if buffer is not saved and buffer.depends_on(saved.path):
                    self._hold(replace(buffer, snapshot=None))

    def _closed(self, params: types.DidCloseTextDocumentParams) -> None:
        uri = params.text_document.uri
        self.buffers.pop(uri, None)
        self.checks.drop(uri)
        self.server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    def _shut_down(self, _: None) -> None:
        self.was_shut_down = True
        self.checks.close()

    def _hold(self, buffer: Buffer, is_edit: bool = False) -> None:
        self.buffers[buffer.uri] = buffer
        self.checks.ask(buffer, is_edit)

    def _tell(self, buffer: Buffer, snapshot: Snapshot) -> None:
        buffer.snapshot, found = snapshot, diagnostics(buffer, snapshot)
        if found != buffer.published:
            buffer.published = found
            params = types.PublishDiagnosticsParams(buffer.uri, found, buffer.version)
            self.server.text_document_publish_diagnostics(params)

    @asynccontextmanager
    async def _busy(self, buffer: Buffer) -> AsyncIterator[None]:
        """Until a check is through, a line without a diagnostic may still be wrong. So the editor is told."""
        token = None
        if self._client("window.work_done_progress"):
            with suppress(JsonRpcException, TimeoutError):
                asked = types.WorkDoneProgressCreateParams(uuid4().hex)
                answer = self.server.window_work_done_progress_create_async(asked)
                await asyncio.wait_for(asyncio.shield(answer), _ANSWER_SECONDS)
                token = asked.token
                self.server.progress(
                    types.ProgressParams(
                        token, types.WorkDoneProgressBegin("Checking", message=buffer.path.name)
                    )
                )
        try:
            yield
        except Exception as fault:
            message = f"{buffer.path.name} could not be checked: {describe_fault(fault)}"
            self.server.window_show_message(types.ShowMessageParams(types.MessageType.Error, message))
        if token is not None:
            self.server.progress(types.ProgressParams(token, types.WorkDoneProgressEnd()))

    def _lines(self, buffer: Buffer) -> Snapshot:
        return buffer.snapshot or self.service.scan(buffer.path, buffer.text)

    def _name(self, buffer: Buffer, position: types.Position) -> Name | None:
        return name_at(self._lines(buffer), self.service.catalogue, *buffer.at(position))

    def _hover(self, params: types.HoverParams) -> types.Hover | None:
        if (buffer := self.buffers.get(params.text_document.uri)) is None:
            return None
        name, text = self._name(buffer, params.position), None
        if name is not None and name.detail and name.kind != "variable":
            text = name_text(name)
        elif buffer.snapshot is not None:
            text = state_text(buffer.snapshot, buffer.at(params.position)[0])
        return (
            types.Hover(verbatim(text, self._client("text_document.hover.content_format"))) if text else None
        )

    def _definition(self, params: types.DefinitionParams) -> types.Location | None:
        buffer = self.buffers.get(params.text_document.uri)
        name = self._name(buffer, params.position) if buffer else None
        return buffer.location(name.place) if buffer and name and name.place else None

    def _complete(self, params: types.CompletionParams) -> list[types.CompletionItem]:
        if (buffer := self.buffers.get(params.text_document.uri)) is None:
            return []
        line, column = buffer.at(params.position)
        begun = re.search(r"[^\W\d][\w']*$", buffer.rows[line - 1][:column])
        span = buffer.range(line, begun.start() if begun else column, column)
        formats = self._client("text_document.completion.completion_item.documentation_format")
        return [
            types.CompletionItem(
                name.text,
                kind=_ITEM_KINDS[name.kind],
                detail=name.kind,
                documentation=verbatim(name.detail, formats) if name.detail else None,
                sort_text=f"{rank:05}",
                text_edit=types.TextEdit(span, name.text),
                additional_text_edits=buffer.edits(name.edits) or None,
            )
            for rank, name in enumerate(
                completions(self._lines(buffer), self.service.catalogue, line, column)
            )
        ]

    def _actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        """A claim's fixes are offered on all its lines."""
        buffer, kind = self.buffers.get(params.text_document.uri), types.CodeActionKind.QuickFix
        if buffer is None or buffer.snapshot is None or kind not in (params.context.only or [kind]):
            return []
        first, last = params.range.start.line + 1, params.range.end.line + 1
        return [
            types.CodeAction(
                fix.title,
                kind,
                [item for item in buffer.published or () if item.range.start.line + 1 == fix.line] or None,
                edit=self._edit(buffer, buffer.edits(fix.edits)),
            )
            for view in buffer.snapshot.claims
            if view.first <= last and first <= view.last
            for fix in fixes_for(buffer.snapshot, view)
        ]

    def _edit(self, buffer: Buffer, edits: list[types.TextEdit]) -> types.WorkspaceEdit:
        """With the version if the editor takes one, so that it refuses the edit once the text changes."""
        if not self._client("workspace.workspace_edit.document_changes"):
            return types.WorkspaceEdit({buffer.uri: edits})
        document = types.OptionalVersionedTextDocumentIdentifier(uri=buffer.uri, version=buffer.version)
        return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, [*edits])])
