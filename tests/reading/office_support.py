"""Makes small Word, PDF and EPUB files."""

import zipfile
import zlib

from reading.reading_support import write

HELVETICA = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"


def word_file(path, body):
    """`body` is the XML inside <w:body>."""
    import docx

    document = docx.Document()
    document.core_properties.title, document.core_properties.author = "Tides", "Anon"
    document.save(path)
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    main = f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>'
    return with_member(path, "word/document.xml", [main.encode()])


def with_member(path, name, blocks):
    with zipfile.ZipFile(path) as package:
        others = {member: package.read(member) for member in package.namelist() if member != name}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        for member, content in others.items():
            package.writestr(member, content)
        with package.open(name, "w") as file:
            file.writelines(blocks)
    return path


def pdf_file(path, *pages, font=HELVETICA):
    """Each page is a list of lines, or its drawing instructions as bytes."""
    kids = b" ".join(b"%d 0 R" % (4 + 2 * number) for number in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/MediaBox[0 0 600 800]/Count %d/Kids[%b]>>" % (len(pages), kids),
        font,
    ]
    for page in pages:
        if not isinstance(page, bytes):
            shown = b"".join(b"(%b) Tj T* " % line.encode("cp1252") for line in page)
            page = b"BT /F 12 Tf 14 TL 50 700 Td %b ET" % shown
        packed = zlib.compress(page, 1)
        objects += [
            b"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>"
            % (len(objects) + 2),
            b"<</Filter/FlateDecode/Length %d>>stream\n%b\nendstream" % (len(packed), packed),
        ]
    content, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(content)
        content += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    trailer = b"trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (len(objects) + 1, len(content))
    return write(path, content + table + trailer)


def epub_file(path, **chapters):
    """The spine has the chapters in the order given, and the zip file in the opposite one."""
    items = "".join(
        f'<item id="{n}" href="{n}%20x.xhtml" media-type="application/xhtml+xml"/>' for n in chapters
    )
    spine = "".join(f'<itemref idref="{name}"/>' for name in chapters)
    about = '<metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Tides</dc:title></metadata>'
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("META-INF/container.xml", '<container><rootfile full-path="in/book.opf"/></container>')
        book.writestr(
            "in/book.opf", f"<package>{about}<manifest>{items}</manifest><spine>{spine}</spine></package>"
        )
        for name, body in reversed(chapters.items()):
            book.writestr(f"in/{name} x.xhtml", f"<html><head><title/></head><body>{body}</body></html>")
    return path
