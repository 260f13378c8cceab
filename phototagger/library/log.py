"""The log file."""

import logging
from logging.handlers import RotatingFileHandler

from phototagger.common.places import Places


def start_log(places: Places) -> logging.Logger:
    places.data.mkdir(mode=0o700, parents=True, exist_ok=True)
    places.log.touch(mode=0o600)
    handler = RotatingFileHandler(
        places.log, maxBytes=10**6, backupCount=1, encoding="utf-8", errors="backslashreplace"
    )
    logging.basicConfig(
        handlers=[handler], level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s", force=True
    )
    return logging.getLogger("phototagger")
