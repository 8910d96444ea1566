"""Settings for ranking places."""

from typing import Literal, get_args

from engine.settings.declare import Group, setting

RankingMethod = Literal["sipf-plus", "sipf", "voting", "hits", "regular-em", "visitors"]
RANKING_METHODS: tuple[RankingMethod, ...] = get_args(RankingMethod)


class RankingSettings(Group):
    """Ranking"""

    method: RankingMethod = setting(
        "sipf-plus",
        "Ranking method",
        "sipf is the published method and sipf-plus improves on it. The others are baselines.",
    )
    max_iterations: int = setting(
        200,
        "Most EM iterations",
        "The fit stops here even if it has not converged.",
        low=1,
        high=2000,
        unit="iterations",
    )
    tolerance: float = setting(
        1e-4,
        "EM tolerance",
        "The fit has converged when no place's probability moves by more than this.",
        low=1e-10,
        high=0.5,
    )
    interesting_share: float | None = setting(
        None,
        "Prior share of interesting places",
        "For sipf-plus, among places of unknown kind. For sipf and regular-em, where EM starts.",
        low=0.01,
        high=0.99,
    )
    group_rounds: int = setting(
        20,
        "Friend-group rounds",
        "How often SLPA passes labels between friends. More rounds give steadier groups.",
        low=1,
        high=200,
        unit="rounds",
    )
