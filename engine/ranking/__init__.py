"""City -> Ranking: which places are worth a visit."""

from engine.ranking.methods import rank_places
from engine.ranking.model import Ranking
from engine.ranking.table import ranked_places

__all__ = ["Ranking", "rank_places", "ranked_places"]
