"""Names a topic with a phrase that several of its users wrote.

The candidates are the phrases that the openings share. The one whose embedding is closest to the topic's
centroid wins, as in KeyBERT. Stop words and people's names are also recognised by their embeddings, so that
no language needs a list of its own.
"""

import calendar
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, combinations, islice, pairwise, permutations

import regex

from afterword.core.words import STOP_WORDS, UNSPACED
from afterword.topics.embedder import Embedder, Vectors

NAMED_FROM = 50  # How many of a topic's openings are enough to name it.

Phrase = tuple[str, ...]

_MAX_WORDS, _MAX_CHARACTERS, _MAX_CANDIDATES = 4, 40, 150
_LEAST_SHARE = 0.15  # Of the openings, which must contain a phrase for it to name them.
_BONUS_FOR_USE = 0.2  # Added to the similarity of a phrase that every opening contains.
_CLOSE_ENOUGH, _RELATED = 0.6, 0.4  # Similarities of a phrase to the centroid.

_UNSPACED = regex.compile(rf"[{UNSPACED}]+")
_WORD = regex.compile(rf"{_UNSPACED.pattern}|(?:(?!{_UNSPACED.pattern})[\p{{L}}\p{{M}}]['’-]?)+")
_PUNCTUATION = regex.compile(r"[^\p{L}\p{M}'’ -]")

_STOP_WORDS = (
    *sorted(STOP_WORDS),
    *("i'm", "i'd", "want", "need", "like", "looking", "help", "hi", "hello", "something"),
    *("today", "tomorrow", "next", *(month.lower() for month in calendar.month_name[1:])),
)
_STOP_WORD_SIMILARITY = 0.88
_PEOPLE = (
    *("John", "Maria", "Smith", "Mohammed", "Priya", "Kowalski", "Tanaka", "Emma", "David", "Ivan"),
    *("Garcia", "Müller", "Sarah", "Peter", "Anna", "Ali", "Chidi", "Zhang", "王芳", "李明"),
)
_THINGS = (
    *("thing", "service", "product", "problem", "question", "account", "order", "place", "food", "money"),
    *("request", "person", "clothes", "device", "travel", "weather", "health", "internet", "buy", "game"),
)


def name_of(
    openings: Sequence[str],
    centroid: Vectors,
    embedder: Embedder,
    taken: Collection[str] = (),
    is_former_name: Callable[[str], bool] = lambda name: False,
) -> str:
    """Return a name for the topic with these redacted openings, or "" if they share no suitable phrase.

    Its former name is kept for as long as enough of the openings contain it.
    """
    clauses = [list(_clauses(opening, embedder)) for opening in openings]
    uses = Counter(phrase for each in clauses for phrase in dict.fromkeys(_phrases(each)))
    least = max(2, _LEAST_SHARE * len(openings))
    common = [phrase for phrase, count in uses.most_common(_MAX_CANDIDATES) if count >= least]
    words = list({word for phrase in common for word in phrase})
    alike = embedder.similarity(words, _STOP_WORDS).max(axis=1)
    stop_words = {word for word, most in zip(words, alike, strict=True) if most >= _STOP_WORD_SIMILARITY}
    candidates = [p for p in common if not {p[0], p[-1]} & stop_words and len(_written(p)) > 1]
    vectors = embedder.embed_with_words(list(map(_written, candidates)))
    closeness = dict(zip(candidates, vectors @ centroid, strict=True))
    candidates.sort(key=lambda phrase: -closeness[phrase] - _BONUS_FOR_USE * uses[phrase] / len(openings))

    capitalised = {w.lower() for each in clauses for clause in each for w in clause[1:] if w.istitle()}
    is_suitable = cache(lambda phrase: not _names_a_person(phrase, capitalised, embedder))
    for parts in chain(combinations(candidates, 1), permutations(candidates, 2)):
        if is_former_name(name := _name(parts)) and name not in taken and all(map(is_suitable, parts)):
            return name
    for best in filter(is_suitable, candidates):
        # A phrase that says little by itself, such as "rent", or that is taken, is joined by a second one.
        needs_more = closeness[best] < _CLOSE_ENOUGH or _name([best]) in taken
        others = (p for p in candidates if closeness[p] >= _RELATED and not _overlap(p, best))
        second = islice(filter(is_suitable, others), int(needs_more))
        if (name := _name([best, *second])) not in taken:
            return name
    return ""


def _overlap(one: Phrase, other: Phrase) -> bool:
    return any(a.startswith(b) or b.startswith(a) for a in one for b in other)


def _name(phrases: Iterable[Phrase]) -> str:
    return ", ".join(map(_written, phrases)).capitalize()


def _clauses(opening: str, embedder: Embedder) -> Iterator[list[str]]:
    """Yield the words of each stretch between punctuation marks."""
    for clause in _PUNCTUATION.split(opening):
        stretches = _WORD.findall(clause)
        yield [word for s in stretches for word in (embedder.tokens(s) if _UNSPACED.match(s) else [s])]


def _phrases(clauses: list[list[str]]) -> Iterator[Phrase]:
    for words in clauses:
        for start in range(len(words)):
            for end in range(start + 1, min(start + _MAX_WORDS, len(words)) + 1):
                if len(" ".join(words[start:end])) <= _MAX_CHARACTERS:
                    yield tuple(word.lower() for word in words[start:end])


def _written(phrase: Phrase) -> str:
    return ("" if any(map(_UNSPACED.match, phrase)) else " ").join(phrase)


def _names_a_person(phrase: Phrase, capitalised: set[str], embedder: Embedder) -> bool:
    """Tell whether part of the phrase is more like people's names than like ordinary words."""
    # How much more it may be. A word that users capitalise in mid-sentence is suspect already.
    limits = {
        word: -0.05 if word in capitalised else 0.025
        for word in phrase
        if word not in _STOP_WORDS and not _UNSPACED.match(word)
    }
    # In a script without spaces or capitals, any two characters may be a name.
    for stretch in _UNSPACED.findall(_written(phrase)):
        limits |= {first + second: -0.02 for first, second in pairwise(stretch)}
    people, things = (embedder.similarity(list(limits), each).mean(axis=1) for each in (_PEOPLE, _THINGS))
    return bool((people - things > list(limits.values())).any())
