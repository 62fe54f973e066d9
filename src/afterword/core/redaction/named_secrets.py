"""Secrets that are known by what they are called: `API_KEY=...`, `"password": ...`, "my PIN is ..."."""

import re
from collections.abc import Iterator

from afterword.core.redaction.kinds import PLACEHOLDER, Span

_TRANSLATED = ("passwort", "kennwort", "contraseña", "mot de passe", "senha", "wachtwoord", "пароль", "密码")
_CUES = ("pass", "pw", "pin", "secret", "token", "key", "sig", "authorization", "cookie", "credential")
_ENDING = r"(?:d|word|wd|phrase|code)?(?:_confirmation|_base|string|[ _]number|[ _]code)?s?(?![a-z_])"
# A pattern each, since one that starts with a plain word is many times quicker.
_MENTIONS = {cue: re.compile(cue + _ENDING) for cue in (*_CUES, *_TRANSLATED)}
_NAME = re.compile(
    rf"""(?:(?P<password>pass(?:word|wd|phrase|code)(?:_confirmation)?|pwd|(?:db|smtp|admin|user)_pass
                 | {"|".join(map(re.escape, _TRANSLATED))})
         | (?P<abbreviated>(?<![a-z])(?:pw|pass))
         | (?P<pin>(?:(?<![a-z])|user|card)pin(?:[ _]number)?)
         | (?P<pin_code>(?<![a-z])pin[ _]?code)
         | (?P<key>(?:api|access|secret|private|account|auth|signing|encryption|subscription|master)[ _-]?key
                 | (?:api|access|auth|refresh|session|bearer|bot)[ _-]?token | [a-z][_-]?secret)
         | (?P<harmless>(?:page|next|continuation|pagination|sync|cursor|idempotency)[ _-]?token
                 | (?:idempotency|cache|primary|public|object)[ _-]?key | prior[ _-]?authorization
                 | (?:boarding|season|bus|rail|day|guest|parking|gym)[ _-]?pass)
         | (?P<cookie>cookie)
         | (?P<vague>secret(?:string|_key_base)?|token|authorization|credential)
         | (?P<any_key>(?<![a-z])(?:key|sig))
       )s?\Z""",
    re.VERBOSE,
)
_LINK = re.compile(
    r"""\\{0,3}["'`*]{0,2}\]?[ \t]{0,20}(?P<sign>=>|:=|=(?!=)|:|(?<=")\ value=)\*{0,2}[ \t]{0,20}
        (?:(?:\r?\n|\\n){1,2}(?=\S{1,200}[ \r]*(?:\n|\Z)))?
      | (?:\ (?:for|on|of)(?:\ \S{1,60}){1,4}?)?
        \ (?:is|was|(?P<to>to)|(?:is|was|has\ been)\ (?:set|reset|changed)\ to|will\ be|ist|es|est)(?:\ now)?
        (?::\s{0,4}|\s{1,3})
      | ['’]s[ ]
      | (?P<bare>\ [-–|]\ |[ >])""",
    re.VERBOSE,
)
_VALUE = re.compile(
    r"""(?:token\ )?(?:
        (?P<quote>\\{0,3}["'`]|\*\*|[“‘])(?P<quoted>[^\n]{1,1000}?)(?:(?P=quote)|[”’])
      | ["'`]?(?P<plain>[^\s"'`]+?)(?=[.,;:)}\]]{0,3}(?:[\s"'`]|\\[n"]|\Z)|[&;,][\w ]{1,30}=|</)
    )""",
    re.VERBOSE,
)
_REST_OF_LINE = re.compile(r"[^\n\"']*")
_CLAUSE_ENDS = re.compile(r"[.,;]?[ \t]*(?:\n|\Z)|[.,;] | and ")
# A blank to fill in, or a secret that is hidden already.
_BLANK = re.compile(r"[*•x.…_-]+|\$?\{+[\w .]*\}*|<[\w -]*>?|%s|your[ _-][a-z _-]*|\[?redacted\]?")
_CODE = re.compile(
    r"\$[a-z_]+|[a-z_][a-z_.]*[(\[].*|[a-z_]+(?:\.[a-z_]+)+|[a-z_]*_(?:key|token|secret|password)"
    r"|/[\w./-]*|https?://.*"
)
_NO_VALUE = frozenset({"none", "null", "nil", "true", "false", "str", "string", "required", "optional"})
# What is said of a password, and so is not it.
_SAID_OF_ONE = re.compile(
    r"[a-z]+(?:ed|ing|ly|ble|ive|ous|ful|ary|ory)|(?:in)?(?:correct|valid|secure)|wrong|right|weak|strong|safe"
    r"|short|long|old|new|same|different|empty|blank|fine|good|bad|ok|okay|reset|set|lost|stolen|forgotten|sent"
    r"|unknown|hidden|private|secret|confidential|important|ready|gone|here|there|below|above|not|no|yes|it"
    r"|me|you|them|us|him|her|that|this|what|anyone|someone|others|continue|proceed|login|work|use|change"
    r"|expire|unique|case-sensitive|password|passwd|enough|simple|easy|hard|yours|mine"
)
_CHANGING = re.compile(r"set|chang|updat")
_RANDOM = re.compile(r"(?=[a-z]*\d)(?=\d*[a-z])[a-z0-9]{24}")
_CONTEXT = 24


def are_mentioned(lowered: str) -> bool:
    return any(_names(lowered))


def is_secret(key: str, value: str) -> bool:
    """Of a key and its value in a JSON object."""
    name = _NAME.search(key[-_CONTEXT:])
    return name is not None and _is_value(name.lastgroup or "", value.lower(), sure=True)


def find(text: str, lowered: str) -> Iterator[Span]:
    read_from = read_to = 0  # What was read as a value is not read again, which keeps the time linear.
    for sort, end in _names(lowered):
        if read_from < end < read_to or not (link := _LINK.match(lowered, end)):
            continue
        if not (value := _VALUE.match(lowered, link.end())):
            continue
        read_from, read_to = start, stop = value.span("quoted" if value["quote"] else "plain")
        said = lowered[start:stop]
        if link["sign"] and not value["quote"] and _CODE.fullmatch(said):
            continue
        if link["bare"]:
            if lowered.endswith("pass", 0, end) and sort == "abbreviated":
                continue  # The verb.
            is_a_code = "pin" in sort or lowered.endswith("passcode", 0, end)
            found = any(map(str.isdigit, said)) and (is_a_code or (len(said) > 5 and not said.isdigit()))
            found = found and _is_value(sort, said, sure=False)
        elif value["quote"] or link["sign"] == "=":
            found = _is_value(sort, said, sure=sort == "password" or bool(value["quote"]))
        elif sort == "password" and re.fullmatch(r"[^\W\d_]+(?:[-'’][^\W\d_]+)*[!?]?", said):
            is_odd = not text[start + 1 : stop].islower() and not text[start:stop].isupper()
            stands_alone = _CLAUSE_ENDS.match(text, stop) and not _SAID_OF_ONE.fullmatch(said.rstrip("!?"))
            # "Never give the password to callers" names none.
            if link["to"] and not _CHANGING.search(lowered, max(end - 2 * _CONTEXT, 0), end):
                continue
            found = bool(is_odd or stands_alone) and _is_value(sort, said, sure=False)
        else:
            found = _is_value(sort, said, sure=False)
        if found and sort == "cookie" and (line := _REST_OF_LINE.match(text, start)):
            read_to = stop = line.end()
        if found:
            yield start, stop
            # As a failed test words it: the password is this, not that.
            if lowered.startswith(", not ", value.end()) and (
                other := _VALUE.match(lowered, value.end() + 6)
            ):
                yield other.span("quoted" if other["quote"] else "plain")


def _names(lowered: str) -> Iterator[tuple[str, int]]:
    """Each name's sort, and where it ends."""
    for cue, mentions in _MENTIONS.items():
        if cue in lowered:
            for mention in mentions.finditer(lowered):
                if name := _NAME.search(lowered, max(mention.end() - _CONTEXT, 0), mention.end()):
                    yield name.lastgroup or "", mention.end()


def _is_value(sort: str, value: str, sure: bool) -> bool:
    """`sure` where the syntax leaves no doubt that this is the value, and not the next word."""
    if not value.strip() or value in _NO_VALUE or _BLANK.fullmatch(value):
        return False
    if PLACEHOLDER.match(value.upper() + "]"):
        return False
    is_random = " " not in value and (len(value) >= 20 or any(map(str.isdigit, value)))
    match sort:
        case "password":
            return sure or (len(value) >= 4 and not re.fullmatch(r"\d\d?[-–]\d\d", value))
        case "abbreviated":
            return is_random and len(value) >= 6 and any(map(str.isalpha, value))
        case "pin_code":
            return value.isdecimal() and len(value) == 4  # Six digits are an Indian postcode.
        case "any_key":
            return bool(_RANDOM.match(value))
        case "pin":
            return value.isdecimal() and 4 <= len(value) <= 8
        case "key":
            return sure or (is_random and len(value) >= 8)
        case "cookie":
            return "=" in value
        case "vague":
            return is_random and len(value) >= 12
    return False
