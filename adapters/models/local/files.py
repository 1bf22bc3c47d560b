"""Where the embedding model's files are: in a folder, in the hub's cache, or still to be fetched."""

import os
import sys
from pathlib import Path

import structlog

NAMES = ("onnx/model_quantized.onnx", "tokenizer.json")

log = structlog.get_logger()


def model_files(model: str) -> list[str]:
    """The path of each of `NAMES`. Raises `OSError` with the cause."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        if missing := [name for name in NAMES if not (folder / name).is_file()]:
            raise OSError(f"that folder lacks {' and '.join(missing)}")
        return [str(folder / name) for name in NAMES]
    if folder.exists() or folder.is_absolute() or model.startswith("."):
        raise OSError(f"that is not a folder; name the one that holds {' and '.join(NAMES)}")
    return _from_hub(model)


def _from_hub(model: str) -> list[str]:
    """A copy in the hub's cache is used with no request to the hub."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache

    try:
        cached = [path for name in NAMES if isinstance(path := try_to_load_from_cache(model, name), str)]
        if len(cached) == len(NAMES):
            return cached
        # This fails at once with no network, where a download tries again in silence for 25 seconds.
        size = get_hf_file_metadata(hf_hub_url(model, NAMES[0])).size or 0
        _announce(model, round(size / 1e6))
        return [hf_hub_download(model, name) for name in NAMES]
    except Exception as error:
        # The hub's errors share no kind, and their messages can quote a proxy's or a signed URL.
        cause = getattr(error, "strerror", None) or type(error).__name__
        raise OSError(f"that is no folder, and fetching it from Hugging Face failed ({cause})") from None


def _announce(model: str, megabytes: int) -> None:
    """At a terminal, the hub's own progress bar follows."""
    if sys.stderr.isatty():
        print(f"Fetching the local reader's model, once: {model}, {megabytes} MB.", file=sys.stderr)
    else:
        log.warning("fetching the local reader's model, once", model=model, megabytes=megabytes)
