"""Splits a TSPLIB file into its header and the rows of its sections."""


def parts(content):
    header, sections, rows = {"EDGE_WEIGHT_TYPE": "EUC_2D", "NAME": ""}, {}, None
    for line in content.decode().splitlines():
        words = line.replace(":", " ").split()
        if not words or words[0] == "EOF":
            continue
        if words[0].endswith("_SECTION"):
            rows = sections[words[0]] = []
        elif rows is None:
            header[words[0]] = "".join(words[1:2])
        else:
            rows.append(words)
    return header, sections
