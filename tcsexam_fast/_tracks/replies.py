"""Finds the submission in a model's reply.

Models write Markdown loosely, so fences are read more leniently than CommonMark has it: one may
open at the end of a sentence, close at the end of a line of code, or never close.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tcsexam_fast._solver import languages
from tcsexam_fast._verify.lean.task import FIXED_END

_LANGUAGE_OF_TAG: dict[str, str] = {
    **dict.fromkeys(("python", "python3", "py", "py3"), "python"),
    **dict.fromkeys(("cpp", "c++", "cc", "cxx", "c"), "c++"),
}
_SHELL_TAGS = ("sh", "bash", "shell", "zsh", "console")
_TAG = re.compile(r"(?:cpp|c\+\+)(?=\d)|[\w+]*")
_END_OF_REASONING = re.compile(r"</think(?:ing)?>")
_OPENING = re.compile(
    r"(?P<indent>[ \t]*+)(?:(?P<fence>`{3,}+|~{3,}+)[ \t]*+(?P<info>[^`]*+)"
    r"|[^`]++(?P<late_fence>`{3,}+)(?P<late_info>[\w+]*+)[ \t]*+)"
)
_ONE_LINE = re.compile(r"(?<!`)```([^`]++)```")
_WHOLE_PROGRAM = re.compile(r"\b(?:main|print|write|writelines|dump|savetxt)[ \t]*+\(")


@dataclass(frozen=True, slots=True)
class Block:
    tag: str
    text: str

    @property
    def language(self) -> str | None:
        return _LANGUAGE_OF_TAG.get(self.tag)


def program_in(reply: str, language: str | None) -> Block:
    """The last whole program. Snippets, shell commands and sample output are passed over."""
    text = _conclusion(reply)
    blocks = _blocks(text)
    named = [block for block in blocks if block.language and language in (None, block.language)]
    if language:  # Any but C++ and Python must be asked for.
        tags = {language, *(suffix[1:] for suffix in languages.named(language).suffixes)}
        named = [block for block in blocks if block.language == language or block.tag in tags]
    untagged = [block for block in blocks if not block.tag]
    for group in (named, untagged):
        if whole := [block for block in group if _WHOLE_PROGRAM.search(block.text)]:
            return whole[-1]
    fallback = named or untagged or blocks or [Block("", text)]
    return max(reversed(fallback), key=lambda block: len(block.text))


def data_in(reply: str, most: int = 1) -> list[str]:
    """The last `most` blocks that are no code, in order."""
    text = _conclusion(reply)
    blocks = _blocks(text)
    data = [block for block in blocks if not block.language and block.tag not in _SHELL_TAGS]
    return [block.text for block in (data or blocks)[-most:]] or [text]


def lean_file_in(reply: str) -> str:
    """The last block that holds the fixed part, and so is a whole file."""
    text = _conclusion(reply)
    blocks = _blocks(text)
    if FIXED_END in text:  # If no block has it, the fences belong to a bare file's comments.
        return next((block.text for block in reversed(blocks) if FIXED_END in block.text), text)
    lean = [block for block in blocks if block.tag.startswith("lean")]
    return (lean or blocks or [Block("", text)])[-1].text


def _conclusion(reply: str) -> str:
    """What follows the reasoning, or what stands in the last answer tags."""
    text = _END_OF_REASONING.split(reply.replace("\r\n", "\n").removeprefix("\ufeff"))[-1]
    _, opened, rest = text.rpartition("<answer>")
    inside, closed, _ = rest.partition("</answer>")
    return inside.removeprefix("\n") if opened and closed else text


def _blocks(text: str) -> list[Block]:
    blocks = []
    lines = iter(text.removesuffix("\n").split("\n"))
    for line in lines:
        if opening := _OPENING.fullmatch(line):
            info = opening["info"] or opening["late_info"] or ""
            body = "".join(
                _body(lines, opening["fence"] or opening["late_fence"], opening["indent"])
            )
            if info[:1].isdigit() or info.startswith(("[", "(")):  # Data, in the place of a tag.
                blocks.append(Block("", f"{info}\n{body}"))
            elif body or not blocks:  # A stray fence at the end hides nothing.
                blocks.append(Block(_tag(info.lower()), body))
        else:
            blocks += [Block("", f"{inline.strip()}\n") for inline in _ONE_LINE.findall(line)]
    return blocks


def _tag(info: str) -> str:
    """The language of an info string such as `cpp title="a"`, `c++20` or `solver.py`."""
    suffix = info.partition(" ")[0].rpartition(".")[2]
    if suffix in _LANGUAGE_OF_TAG:
        return suffix
    match = _TAG.match(info)
    return match[0] if match else ""


def _body(lines: Iterator[str], fence: str, indent: str) -> Iterator[str]:
    """Takes lines up to the closing fence. A comment in the code may hold fences too."""
    depth = 0
    for line in lines:
        code = line.removeprefix(indent)
        before, found, after = code.partition(fence)
        after = after.lstrip(fence[0]).rstrip()
        if found and len(before) < 4 and not before.strip(" "):
            depth += 1 if after.isalnum() else -1
            if depth < 0:
                return
        elif found and fence[0] == "`" and before.strip() and not (after or depth):
            yield before + "\n"
            return
        yield code + "\n"
