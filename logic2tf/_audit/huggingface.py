"""A Hugging Face folder as a black box. Only stock architectures and safetensors are loaded, so no code in it runs."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from logic2tf._audit.blackbox import (
    BlackBox,
    Ids,
    Interface,
    Scores,
    class_margin,
    label_scores,
    one_line,
    prefix_scores,
)
from logic2tf._errors import Error, InputError, note, shorten
from logic2tf._extras import require
from logic2tf._files import read_source
from logic2tf._words.codes import code_names
from logic2tf._words.vocabulary import Vocabulary, quote

_PURPOSE = "reading a Hugging Face folder"
_TOKENIZER_FILES = ("tokenizer.json", "tokenizer_config.json", "vocab.json", "vocab.txt")
_YES_LABELS = ("accept", "accepted", "true", "yes", "positive", "1")
_LOGITS_AT_ONCE = 2**23


class _Tokens(NamedTuple):
    """How a word is put to the model."""

    ids: Ids
    """Of each code."""
    before: list[int]
    after: list[int]
    end: int | None
    """The token that ends a text."""


class _Loaded(NamedTuple):
    name: str
    config: Any
    tokens: _Tokens
    logits: Callable[[Ids], Scores]
    """From codes, with rows for the special tokens too."""

    def margin(self, ids: Ids) -> Scores:
        labels = self.config.id2label
        if hasattr(self.config, "logic2tf") and "accept" not in labels.values():
            scores = label_scores([labels[number] for number in sorted(labels)], self.name)
            return np.asarray(scores[self.logits(ids).argmax(axis=-1)])
        named = [number for number, label in labels.items() if str(label).lower() in _YES_LABELS]
        if len(labels) > 2 and not named:
            raise InputError(
                f"{self.name} has {len(labels)} labels; it needs one or two, or one named 'accept'"
            )
        return class_margin(self.logits(ids), named[0] if named else 1)


Head = tuple[str, Callable[[Ids], Scores]]
"""A task, and the function that gives its scores."""


def _sequence_classifier(model: _Loaded, interface: Interface) -> Head:
    interface.refuse_next_options()
    if interface.task not in (None, "word"):
        raise InputError(
            f"{model.name} is a sequence classifier, with one score for each word; give --task word"
        )
    return "word", model.margin


def _token_classifier(model: _Loaded, interface: Interface) -> Head:
    interface.refuse_next_options()
    if interface.task == "next":
        raise InputError(f"{model.name} is a token classifier, not a language model; give --task prefix")
    # An export that looks both ways says at which end its answer is. Its other positions are no prefixes.
    at = getattr(model.config, "logic2tf", {}).get("at") if model.config.model_type != "gpt2" else None
    start = len(model.tokens.before)
    if interface.task == "word" or (interface.task is None and at in ("first", "last")):
        return "word", lambda ids: model.margin(ids)[:, start + (0 if at == "first" else ids.shape[1] - 1)]
    return "prefix", lambda ids: model.margin(ids)[:, start : start + ids.shape[1]]


def _language_model(model: _Loaded, interface: Interface) -> Head:
    tokens, above_threshold = model.tokens, interface.next_scores("softmax")
    if tokens.end is None:
        raise InputError(
            f"{model.name} has no token for the end of a word; set eos_token_id in its config.json"
        )
    columns, start = [*tokens.ids, tokens.end], max(0, len(tokens.before) - 1)

    def following(ids: Ids) -> Scores:
        return above_threshold(model.logits(ids)[:, start : len(tokens.before) + ids.shape[1]])[..., columns]

    def prefixes(ids: Ids) -> Scores:
        return prefix_scores(following(ids), ids)

    task = interface.task or "next"
    return task, {"next": following, "prefix": prefixes, "word": lambda ids: prefixes(ids)[:, -1]}[task]


_HEADS = {
    "ForSequenceClassification": ("AutoModelForSequenceClassification", _sequence_classifier),
    "ForTokenClassification": ("AutoModelForTokenClassification", _token_classifier),
    "ForCausalLM": ("AutoModelForCausalLM", _language_model),
    "LMHeadModel": ("AutoModelForCausalLM", _language_model),
}
"""By the end of an architecture's name: the class that loads it, and how its logits are read."""


def _by_tokenizer(tokenizer: Any, vocabulary: Vocabulary, name: str) -> _Tokens:
    def unordered(token: str) -> object:
        return token if vocabulary.letters else (token[:1], frozenset(token[1:-1].split(",")), token[-1:])

    known = {unordered(token): number for token, number in tokenizer.get_vocab().items()}
    ids: list[int] = []
    for letter in code_names(vocabulary, _PURPOSE):
        found = [known[key] for key in map(unordered, (letter, quote(letter))) if key in known][:1]
        found = found or tokenizer.encode(letter, add_special_tokens=False)
        if len(found) != 1 or found[0] in (tokenizer.unk_token_id, *ids):
            listed = " ".join(sorted(tokenizer.get_vocab(), key=tokenizer.get_vocab().get))
            hint = "" if vocabulary.letters else "\nif the tokens are letters, say so with --alphabet"
            raise InputError(
                f"the tokenizer of {name} has no token of its own for '{letter}', which {vocabulary} can give; "
                f"its tokens are {shorten(listed, 100)}{hint}"
            )
        ids += found
    # What the tokenizer puts around one letter, it puts around any word.
    framed = tokenizer(tokenizer.convert_ids_to_tokens(ids[0]), return_special_tokens_mask=True)
    added, around = framed["special_tokens_mask"], framed["input_ids"]
    before, after = around[: added.index(0)], around[len(added) - added[::-1].index(0) :]
    return _Tokens(np.array(ids), before, after, tokenizer.eos_token_id)


def _by_index(config: Any, vocabulary: Vocabulary, name: str) -> _Tokens:
    letters = len(code_names(vocabulary, _PURPOSE))
    # A configuration keeps its class's defaults unless they were set, and those may be letters or out of range.
    spare = range(letters, config.vocab_size)
    start, end = (getattr(config, f"{token}_token_id", None) for token in ("bos", "eos"))
    if getattr(config, "logic2tf", None) and start not in spare:
        raise InputError(f"{name} has {start} letters, too few for {vocabulary}")
    before: list[Any] = [start] if start in spare else []
    first = f"id {start} (bos_token_id) goes first" if before else "no token goes first"
    note(f"{name} has no tokenizer, so letter k of {vocabulary} has id k, and {first}")
    return _Tokens(np.arange(letters), before, [], end if end in spare else None)


def _settings(folder: Path) -> dict[str, Any]:
    if not (folder / "config.json").is_file():
        raise InputError(
            f"{folder} has no config.json, so it is no Hugging Face model; save_pretrained writes one"
        )
    source = read_source(folder / "config.json", tidied=False)
    try:
        settings = json.loads(source.text)
    except json.JSONDecodeError as error:
        raise source.error(f"this is not valid JSON: {error.msg}", error.pos) from None
    if not isinstance(settings, dict) or "model_type" not in settings:
        raise InputError(f"{source.name} has no model_type")
    if settings.keys() & {"auto_map", "quantization_config"} or (folder / "adapter_config.json").exists():
        raise InputError(
            f"{folder} asks for code of its own, a quantiser or an adapter, and no code is run for a folder; "
            "load the model yourself, and pass a function to lt.audit"
        )
    if not any(folder.glob("*.safetensors")):
        raise InputError(
            f"{folder} has no .safetensors file, and pickled weights are never loaded since they can run code; "
            "save the model again with save_pretrained"
        )
    # A setting that chooses an implementation can name code to download.
    return {key: value for key, value in settings.items() if "_implementation" not in key}


@contextmanager
def _loading(transformers: Any, folder: Path) -> Iterator[None]:
    """Keep the library's reports off the terminal, and turn its failures into one error."""
    logging = transformers.logging
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except (Error, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"cannot load {folder}: {one_line(error)}") from error
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


def load_folder(folder: Path, interface: Interface) -> BlackBox:
    settings, name, vocabulary = _settings(folder), str(folder), interface.vocabulary
    listed = settings.get("architectures")
    architecture = str(listed[0]) if listed and isinstance(listed, list) else "not named in config.json"
    ending = next((ending for ending in _HEADS if architecture.endswith(ending)), None)
    if ending is None:
        raise InputError(
            f"the architecture of {name} is {architecture}, "
            "but a token classifier, a sequence classifier or a causal language model is needed"
        )
    loader, head = _HEADS[ending]
    transformers, torch = require("transformers", _PURPOSE), require("torch", _PURPOSE)
    with _loading(transformers, folder):
        safely = {"local_files_only": True, "trust_remote_code": False}
        config = transformers.AutoConfig.for_model(**settings)
        if any((folder / file).exists() for file in _TOKENIZER_FILES):
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder, config=config, **safely)
            tokens = _by_tokenizer(tokenizer, vocabulary, name)
        else:
            tokens = _by_index(config, vocabulary, name)
        model, report = getattr(transformers, loader).from_pretrained(
            folder, config=config, use_safetensors=True, output_loading_info=True, **safely
        )
        size = model.get_input_embeddings().num_embeddings
    if missing := sorted(report["missing_keys"]):
        raise InputError(f"{name} lacks weights that {architecture} needs: {shorten(', '.join(missing))}")
    if tokens.ids.max() >= size:
        raise InputError(f"{name} has embeddings for {size} tokens, too few for {vocabulary}")
    if getattr(model.config, "pad_token_id", None) is None:
        model.config.pad_token_id = -1  # no word is padded, but a sequence classifier insists on knowing

    def logits(ids: Ids) -> Scores:
        before, after = (
            np.tile(np.array(side, np.int64), (len(ids), 1)) for side in (tokens.before, tokens.after)
        )
        given = torch.from_numpy(np.hstack([before, tokens.ids[ids], after]))
        with torch.inference_mode():
            return np.asarray(model(input_ids=given, attention_mask=torch.ones_like(given)).logits.double())

    task, call = head(_Loaded(name, config, tokens, logits), interface)
    context = getattr(config, "max_position_embeddings", None)
    return BlackBox(
        name, vocabulary, task, call,
        longest=context - len(tokens.before) - len(tokens.after) if context and context > 0 else None,
        positions_at_once=min(BlackBox.positions_at_once, _LOGITS_AT_ONCE // size),
        scores_empty_prefix=task == "next" and bool(tokens.before),
    )  # fmt: skip
