"""A seed gives the bytes that it gave in release 0.1. The digests come from that release, and never change."""

from hashlib import sha256

import pytest

from tests.support import corpus

DIGESTS = {
    "d3d31a2a42": ["examples/dyck_1_2.fo", "--length", 14, "--labels"],
    "2d334507e3": ["examples/dyck_2_2.re", "--length", 12],
    "3f9d1790f3": ["examples/tomita_6.att", "--length", 9],
    "811c830086": ["examples/palindromes.urasp", "--length", 5],
    "7210f122dc": ["F a", "--alphabet", "abc", "--length", 40],
    "4e3f677711": ["G(p -> F q) & G(r -> X s) & F t", "--props", "p,q,r,s,t,u", "--length", 8],
    "7bb549c4a8": ["G(a -> X b | X X b | X X X b)", "--alphabet", "abc", "--length", 11],
    "292145c2db": ["G(a -> early)", "--alphabet", "ab", "--predicate", "early := 2*i < n", "--length", 10, "--labels"],
    "99e5249811": ["c S[<=] a", "--alphabet", "abc", "--at", "every", "--length", 7, "--labels"],
    "5bb7e242ec": ["re:(ab)+", "--length", 5],
}  # fmt: skip


@pytest.mark.parametrize("digest", DIGESTS)
def test_a_seed_gives_the_released_data(cli, monkeypatch, digest):
    monkeypatch.chdir(corpus.ROOT)
    out = cli("sample", *DIGESTS[digest], "--count", 9, "--seed", 3).out
    assert sha256(out.encode()).hexdigest()[:10] == digest
