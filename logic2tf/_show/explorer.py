"""The explorer's widgets."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from logic2tf._errors import InputError


def explorer(
    start: Mapping[str, Any], masks: Sequence[str], render: Callable[[str, str, str, str, bool], str]
) -> Any:
    """Boxes for a formula, a word and the options, above the HTML that `render` makes of them."""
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
    word = box(widgets.Text, "word", "38%", placeholder="abba, or {p,q}{}{p}")
    alphabet = box(widgets.Text, "alphabet", "26%", placeholder="empty for propositions")
    mask = box(widgets.Dropdown, "mask", "19%", options=masks)
    optimise = box(widgets.Checkbox, "optimise", "14%", indent=False)
    output = widgets.HTML()

    def refresh(change: object = None) -> None:
        output.value = render(formula.value, word.value, alphabet.value, mask.value, optimise.value)

    for control in (formula, word, alphabet, mask, optimise):
        control.observe(refresh, names="value")
    refresh()

    class Explorer(widgets.VBox):  # type: ignore[misc]
        def _repr_mimebundle_(self, **settings: Any) -> dict[str, Any]:
            # Where no kernel runs, as in a saved notebook, the picture stands in for the widget.
            still = {"text/plain": f"<explorer of {formula.value!r}>", "text/html": output.value}
            return dict(super()._repr_mimebundle_(**settings)) | still

    whole = Explorer([formula, widgets.HBox([word, alphabet, mask, optimise]), output])
    whole.formula, whole.word, whole.output = formula, word, output
    whole.alphabet, whole.mask, whole.optimise = alphabet, mask, optimise
    return whole
