"""The task variants leaves valid HGVS alone, and takes a missing prefix from the accession."""

import random

import pytest

import textnorm

ACIDS = "Ala Arg Asn Asp Cys Gln Glu Gly His Ile Leu Lys Met Phe Pro Ser Thr Trp Tyr Val Sec".split()
ACCESSIONS = {
    "g": ["NC_000007.14", "NG_012232.1", "NT_187361.1", "NW_003315950.2", "LRG_199", "NC_000012", "chr7"],
    "m": ["NC_012920.1", "NC_012920", "chrM"],
    "c": ["NM_004006.2", "XM_011545467.1", "ENST00000288602.11", "NM_004333.6(BRAF)", "NG_012232.1(NM_004006.2)"],
    "n": ["NR_003051.3", "XR_001737578.2", "NC_000009.12(NR_003051.3)"],
    "r": ["NM_004006.3", "LRG_199t1"],
    "p": ["NP_004324.2", "XP_011543769.1", "ENSP00000288602.6", "LRG_199p1"],
}
CONTEXTS = ["{}", "Both had {}.", "({})", "{}, and", "with {} 5 times", "in {} T cells", '"{}"', "{} at codon 12"]


class Descriptions(random.Random):
    def pick(self, *choices):
        return self.choice(choices)

    def number(self):
        return str(self.randrange(1, 10 ** self.randint(1, 5)))

    def position(self, prefix):
        if prefix in "gm":
            return self.number()
        offset = self.pick("", "", f"+{self.number()}", f"-{self.number()}", f"-{self.number()}")
        return self.pick("", "", "", "-", "*") + self.number() + offset

    def nucleotides(self, prefix):
        letters = "acgu" if prefix == "r" else "ACGT"
        (old, new), bases = self.sample(letters, 2), "".join(self.choices(letters, k=self.randint(2, 5)))
        a, b, c, d = (self.position(prefix) for _ in range(4))
        span = self.pick(f"{a}_{b}", f"{a}_{b}", f"({a}_{b})_({c}_{d})", f"(?_{a})_({b}_?)", f"({a}_{b})")
        added = self.pick(bases, new, f"N[{self.number()}]", f"{c}_{d}", f"{c}_{d}inv", f"[{bases};{c}_{d}]")
        count = self.pick(self.number(), f"({self.number()}_{self.number()})")
        return self.pick(
            a + self.pick(f"{old}>{new}", "=", f"=/{old}>{new}", f"=//{old}>{new}"),
            a + self.pick("del", "dup", f"del{old}", f"dup{old}", f"delins{bases}", f"del{old}ins{bases}"),
            span + self.pick("del", "dup", "inv", f"del{bases}", f"ins{added}", f"delins{added}", "=/del", "="),
            self.pick(a, span) + self.pick(f"{bases}[{count}]", f"[{count}]", f"{bases}[{count}]{new}[4]"),
        )

    def protein(self, _):
        (old, new, other), stop = self.sample(ACIDS, 3), self.pick("Ter", "*")
        place, count = old + self.number(), self.pick(self.number(), "?")
        span = f"{place}_{other}{self.number()}"
        change = self.pick(
            place + self.pick(new, stop, "=", "?", "del", "dup", f"=/{new}", f"{new}^{other}", "[10]"),
            place + self.pick("fs", f"{new}fs{stop}{count}", f"delins{new}{other}", f"delins{new}{stop}"),
            span + self.pick("del", "dup", f"ins{new}{other}", f"delins{new}", "insXaa[23]", f"ins{stop}63"),
            self.pick("Met1ext-5", f"{stop}{self.number()}{new}ext{stop}{count}", "0", "?"),
        )
        return self.pick(change, f"({change})")

    def description(self):
        prefix = self.choice("cccgmnrpp")
        a, b, c = ((self.protein if prefix == "p" else self.nucleotides)(prefix) for _ in range(3))
        body = self.pick(a, a, a, a, f"[{a};{b}]", f"[{a}];[{b}]", f"{a}(;){b}", f"[{a};{b}];[{c}]", f"[{a}];[=]")
        return self.pick("", f"{self.choice(ACCESSIONS[prefix])}:") + f"{prefix}.{body}"


@pytest.mark.parametrize("options", [{}, {"prefix": "g", "ambiguous": "dna"}, {"ambiguous": "protein"}], ids=str)
def test_valid_descriptions_stay(options):
    rng = Descriptions(14)
    lines = [rng.choice(CONTEXTS).format(rng.description()) for _ in range(10_000)]
    results = textnorm.load(task="variants", options=options).batch(lines)
    assert [pair for pair in zip(lines, results, strict=True) if pair[0] != pair[1]] == []


@pytest.mark.parametrize("option", ["c", "g", "none"])
@pytest.mark.parametrize("prefix", "gmcn")
def test_the_accession_gives_the_prefix(prefix, option):
    stage = textnorm.load(task="variants", options={"prefix": option})
    changes = {"3243A>G": "3243A>G", "71 G-->T": "71G>T", "185delAG": "185delAG", "C677T": "677C>T"}
    changes |= {"120-122delCTT": "120_122delCTT", "45_46insA": "45_46insA"}
    for accession in ACCESSIONS[prefix]:
        for written, change in changes.items():
            assert stage(f"in {accession}:{written}.") == f"in {accession}:{prefix}.{change}."


@pytest.mark.parametrize("accession", ACCESSIONS["p"])
def test_a_protein_has_no_bases(accession):
    stage = textnorm.load(task="variants", options={"ambiguous": "dna"})
    for written, change in ("C677T", "p.Cys677Thr"), ("A118G", "p.Ala118Gly"), ("E6V", "p.Glu6Val"), ("9T>A", "9T>A"):
        assert stage(f"{accession}:{written}") == f"{accession}:{change}"


def test_the_parts_spell_a_stop_one_way():
    stop, shift = textnorm.variants("p.Trp24* and p.Arg97Profs*23")
    assert (stop.mention, stop.hgvs, stop.alternate) == ("p.Trp24*", "p.Trp24Ter", "Ter")
    assert (shift.hgvs, shift.change, shift.stop) == ("p.Arg97ProfsTer23", "frameshift", "23")
