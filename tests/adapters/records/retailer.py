"""A retailer's own copy of the retail book's samples."""

import json
import shutil
from pathlib import Path

from policy import load_book

RETAIL = load_book("retail")
STEMS = ("records", "accounts", "products", "variants")
DATA = {stem: json.loads((RETAIL.folder / f"{stem}.json").read_text()) for stem in STEMS}
MAYA = DATA["accounts"][0]
LAMPS = [each for each in DATA["variants"] if each["product"] == "lamp"]


def own_data():
    Path("data").mkdir()
    for stem in STEMS:
        shutil.copyfile(RETAIL.folder / f"{stem}.json", f"data/{stem}.json")
    return Path("data")
