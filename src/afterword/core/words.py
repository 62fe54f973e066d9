"""What search, issues and topics know about words."""

from Stemmer import Stemmer

# The scripts that put no spaces between words, for a character class of the `regex` module.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"

_STOP_WORDS = """
    a about after again also am an and any are as at be because been before being but by can cannot could did
    do does for from had has have he her his how i if in into is it its me my no not of on or please she
    should so some than that the their them then there they this to was we were what when where which while
    who why will with would you your
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())


def stem(word: str) -> str:
    """Return Snowball's English stem. A stemmer is cheap to make, and threads must not share one."""
    return str(Stemmer("english", 0).stemWord(word)) if word.isascii() and word.isalpha() else word
