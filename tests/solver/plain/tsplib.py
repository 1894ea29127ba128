"""Splits a TSPLIB file into its header and the rows of its sections."""


def parts(content):
    header, sections, rows = {}, {}, None
    for line in content.decode().splitlines():
        words = line.split()
        if not words or words == ["EOF"]:
            continue
        if words[0].endswith("_SECTION"):
            rows = sections[words[0]] = []
        elif rows is None:
            key, _, text = line.partition(":")
            header[key.strip()] = text.strip()
        else:
            rows.append(words)
    return header, sections
