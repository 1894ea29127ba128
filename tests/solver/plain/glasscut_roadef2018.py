from collections import defaultdict, deque
from dataclasses import dataclass, field

from tests.solver.kit import require

WASTE, BRANCH, RESIDUAL = -1, -2, -3


@dataclass(slots=True)
class Piece:
    plate: int
    id: int
    x: int
    y: int
    width: int
    height: int
    type: int
    cut: int
    children: list = field(default_factory=list)


def rows(content):
    lines = [line.split(";") for line in content.decode().splitlines() if line.strip()]
    return lines if "".join(lines[0][1:2]).strip().isdigit() else lines[1:]


def leaves(piece, limits):
    """The leaves below a piece, depth first, once every cut has proved legal."""
    least_strip, widest_strip, least_row, least_waste = limits
    require(piece.width > 0 and piece.height > 0 and piece.cut <= 4)
    require(bool(piece.children) == (piece.type == BRANCH) and piece.type >= RESIDUAL)
    if piece.type in (WASTE, RESIDUAL):
        require(piece.width >= least_waste and piece.height >= least_waste)
    if piece.type != BRANCH:
        return [piece]
    require(piece.cut != 1 or least_strip <= piece.width <= widest_strip)
    require(piece.cut != 2 or piece.height >= least_row)
    require(piece.cut != 3 or len(piece.children) <= 2)
    found, x, y = [], piece.x, piece.y
    for child in piece.children:
        require((child.x, child.y, child.cut) == (x, y, piece.cut + 1))
        if child.cut % 2:
            require(child.height == piece.height)
            x += child.width
        else:
            require(child.width == piece.width)
            y += child.height
        found += leaves(child, limits)
    require(x == piece.x + piece.width or y == piece.y + piece.height)
    return found


def trees(answer):
    """The roots, and all pieces in the order of the file."""
    roots, pieces, links = [], [], []
    for position, row in enumerate(rows(answer)):
        if not "".join(row[1:2]).strip():
            continue
        piece = Piece(*(int(row[column]) for column in range(8)))
        if "".join(row[8:9]).strip():
            links.append((piece, int(row[8])))
        else:
            roots.append(piece)
        require(piece.id == position and piece.plate == len(roots) - 1)
        pieces.append(piece)
    by_id = {(piece.plate, piece.id): piece for piece in pieces}
    for piece, parent in links:
        require(piece.cut == by_id[piece.plate, parent].cut + 1)
        by_id[piece.plate, parent].children.append(piece)
    return roots, pieces


def value(batch, defects, parameters, answer):
    num_plates, width, height, *limits = (int(row[1]) for row in rows(parameters))
    stacks, items, flaws = defaultdict(deque), {}, defaultdict(list)
    for item, first, second, stack, _ in (map(int, row) for row in rows(batch)):
        stacks[stack].append(item)
        items[item] = (sorted((first, second)), stack)
    for row in rows(defects):
        flaws[int(float(row[1]))].append([int(float(number)) for number in row[2:]])

    roots, pieces = trees(answer)
    require(1 <= len(roots) <= num_plates and pieces[0] is roots[0])
    require(all(piece.cut > 0 for piece in pieces if piece is not roots[piece.plate]))
    total = 0
    for root in roots:
        require((root.x, root.y, root.width, root.height, root.cut) == (0, 0, width, height, 0))
        if not root.children and root.type == BRANCH:
            root.type = WASTE
        for leaf in leaves(root, limits):
            if leaf.type >= 0:
                sizes, stack = items[leaf.type]
                require(sorted((leaf.width, leaf.height)) == sizes)
                require(stacks[stack].popleft() == leaf.type)
            elif leaf is not pieces[-1] or leaf.cut != 1:
                require(leaf.type == WASTE)
                total += leaf.width * leaf.height
            for x, y, across, up in flaws[root.plate]:
                across, up = min(across, width - x), min(up, height - y)
                if -across < x - leaf.x < leaf.width and -up < y - leaf.y < leaf.height:
                    require(leaf.type < 0 and 0 <= x - leaf.x <= leaf.width - across)
                    require(0 <= y - leaf.y <= leaf.height - up)
    require(not any(stacks.values()))
    return total


def damage(random, answer):
    """Retypes a piece, or moves all cuts of a plate that lie on one line, or swaps two pieces."""
    try:
        table = [[int(n) if n else n for n in row] for row in rows(answer)]
        require(all(len(row) == 9 and "" not in row[:8] for row in table))
        chosen = random.choice(table)
    except (ValueError, LookupError):
        return answer
    axis, kind = random.choice((2, 3)), random.randrange(3)
    plate = [row for row in table if row[0] == chosen[0]]
    if kind == 0:
        chosen[6] = random.choice((-4, RESIDUAL, BRANCH, WASTE, random.choice(table)[6]))
    elif kind == 1:
        old, shift = chosen[axis], random.choice((-1, 1)) * random.randrange(200)
        for row in plate:
            start, end = (v + shift * (v == old) for v in (row[axis], row[axis] + row[axis + 2]))
            row[axis], row[axis + 2] = start, end - start
    else:
        _swap_with_next_sibling(chosen, plate)
    return "\n".join(";".join(map(str, row)) for row in table).encode()


def _swap_with_next_sibling(first, plate):
    """Two neighbouring pieces change places, with all that is cut from them."""
    second = next((row for row in plate if row[8] == first[8] and row[1] > first[1]), None)
    if second is None:
        return
    axis = 2 if first[7] % 2 else 3
    shifts = {first[1]: second[axis + 2], second[1]: -first[axis + 2]}
    other = {first[1]: second[1], second[1]: first[1]}
    for row in plate:
        row[axis] += shifts.setdefault(row[1], shifts.get(row[8], 0))
        row[8] = other.get(row[8], row[8])
    first[2:], second[2:] = second[2:], first[2:]
