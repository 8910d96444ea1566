"""sstrec-plus: SSTREC's score and other signals, weighed by a softmax over places."""

from engine.next_stop.blend.examples import held_out_examples
from engine.next_stop.blend.learning import learn_weights
from engine.next_stop.blend.scorer import Blend, fit_blend

__all__ = ["Blend", "fit_blend", "held_out_examples", "learn_weights"]
