"""Prints lib/text/tables/entities.inc from the standard library's copy of HTML's names."""

from html.entities import html5

# Version 1 of the text rules knows the names that HTML allows without a semicolon, and these.
RULES_1 = """apos lsquo rsquo sbquo ldquo rdquo bdquo lsaquo rsaquo ndash mdash hellip bull euro
    trade OElig oelig Scaron scaron Yuml ensp emsp thinsp zwnj zwj lrm rlm prime Prime larr rarr
    uarr darr hearts star starf check minus le ge ne asymp infin dagger permil"""
NOT_IN_RULES_1 = "COPY REG"
# Browsers read "clean&not cheap" as a sign; in a review it is a word.
WORDS = "acute cent copy COPY divide eth ETH micro not para sect shy thorn THORN times yen"


def where_bare(name: str) -> str:
    if name not in html5 or name in WORDS.split():
        return "NEVER"
    accented = html5[name] >= "À" and html5[name].isalpha()
    return "ALWAYS" if accented or name in ("nbsp", "quot") else "BEFORE_NO_LETTER"


def main() -> None:
    print("/* HTML's named characters, written by tools/text/build_entities.py. */")
    for name in sorted(key[:-1] for key in html5 if key.endswith(";")):
        old = name in RULES_1.split() or (name in html5 and name not in NOT_IN_RULES_1.split())
        # A few names stand for a sign and a combining stroke; the sign is enough.
        code = ord(html5[f"{name};"][0])
        print(f'{{"{name}", 0x{code:X}, {where_bare(name)}, {int(old)}}},')


if __name__ == "__main__":
    main()
