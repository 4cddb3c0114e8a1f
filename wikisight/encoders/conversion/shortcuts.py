"""Smaller and quicker stand-ins for parts of a model, put in before it is exported.

SigLIP's towers end by reading one token, so their last steps can leave out the work on the others.
"""

from functools import reduce
from typing import Any

import torch


def rounded_words(model: Any) -> torch.nn.Module:
    return _RoundedWords(model.text_model.embeddings.token_embedding.weight.detach())


def take_shortcuts(model: Any, name: str, runtime: str, words: torch.nn.Module | None) -> None:
    """For the tower `image`, or `text` with its `words`; the other goes. None changes a vector as much as int8 does."""
    tower, siglip = model.text_model if name == "text" else model.vision_model, model.config.model_type == "siglip"
    delattr(model, "vision_model" if name == "text" else "text_model")
    # Only OpenVINO joins a chain of small operations into one pass.
    if runtime == "openvino" and tower.config.hidden_act in ("gelu", "gelu_pytorch_tanh"):
        for layer in tower.encoder.layers:
            layer.mlp.activation_fn = _PolynomialGelu(layer.mlp.activation_fn)
    if name == "text":
        tower.embeddings.token_embedding = words
        if siglip:
            tower.encoder.layers[-1] = _LastTokenOnly(tower.encoder.layers[-1])
    elif siglip:
        tower.head.attention = _FixedQueryAttention(tower.head.attention, tower.head.probe)


class _RoundedWords(torch.nn.Module):
    """The word table, which is most of a text tower, in int8. Levelling its channels first halves the error."""

    def __init__(self, table: Any) -> None:
        super().__init__()
        self.channel_scale = (table.norm(dim=0) / len(table) ** 0.5).clamp(min=1e-6)
        self.word_scale = torch.empty(len(table), 1)
        self.register_buffer("words", words := torch.empty(table.shape, dtype=torch.int8))
        for rows, scale, rounded in zip(*(each.split(4096) for each in (table, self.word_scale, words)), strict=True):
            levelled = rows / self.channel_scale
            scale[:] = levelled.norm(torch.inf, dim=1, keepdim=True).clamp(min=1e-12) / 127
            rounded[:] = levelled.div_(scale).round_()

    def forward(self, tokens: Any) -> Any:
        return self.get_buffer("words")[tokens].float() * self.word_scale[tokens] * self.channel_scale


class _PolynomialGelu(torch.nn.Module):
    """Within 0.001 of the real one, at half its cost. GELU(x) is x times a gate, which less a half is odd."""

    _SHUT, _TERMS = 3.75, 6

    def __init__(self, gelu: Any) -> None:
        super().__init__()
        x = torch.linspace(0.01, self._SHUT, 1000, dtype=torch.float64)[:, None]
        gate, weights = gelu(x) / x, x.clone()
        gate[-1], weights[-1] = 1, 1e5  # Any leak at the end would grow with x beyond it.
        powers = x ** torch.arange(2 * self._TERMS - 1, 0, -2)
        self.terms = torch.linalg.lstsq(powers * weights, (gate - 0.5) * weights, driver="gels").solution[:, 0].tolist()

    def forward(self, x: Any) -> Any:
        clamped = x.clamp(-self._SHUT, self._SHUT)
        square = clamped * clamped
        return x * (clamped * reduce(lambda total, term: total * square + term, self.terms) + 0.5)


class _LastTokenOnly(torch.nn.Module):
    def __init__(self, layer: Any) -> None:
        super().__init__()
        self.layer = layer

    def forward(self, tokens: Any, *_mask: Any, **_options: Any) -> Any:
        attention, normed = self.layer.self_attn, self.layer.layer_norm1(tokens)
        query, keys, values = (
            each.unflatten(-1, (attention.num_heads, attention.head_dim)).transpose(1, 2)
            for each in (attention.q_proj(normed[:, -1:]), attention.k_proj(normed), attention.v_proj(normed))
        )
        weights = (query @ keys.transpose(2, 3) * attention.scale).softmax(-1)
        last = tokens[:, -1:] + attention.out_proj((weights @ values).transpose(1, 2).flatten(2))
        return last + self.layer.mlp(self.layer.layer_norm2(last))


class _FixedQueryAttention(torch.nn.Module):
    """The keys' projection is folded into the query, and the values' comes after the averaging, not before."""

    def __init__(self, attention: Any, probe: Any) -> None:
        super().__init__()
        heads, width = attention.num_heads, attention.head_dim
        to_query, to_keys, to_values = attention.in_proj_weight.detach().unflatten(0, (3, heads, width))
        query_bias, _, value_bias = attention.in_proj_bias.detach().unflatten(0, (3, heads, width))
        query = (to_query @ probe.detach().flatten() + query_bias) / width**0.5
        self.queries = torch.einsum("hw,hwd->hd", query, to_keys)
        self.to_values, self.value_bias = to_values.transpose(1, 2).contiguous(), value_bias.flatten()
        self.out_proj = attention.out_proj

    def forward(self, _probe: Any, tokens: Any, _values: Any) -> tuple[Any]:
        averages = (tokens @ self.queries.T).transpose(1, 2).softmax(-1) @ tokens
        return (self.out_proj((averages[:, :, None] @ self.to_values).flatten(1)[:, None] + self.value_bias),)
