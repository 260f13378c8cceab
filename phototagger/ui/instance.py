"""One window for each catalogue. A second launch hands its folders to the first, and ends."""

import hashlib
import json
import os
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QThread, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from phototagger.common.errors import UserError
from phototagger.common.places import Places
from phototagger.ui.text import tr

_PATIENCE_TENTHS = 100


class Instance(QObject):
    launched_again = Signal(list)  # with its folders

    def __init__(self, places: Places) -> None:
        super().__init__()
        self._name = f"phototagger-{hashlib.sha256(os.fsencode(places.data)).hexdigest()[:16]}"
        self._lock = QLockFile(str(places.data / "window.lock"))
        self._lock.setStaleLockTime(0)
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._listen)

    def claim(self, folders: list[Path]) -> bool:
        """False if another window has taken the folders. That one may be only just starting, or ending."""
        for _ in range(_PATIENCE_TENTHS):
            if self._lock.tryLock(0) or self._lock.error() != QLockFile.LockError.LockFailedError:
                QLocalServer.removeServer(self._name)
                self._server.listen(self._name)
                return True
            socket = QLocalSocket()
            socket.connectToServer(self._name)
            if socket.waitForConnected(1000):
                socket.write(json.dumps([str(folder.absolute()) for folder in folders]).encode() + b"\n")
                socket.waitForBytesWritten(1000)
                return False
            QThread.msleep(100)
        raise UserError(tr("Photo Tagger is already open on this catalogue, but does not answer."))

    def stop_listening(self) -> None:
        self._server.close()

    def release(self) -> None:
        self._lock.unlock()

    def _listen(self) -> None:
        socket = self._server.nextPendingConnection()

        def read() -> None:
            if socket.canReadLine():
                self.launched_again.emit([Path(folder) for folder in json.loads(bytes(socket.readLine().data()))])
                socket.deleteLater()

        socket.readyRead.connect(read)
        read()
