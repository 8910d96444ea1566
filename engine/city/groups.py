"""Groups of friends, by speaker-listener label propagation (SLPA; Xie, Szymanski and Liu 2011)."""

import numpy as np
from scipy import sparse

from engine.arrays import Floats, Ints
from engine.city.model import City
from engine.compiled import compiled


def friend_groups(city: City, rounds: int, seed: int) -> Ints:
    """The group of each user, numbered from 0. A user without friends is a group of one.

    SLPA's groups overlap; each user goes to the one whose label they remember most often.
    """
    labels = np.arange(len(city.users))
    if not city.friends.empty:
        import networkx as nx  # slow to import, and not needed without friends

        graph: nx.Graph[int] = nx.Graph(city.friends[["user", "friend"]].to_numpy().tolist())
        members = np.array(sorted(graph))
        links = nx.to_scipy_sparse_array(graph, members.tolist(), weight=None, format="csr")
        labels[members] = members[_strongest_labels(links, rounds, seed)]
    return np.unique(labels, return_inverse=True)[1]


def friends_in_groups(city: City, groups: Ints) -> sparse.csr_array:
    """The friendships within a group: 1 or 0, symmetric, shape (users, users)."""
    links = city.friendships.tocoo()
    inside = groups[links.row] == groups[links.col]
    return sparse.csr_array(
        (links.data[inside], (links.row[inside], links.col[inside])), shape=links.shape
    )


def _strongest_labels(links: sparse.csr_array, rounds: int, seed: int) -> Ints:
    random = np.random.default_rng(seed)
    people = links.shape[0]
    starts, friends = links.indptr.astype(np.int64), links.indices.astype(np.int64)
    memory = np.repeat(np.arange(people), rounds + 1).reshape(people, -1)
    for heard in range(1, rounds + 1):
        spoken = random.integers(heard, size=len(friends))
        memory[:, heard] = _commonest(memory[friends, spoken], starts, random.random(people))
    rows = np.arange(people + 1) * (rounds + 1)
    return _commonest(memory.ravel(), rows, random.random(people))


@compiled
def _commonest(labels: Ints, starts: Ints, luck: Floats) -> Ints:
    """The commonest label in each person's slice. The label with more luck wins a tie."""
    tally = np.zeros(len(luck))
    winners = np.empty(len(luck), dtype=np.int64)
    for person in range(len(luck)):
        heard = labels[starts[person] : starts[person + 1]]
        best = heard[0]
        for label in heard:
            tally[label] += 1
            if tally[label] + luck[label] > tally[best] + luck[best]:
                best = label
        winners[person] = best
        for label in heard:
            tally[label] = 0
    return winners
