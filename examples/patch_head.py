"""Patch an attention head in TransformerLens, and compare the result with what the circuit map predicts.

Needs: pip install safetensors transformer_lens
"""

import tempfile

from transformer_lens.model_bridge import TransformerBridge

import logic2tf as lt

# There has been a c, and the latest letter other than c is an a.
PROGRAM = """
alphabet a b c
seen_c(i) := rightmost [j<=i, Q_c(j)] 1 : 0
latest_is_a(i) := rightmost [j<=i, !Q_c(j)] Q_a(j) : 0
result(i) := seen_c(i) & latest_is_a(i)
"""
WORD, DONOR = "acbcc", "bcacc"  # rejected, and accepted

with tempfile.TemporaryDirectory() as folder:
    circuit = lt.export(PROGRAM, folder, format="gpt2", max_length=16)
    model = TransformerBridge.boot_transformers(folder, device="cpu")

FINAL = f"blocks.{circuit['model']['layers'] - 1}.hook_resid_post"
_, donated = model.run_with_cache(DONOR)


def verdict(accepted):
    return "accept" if accepted else "reject"


def answer(word):
    """TransformerLens drops the classifier, so read the output line's coordinate."""
    _, cache = model.run_with_cache(word)
    return cache[FINAL][0, -1, circuit["lines"][circuit["output"]]["coordinate"]].item() > 0.5


def patched_answer(head):
    hook_name = f"blocks.{head['layer']}.attn.hook_z"

    def patch(z, hook):
        z[:, :, head["head"]] = donated[hook_name][:, :, head["head"]]
        return z

    with model.hooks(fwd_hooks=[(hook_name, patch)]):
        return answer(WORD)


def predicted_answer(head):
    """The lines that the head serves take the donor's values, and the program does the rest."""
    program = lt.parse(PROGRAM)
    values = {
        name: program.trace(DONOR if name in head["lines"] else WORD)[name][-1] for name in program.names
    }
    return values["seen_c"] and values["latest_is_a"]


print(f"unpatched: {verdict(answer(WORD))} {WORD}, {verdict(answer(DONOR))} {DONOR}")
for line in ("latest_is_a", "seen_c"):
    name = circuit["lines"][line]["heads"][-1]
    predicted, found = predicted_answer(circuit["heads"][name]), patched_answer(circuit["heads"][name])
    print(
        f"patching {name} ({line}): the map predicts {verdict(predicted)}, the model gives {verdict(found)}"
    )
    assert predicted == found
