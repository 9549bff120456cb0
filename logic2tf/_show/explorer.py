"""The explorer's widgets."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from logic2tf._base.errors import InputError


def explorer(
    start: Mapping[str, str], masks: Sequence[str], render: Callable[[str, str, str, str], str]
) -> Any:
    """Boxes for a formula, a word, an alphabet and a mask, above the HTML that `render` makes of them."""
    try:
        import ipywidgets as widgets
    except ImportError:
        raise InputError(
            "the explorer needs ipywidgets; in your clone of logic2tf, run: pip install '.[notebook]'"
        ) from None

    def box(kind: Any, name: str, width: str, **settings: Any) -> Any:
        layout, style = widgets.Layout(width=width), {"description_width": "64px"}
        return kind(value=start[name], description=name, layout=layout, style=style, **settings)

    rows = min(start["formula"].count("\n") + 1, 8)
    formula = box(widgets.Textarea, "formula", "98%", rows=rows, placeholder="G(a -> F b)")
    word = box(widgets.Text, "word", "46%", placeholder="abba, or {p,q}{}{p}")
    alphabet = box(widgets.Text, "alphabet", "29%", placeholder="empty for propositions")
    mask = box(widgets.Dropdown, "mask", "22%", options=masks)
    output = widgets.HTML()

    def refresh(change: object = None) -> None:
        output.value = render(formula.value, word.value, alphabet.value, mask.value)

    for control in (formula, word, alphabet, mask):
        control.observe(refresh, names="value")
    refresh()
    whole = widgets.VBox([formula, widgets.HBox([word, alphabet, mask]), output])
    whole.formula, whole.word, whole.alphabet, whole.mask, whole.output = (
        formula,
        word,
        alphabet,
        mask,
        output,
    )
    return whole
