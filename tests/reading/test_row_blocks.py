"""CoNLL-U and vertical text read by columns, against the readers that go line by line."""

import random

import pytest
from reading.reading_support import read, row, write

from wordkin.errors import WordkinError
from wordkin.reading import limits
from wordkin.reading.formats.annotated import conllu, vertical
from wordkin.reading.formats.fast_paths import IrregularError
from wordkin.reading.notes import Notes

FORMS = ["a", "Dog", "é", "_", "-", ".", "?!", "”", ")", "SpaceAfter=No", "a b", "。", "&amp;", "<", "#"]
FORMS += ["<a> b>", "< s>"]
COMMENTS = ["# newdoc", "#newdoc id = x", "# newpar", "# meta::a = 1", "# newdoc b = 2", "# text = a", "#"]
TAGS = [
    "<s>", "</s>", '<s n="1">', "<s />", "<S>", "<g/>", "<p>", "</p>", "", " ", '<doc id="d" a="1">',
    "<text>", "</doc>", "</text>", "<hi>", "<!-- note -->", " <s>", "\u00a0",
    '<u who="#a">', "</u>", ' <hi rend=b> ', "</hi>", "<p/>", '<pb n="2"/>', "<a-long-name-indeed n=1>",
]  # fmt: skip
CELLS = [
    *FORMS,
    "dog-n",
    "-n",
    "@card@",
    "@card@-m",
    "|a|b|",
    "<unknown>",
    "",
    " x",
    "x\u00a0",
    "x\u3000",
    "NN",
]
LAYOUTS = [
    None,
    "word,tag,lemma",
    "word,lempos,tag",
    "_,word,pos,tag,more",
    "word,lemma,lempos,head,relation",
]


def random_conllu(draw):
    lines = []
    for _ in range(draw.randint(1, 12)):
        lines += [comment + "\n" for comment in draw.choices(COMMENTS, k=draw.randrange(3))]
        length, covered = draw.randint(1, 6), 0
        for number in range(1, length + 1):
            misc = draw.choice(["_", "SpaceAfter=No", "A=1|SpaceAfter=No|B=2"])
            if covered < number < length and draw.random() < 0.2:
                covered = draw.randint(number, length)
                lines.append(row(f"{number}-{covered}", "au", head="_", misc=misc))
            head, label = draw.choice(["_", *range(length + 1)]), draw.choice(["_", "obj", "obl:agent"])
            lines.append(row(number, *draw.choices(FORMS, k=2), draw.choice("_XY"), head, label, misc))
            lines += [row(f"{number}.1", "ghost")] * (draw.random() < 0.1)
        lines += ["\n"] * draw.randint(1, 2)
    return lines, {"tag_map": draw.choice([(), "X=NOUN"])}


def random_vertical(draw):
    columns, lines, tagged = draw.choice(LAYOUTS), [], draw.choice([0, 0.4, 0.4])
    for _ in range(draw.randint(1, 80)):
        form, cells = draw.choice(FORMS), draw.choices(CELLS, k=4)
        if columns == LAYOUTS[-1]:
            cells[2] = draw.choice("01_")
        cells = (
            [form, form, *cells]
            if columns == LAYOUTS[-2]
            else [form, *cells[: 4 if columns else draw.randrange(4)]]
        )
        lines.append((draw.choice(TAGS) if draw.random() < tagged else "\t".join(cells)) + "\n")
    return lines, {"columns": columns, "tag_map": draw.choice([(), "N*=NOUN"])}


def outcome(path, **options):
    try:
        return read(path, notes := Notes(), **options), notes
    except WordkinError as error:
        return str(error)


@pytest.mark.parametrize(
    ("suffix", "module", "make"),
    [("conllu", conllu, random_conllu), ("vrt", vertical, random_vertical)],
)
def test_columns_give_what_lines_give(tmp_path, monkeypatch, suffix, module, make):
    scan, scanned = module.scan, []

    def counted(*arguments):
        runs = scan(*arguments)
        scanned.append(runs)
        return runs

    def refused(*arguments):
        raise IrregularError

    for seed in range(320):
        draw = random.Random(seed)
        lines, options = make(draw)
        if seed % 3 == 0:
            faults = [
                draw.choice(lines),
                draw.choice(lines)[1:],
                "\ufeff" + draw.choice(lines),
                " \n",
                "",
                "0-0",
            ]
            lines[draw.randrange(len(lines))] = draw.choice(faults)
        path = write(tmp_path / f"a.{suffix}", "".join(lines).removesuffix("\n" * (seed % 2)))
        options["skip_bad"] = seed % 4 > 0
        size = 1 << 20 if suffix == "vrt" and not options["columns"] else draw.choice([60, 300, 1 << 20])
        monkeypatch.setattr(limits, "TABLE_BYTES", size)
        monkeypatch.setattr(limits, "BLOCK_BYTES", size // 2)
        monkeypatch.setattr(module, "scan", counted)
        by_columns = outcome(path, **options)
        monkeypatch.setattr(module, "scan", refused)
        assert by_columns == outcome(path, **options), seed
    assert len(scanned) > 300
