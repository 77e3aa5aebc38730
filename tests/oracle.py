"""What a grammar means, worked out with pynini's composition and shortest path, and none of the compiler."""

from collections import defaultdict
from functools import cache

import pynini
import regex

from tests.clause_oracle import Clause
from textnorm.core.words import LETTER, WORD_CHARACTER
from textnorm.fst._machines import CONTEXT_LIMIT, MATCH_LIMIT
from textnorm.fst.build import byte_in, insert, mapping, one_of, repeat, seq, text, unpacked
from textnorm.fst.build.unicode import CHARACTER_CLASS, CLASS_LABELS


class TieError(AssertionError):
    pass


def _inputs(machine):
    plain = pynini.arcmap(pynini.project(text(machine), "input"), map_type="rmweight").rmepsilon()
    return pynini.determinize(plain).minimize().arcsort()


def _literal(data):
    return pynini.accep("".join(f"[{byte or 1}]" for byte in data))


def _in_word(character):
    return bool(regex.match(WORD_CHARACTER, character))


class Oracle:
    def __init__(self, grammar):
        self.grammar = grammar
        pairs = [(other, plain) for plain, others in grammar.equivalents.items() for other in others]
        self.fold = repeat(one_of(byte_in(range(256)), CHARACTER_CLASS, mapping(pairs)), 0).arcsort()
        defaults = {name: values[0] for name, values in grammar.options.items()}
        self.rules = [rule for rule in grammar.rules if rule.when.items() <= defaults.items()]
        self.numbers = {rule: number for number, rule in enumerate(self.rules)}
        self.machines = {id(part): text(part) for rule in self.rules for part in rule.parts}
        self.spelled = cache(lambda key: unpacked(self.machines[key]).arcsort())

        # Only to find quickly which rules are worth composing.
        inputs = {key: _inputs(machine) for key, machine in self.machines.items()}
        contents = {key: acceptor.write_to_string() for key, acceptor in inputs.items()}
        groups = defaultdict(list)
        for rule in self.rules:
            groups[tuple(contents[id(part)] for part in rule.parts)].append(rule)
        self.groups = list(groups.values())
        shapes = [
            seq(*(inputs[id(part)] for part in rules[0].parts), pynini.accep(f"[{1000 + number}]"))
            for number, rules in enumerate(self.groups)
        ]
        self.shapes = pynini.union(*shapes).rmepsilon().arcsort()
        self.any_group = pynini.union(*(pynini.cross("", f"[{1000 + n}]") for n in range(len(shapes)))).optimize()

    def __call__(self, line):
        out, position, earlier = "", 0, []
        while position < len(line):
            match = self._match(out, line, position, earlier)
            if match is None:
                out, position = out + line[position], position + 1
                continue
            rule, span, opens, closes = match
            if rule.keep:
                earlier.append((position, position + len(span), rule))
                out, position = out + span, position + len(span)
                continue
            reading = self._reading(rule, span)
            if len(span) > 1 and span.endswith(".") and reading and (closes or reading.endswith(".")):
                span, reading = span[:-1], reading.removesuffix(".")
            if opens and span != line and span[0].title() == span[0]:
                reading = reading[:1].title() + reading[1:]
            earlier.append((position, position + len(span), rule))
            position += len(span)
            if self.grammar.spaced and _in_word(out[-1:]) and _in_word(reading[:1]):
                out += " "
            out += reading
            if self.grammar.spaced and _in_word(out[-1:]) and _in_word(line[position : position + 1]):
                out += " "
        return out

    def _candidates(self, rest):
        prefixes = _literal(rest[:MATCH_LIMIT])
        for state in range(1, prefixes.num_states()):
            prefixes.set_final(state)
        paths = (seq(prefixes @ self.fold, self.any_group) @ self.shapes).paths()
        found = defaultdict(dict)
        while not paths.done():
            group = self.groups[max(paths.olabels()) - 1000]
            found[sum(map(bool, paths.ilabels()))].update(dict.fromkeys(group))
            paths.next()
        return sorted(found.items(), reverse=True)

    def _match(self, out, line, start, earlier):
        encoded = line[start:].encode("utf-8", "surrogatepass")
        before = None
        for length, rules in self._candidates(encoded):
            left = ("\n" + out).encode("utf-8", "surrogatepass")[-CONTEXT_LIMIT:]
            before = before or self._costs(left, leftwards=True)
            after = self._costs((encoded[length:] + b"\n")[:CONTEXT_LIMIT], leftwards=False)
            span = encoded[:length].decode()
            clause = Clause(self.grammar, line, start, start + len(span), earlier)
            costs = {
                rule: rule.cost + before(rule.before) + after(rule.after) + more
                for rule in rules
                if (rule.only is None or (self._plain(span) @ rule.only).num_states())
                and after(rule.after) is not None
                and before(rule.before) is not None
                and (more := clause.cost(rule.before.clause + rule.after.clause)) is not None
            }
            if costs:
                lattice = [pynini.accep(f"[{self.numbers[rule] + 1}]", weight=cost) for rule, cost in costs.items()]
                rule = self._cheapest(pynini.union(*lattice), span)
                ending = after(self.grammar.sentence_end), clause.cost(self.grammar.sentence_end.clause)
                return rule, span, before(self.grammar.sentence_start) is not None, None not in ending
        return None

    def _cheapest(self, lattice, span):
        ranked = []
        paths = pynini.shortestpath(lattice, nshortest=8).paths()
        while not paths.done():
            ranked.append((float(paths.weight()), max(paths.ilabels()) - 1))
            paths.next()
        best = [self.rules[number] for weight, number in sorted(ranked) if weight == min(ranked)[0]]
        readings = {span if rule.keep else self._reading(rule, span): rule.name for rule in best}
        if len(readings) > 1:
            raise TieError(f"{span!r}: {readings}")
        return best[0]

    def _plain(self, span):
        return pynini.project(_literal(span.encode()) @ self.fold, "output")

    def _costs(self, data, leftwards):
        """A function from a context to its cost beside the match, or None where it does not hold."""
        # Any run of bytes from the match outwards, which may end in the class of a character beyond ASCII
        pieces = _literal(data[::-1] if leftwards else data)
        end, state = pieces.add_state(), 0
        for character in data.decode("utf-8", "surrogateescape")[:: -1 if leftwards else 1]:
            if not character.isascii():
                label = CLASS_LABELS[bool(regex.match(LETTER, character, regex.V1))]
                pieces.add_arc(state, pynini.Arc(label, label, 0, end))
            state += len(character.encode("utf-8", "surrogateescape"))
        for state in pieces.states():
            pieces.set_final(state)
        pieces = pynini.reverse(pieces) if leftwards else pieces
        plain = pynini.project(pieces @ self.fold, "output").optimize().arcsort()
        matches = {}

        def matched(cue):
            if id(cue) not in matches:
                matches[id(cue)] = (plain @ cue).num_states() > 0
            return matches[id(cue)]

        @cache
        def cost(context):
            if context.unless is not None and matched(context.unless):
                return None
            return min((cost for cost, cue in context.cues if matched(cue)), default=None)

        return cost

    def _reading(self, rule, span):
        ending = insert("\n" if rule.order else "")
        body = seq(*(seq(self.spelled(id(part)), ending) for part in rule.parts))
        outputs = pynini.determinize(pynini.project(self._plain(span) @ body, "output").rmepsilon())
        ranked = sorted(
            (float(weight), out) for _, out, weight in pynini.shortestpath(outputs, nshortest=2).paths().items()
        )
        if len(ranked) == 2 and ranked[0][0] == ranked[1][0]:
            raise TieError(f"{span!r} in {rule.name}: {ranked}")
        pieces = ranked[0][1].split("\n")
        return "".join(pieces[index] for index in rule.order or [0])
